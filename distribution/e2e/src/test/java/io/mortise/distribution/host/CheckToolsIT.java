package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.persistence.aof.Manifest;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckToolsIT {

    private static final String SET = "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$1\r\nv\r\n";

    private final Path folder;

    CheckToolsIT(@TempDir Path folder) {
        this.folder = folder;
    }

    @ParameterizedTest
    @ValueSource(strings = {"rdb", "aof"})
    void eachToolExplainsItself(String tool) throws Exception {
        assertThat(run(0, tool, "--help")).startsWith("Usage: mortise-check-" + tool);
        assertThat(run(0, tool, "--version")).matches("mortise-check-" + tool + " \\d.*");
        assertThat(run(1, tool, "absent")).isEqualTo("mortise-check-" + tool + ": absent does not exist");
    }

    @Test
    void aChangedByteIsFoundInBothKindsOfFile() throws Exception {
        try (ServerProcess server =
                        Servers.startMortise(Engine.HEAP, Map.of(), "--dir", folder.toString(), "--appendonly", "yes");
                RespClient client = server.connect()) {
            client.require("SET", "first", "sound");
            client.require("SET", "second", "plums");
            client.require("SAVE");
        }
        String manifest = "appendonlydir/appendonly.aof.manifest";
        List<Manifest.Part> parts = Manifest.read(folder.resolve(manifest)).parts();
        Path increment = folder.resolve(manifest)
                .resolveSibling(parts.get(parts.size() - 1).name());
        assertThat(run(0, "rdb", "dump.rdb")).contains("sound RDB of version 11. Keys: 2,");
        assertThat(run(0, "aof", manifest)).contains(increment.getFileName() + ": sound");

        for (Path file : List.of(folder.resolve("dump.rdb"), increment)) {
            Files.writeString(file, text(file).replace("plums", "plumb"), StandardCharsets.ISO_8859_1);
        }

        assertThat(run(1, "rdb", "dump.rdb")).contains("dump.rdb", "offset", "The checksum does not match");
        assertThat(run(1, "aof", manifest)).contains("do not match their checksum", "With --fix");
        assertThat(text(increment)).contains("plumb");
        run(0, "aof", "--fix", manifest);
        assertThat(text(increment)).contains("sound").doesNotContain("second");
        run(0, "aof", manifest);
    }

    @Test
    void aFixCutsAnUnfinishedTransactionAndKeepsEveryOriginal() throws Exception {
        Path file = folder.resolve("old.aof");
        List<String> tails = List.of("*1\r\n$5\r\nMULTI\r\n" + SET, "garbage");
        for (String tail : tails) {
            Files.writeString(file, SET + tail);
            assertThat(run(0, "aof", "--fix", "old.aof")).contains("from offset " + SET.length());
            assertThat(text(file)).isEqualTo(SET);
        }

        assertThat(text(folder.resolve("before-fix-1-old.aof"))).isEqualTo(SET + tails.get(0));
        assertThat(text(folder.resolve("before-fix-2-old.aof"))).isEqualTo(SET + tails.get(1));
    }

    @Test
    void aFileThatOthersBuildOnIsNotCut() throws Exception {
        Path first = Files.writeString(folder.resolve("first"), SET + "*3");
        Files.writeString(folder.resolve("second"), SET);
        Files.writeString(folder.resolve("a.manifest"), "file first seq 1 type i\nfile second seq 2 type i\n");

        assertThat(run(1, "aof", "--fix", "a.manifest")).contains("later files build on it");
        assertThat(text(first)).isEqualTo(SET + "*3");
    }

    private String run(int status, String tool, Object... arguments) throws Exception {
        Path script = TestOptions.home().toAbsolutePath().resolve("bin/mortise-check-" + tool);
        try (ScriptRun launch = ScriptRun.of(script, folder, Map.of(), arguments)) {
            launch.assertExit(status);
            return String.join("\n", launch.output());
        }
    }

    private static String text(Path file) throws IOException {
        return Files.readString(file, StandardCharsets.ISO_8859_1);
    }
}
