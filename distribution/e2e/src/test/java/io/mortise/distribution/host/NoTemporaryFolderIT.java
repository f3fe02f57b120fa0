package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.testkit.TestOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** As on a read-only root file system. Here the temporary folder lies below a file, which stops root too. */
class NoTemporaryFolderIT {

    @Test
    void theServerRunsScriptsAndEveryEngineFromItsDirAndCleansUp(@TempDir Path folder) throws Exception {
        Path unwritable = Files.createFile(folder.resolve("file")).resolve("tmp");
        Path data = Files.createDirectory(folder.resolve("data"));
        Path config = Files.writeString(folder.resolve("mortise.conf"), "dir '" + data + "'\n");
        Path script = TestOptions.home().resolve("bin/mortise-server").toAbsolutePath();
        Map<String, String> environment = Map.of(
                "JAVA_OPTS",
                "-Djava.io.tmpdir=" + unwritable + " -Duser.home=" + unwritable,
                "XDG_CACHE_HOME",
                unwritable.toString());
        int port = ScriptRun.freePort();

        try (ScriptRun server =
                ScriptRun.of(script, folder, environment, config, "--port", port, "--storage-engine", "chronicle")) {
            server.awaitAnswer(port);
            try (RespClient client = RespClient.connect(port)) {
                assertThat(client.call("EVAL", "return redis.call('INCR', 'n')", 0))
                        .hasToString(":1");
                client.require("CONFIG", "SET", "storage-engine", "mapdb");
                assertThat(client.call("INCR", "n")).hasToString(":2");
            }
            assertThat(data).isDirectoryContaining("glob:**/mortise-cache-*");
            if (OS.LINUX.isCurrentOs()) {
                assertThat(Files.readAllLines(
                                Path.of("/proc/" + server.process().pid() + "/maps")))
                        .as("Netty's native transport is loaded from there")
                        .anyMatch(line -> line.contains(data.toString()) && line.contains("epoll"));
            }
            server.process().destroy();
            server.assertExit(0);
            assertThat(server.output()).noneMatch(line -> line.contains("ERROR"));
        }
        assertThat(data).isDirectoryNotContaining("glob:**/mortise-cache-*");
    }
}
