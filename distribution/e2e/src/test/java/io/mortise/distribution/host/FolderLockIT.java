package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.host.StartupException;
import io.mortise.client.RespClient;
import io.mortise.host.Mortise;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderLockIT {

    private static final String REFUSAL = "Another server is using the folder";

    @TempDir
    Path folder;

    /** On Unix, closing any handle on a file releases every lock that the process has on it. */
    @Test
    void theLockHoldsAfterAnotherServerInTheSameJvmWasRefused() throws Exception {
        try (Mortise first = embed("yes");
                RespClient client = RespClient.connect(first.port())) {
            assertThatThrownBy(() -> embed("yes")).hasMessageContaining(REFUSAL);
            assertThatThrownBy(() -> embed("no")).hasMessageContaining(REFUSAL);

            Path script = TestOptions.home().resolve("bin/mortise-server").toAbsolutePath();
            try (ScriptRun other = ScriptRun.of(script, folder, Map.of(), "--port", ScriptRun.freePort())) {
                other.assertExit(1);
                assertThat(other.output()).anyMatch(line -> line.contains(REFUSAL));
            }
            client.require("SET", "k", "v");
        }
    }

    private Mortise embed(String appendOnly) throws IOException, StartupException {
        return Mortise.builder(TestOptions.home())
                .arguments(
                        "--port",
                        "" + ScriptRun.freePort(),
                        "--dir",
                        folder.toString(),
                        "--save",
                        "",
                        "--appendonly",
                        appendOnly)
                .start();
    }
}
