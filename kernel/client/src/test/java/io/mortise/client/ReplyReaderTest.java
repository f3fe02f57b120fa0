package io.mortise.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In these tests a slash stands for CRLF. */
final class ReplyReaderTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            +OK/              | +OK
            -ERR why/         | -ERR why
            :-1/              | :-1
            $4/a/b/           | "a\\r\\nb"
            $0//              | ""
            $-1/              | nil
            *-1/              | nil-array
            _/                | null
            ,1e+30/           | ,1e+30
            '#t/'             | '#t'
            (123/             | (123
            =5/txt:a/         | ="txt:a"
            !3/ERR/           | !"ERR"
            *2/:1/*0/         | [:1, []]
            %1/$1/a/~1/:2/    | {"a": ~[:2]}
            >1/+a/            | >[+a]
            """)
    void keepsEveryTypeApart(String wire, String text) throws IOException {
        assertThat(read(wire)).hasToString(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "+a\nb/", "$1/ab/", "$3/a/", "$01/a/", "*2/:1/", "%-1/", "?/"})
    void refusesBadFraming(String wire) {
        assertThatIOException().isThrownBy(() -> read(wire));
    }

    private static Reply read(String wire) throws IOException {
        return new ReplyReader(
                        new ByteArrayInputStream(wire.replace("/", "\r\n").getBytes(UTF_8)))
                .read();
    }
}
