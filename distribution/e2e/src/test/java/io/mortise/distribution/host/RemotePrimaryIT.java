package io.mortise.distribution.host;

import static io.mortise.distribution.host.NetworkNamespace.REMOTE;
import static io.mortise.distribution.host.NetworkNamespace.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemotePrimaryIT {

    @Test
    void aReplicaInProtectedModeFollowsAPrimaryOnAnotherMachine(@TempDir Path first, @TempDir Path second)
            throws IOException {
        try (NetworkNamespace network = new NetworkNamespace();
                ScriptRun primary = network.launchServer(first, "", "--bind", REMOTE, "--requirepass", "secret");
                ScriptRun replica = network.launchServer(
                        second, "", "--port", "6380", "--replicaof", REMOTE, "6379", "--masterauth", "secret")) {
            awaitReady(primary);
            awaitReady(replica);
            Await.until(
                    "the link is up",
                    Duration.ofMinutes(1),
                    () -> network.cli("-p", 6380, "INFO", "replication").contains("master_link_status:up"));

            assertThat(network.cli("-h", REMOTE, "-a", "secret", "SET", "key", "streamed"))
                    .contains("OK");

            Await.until(
                    "the write arrives",
                    Duration.ofMinutes(1),
                    () -> network.cli("-p", 6380, "GET", "key").contains("streamed"));
            assertThat(network.cli("-h", REMOTE, "-a", "secret", "INFO", "stats"))
                    .contains("sync_partial_ok:0");
        }
    }
}
