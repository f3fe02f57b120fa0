package io.mortise.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.management.ThreadMXBean;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In these tests a slash stands for CRLF. */
final class ReplyDecoderTest {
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
            '|1/+a/:1/:2/'    | '|{+a: :1} :2'
            '*1/|0/:2/'       | '[|{} :2]'
            >1/+a/            | >[+a]
            """)
    void keepsEveryTypeApart(String wire, String text) throws IOException {
        assertThat(read(wire)).hasToString(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "+a\nb/",
                "$1/ab/",
                "$3/a/",
                "$01/a/",
                "*2/:1/",
                "%-1/",
                "?/",
                "$/",
                "$1x/",
                "$4294967297/a/",
                "|1/+a/:1/"
            })
    void refusesBadFraming(String wire) {
        assertThatIOException().isThrownBy(() -> read(wire));
    }

    @ParameterizedTest
    @ValueSource(strings = {"$2000000000/a", "*2000000000/:1/", "%2000000000/:1/"})
    void aDeclaredLengthTakesNoMemory(String wire) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();

        assertThatIOException().isThrownBy(() -> read(wire)).isInstanceOf(EOFException.class);
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"*1/", "%1/:1/", "|0/"})
    void nestingIsLimited(String level) throws IOException {
        Reply deepest = read(level.repeat(ReplyDecoder.MAX_DEPTH) + "+end/");
        assertThat(deepest.toString()).contains("+end");
        assertThat(deepest.leaves()).endsWith(ByteString.of("end"));

        assertThatIOException()
                .isThrownBy(() -> read(level.repeat(100_000) + "+end/"))
                .withMessageContaining("nested");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 16_384, 1_000_000})
    void longLinesAndStringsArriveInAnyPieces(int piece) throws IOException {
        String text = "0123456789".repeat(10_000);

        assertThat(read("*3/+" + text + "/$100000/" + text + "/:1/", piece).leaves())
                .containsExactly(ByteString.of(text), ByteString.of(text), ByteString.of("1"));
    }

    private static Reply read(String wire) throws IOException {
        return read(wire, Integer.MAX_VALUE);
    }

    private static Reply read(String wire, int piece) throws IOException {
        ByteArrayInputStream bytes =
                new ByteArrayInputStream(wire.replace("/", "\r\n").getBytes(UTF_8));
        return new ReplyDecoder(new TransportInput(new Recording(bytes, piece), 0).buffer()).read();
    }

    private record Recording(ByteArrayInputStream bytes, int piece) implements ClientTransport {
        @Override
        public int read(byte[] target, int offset, int length, int timeoutMillis) {
            return bytes.read(target, offset, Math.min(length, piece));
        }

        @Override
        public int available() {
            return bytes.available();
        }

        @Override
        public void write(byte[] ignored) {}

        @Override
        public void close() {}
    }
}
