package io.mortise.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class SecretDetectorTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "AUTH secret",
                "\t auth user secret",
                "2 auth secret",
                "\"\\x61uth\" secret",
                "'auth' \"secret",
                "hello 3 setname a AUTH user secret",
                "migrate host 1 \"\" 0 5 auth2 user secret keys a",
                "acl  SETUSER ann >secret",
                "config set requirepass secret",
                "config set maxmemory 1 MasterAuth secret",
                "config set tls-key-file-pass secret",
                "sentinel set mine auth-pass secret",
                "sentinel config set sentinel-pass secret",
                "bin/mortise-cli -a secret"
            })
    void areFound(String line) {
        assertThat(SecretDetector.mayBeIn(line)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"get auth", "hello 3", "acl list", "config get requirepass", "config set maxmemory 1", "authors"
            })
    void otherLinesAreKept(String line) {
        assertThat(SecretDetector.mayBeIn(line)).isFalse();
    }
}
