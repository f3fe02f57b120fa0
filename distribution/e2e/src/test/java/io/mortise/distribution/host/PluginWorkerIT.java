package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.host.plugin.WorkerWrites;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a plug-in's worker writes is either kept or refused. */
class PluginWorkerIT {

    @TempDir
    Path folder;

    @BeforeEach
    void addPlugin() throws Exception {
        ProbeJar.write(folder.resolve("probe.jar"), WorkerWrites.VERSION);
    }

    @Test
    void aWriteInPrepareToStopIsSavedAndOneInStopIsRefused() {
        try (ServerProcess server = start()) {
            assertThat(server.terminate()).isZero();
            assertThat(server.log()).contains("INCR stopped gave -ERR the server is shutting down");
        }
        try (ServerProcess server = start();
                RespClient client = server.connect()) {
            assertThat(client.call("MGET", "prepared", "stopped")).hasToString("[\"1\", nil]");
        }
    }

    @Test
    void aReplicaRefusesTheWriteUnlessItIsWritable() throws Exception {
        try (ServerProcess server = start();
                RespClient client = server.connect();
                ServerSocket silentPrimary = ScriptRun.occupyPort()) {
            client.require("REPLICAOF", "127.0.0.1", silentPrimary.getLocalPort());
            assertThat(client.call("PROBE.WORK").text()).startsWith("-READONLY");

            client.require("CONFIG", "SET", "replica-read-only", "no");
            assertThat(client.call("PROBE.WORK").text()).isEqualTo(":1");
        }
    }

    private ServerProcess start() {
        return Servers.startMortise(
                Engine.HEAP,
                Map.of("MORTISE_PLUGINS", folder.toString()),
                "--dir",
                folder.toString(),
                "--save",
                "3600 1");
    }
}
