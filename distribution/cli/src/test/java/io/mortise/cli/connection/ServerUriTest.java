package io.mortise.cli.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.client.ByteString;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class ServerUriTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            redis://                     | [false, null, null, null, null, null]
            REDISS://my_host/            | [true, null, null, my_host, null, null]
            redis://secret@host:1/2      | [false, null, "secret", host, 1, 2]
            redis://:secret@host         | [false, null, "secret", host, null, null]
            redis://ann@host             | [false, null, "ann", host, null, null]
            redis://ann:@host            | [false, "ann", null, host, null, null]
            redis://ann:a:b@c+%ff@[::1]:1 | [false, "ann", "a:b@c+\\xff", ::1, 1, null]
            """)
    void everyPartIsOptional(String text, String parts) {
        ServerUri uri = ServerUri.parse(ByteString.of(text));

        assertThat(Arrays.asList(uri.tls(), uri.user(), uri.password(), uri.host(), uri.port(), uri.database()))
                .hasToString(parts);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://:secret@host",
                "redis://:secret@host:port",
                "redis://:secret%@host",
                "redis://:secret@host/x"
            })
    void aRefusalDoesNotRepeatThePassword(String text) {
        assertThatThrownBy(() -> ServerUri.parse(ByteString.of(text)))
                .hasMessageStartingWith("Invalid URI")
                .hasMessageNotContaining("secret");
    }
}
