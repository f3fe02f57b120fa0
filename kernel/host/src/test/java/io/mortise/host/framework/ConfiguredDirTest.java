package io.mortise.host.framework;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfiguredDirTest {

    @Test
    void withoutTheSettingItIsTheWorkingFolder() {
        assertThat(ConfiguredDir.in(List.of("missing.conf", "--port", "7000", "--dir")))
                .isEqualTo(absolute(""));
    }

    @Test
    void aFlagOverridesTheFileAndWhatThatIncludes(@TempDir Path folder) throws IOException {
        Path config = folder.resolve("main.conf");
        Path included = Files.writeString(folder.resolve("more.conf"), "DIR 'my data'\ninclude '" + config + "'\n");
        Files.writeString(config, "dir first\ninclude '" + included + "'\n# dir comment\n");

        assertThat(ConfiguredDir.in(List.of(config.toString()))).isEqualTo(absolute("my data"));
        assertThat(ConfiguredDir.in(List.of(config.toString(), "--dir", "a b"))).isEqualTo(absolute("a b"));
        assertThat(ConfiguredDir.in(List.of(config.toString(), "--dir joined"))).isEqualTo(absolute("joined"));
    }

    private static Path absolute(String name) {
        return Path.of(name).toAbsolutePath();
    }
}
