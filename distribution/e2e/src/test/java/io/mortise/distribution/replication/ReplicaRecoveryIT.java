package io.mortise.distribution.replication;

import static io.mortise.distribution.replication.ReplicationChecks.ask;
import static io.mortise.distribution.replication.ReplicationChecks.await;
import static io.mortise.distribution.replication.ReplicationChecks.awaitCaughtUp;
import static io.mortise.distribution.replication.ReplicationChecks.follow;
import static io.mortise.distribution.replication.ReplicationChecks.info;
import static io.mortise.distribution.replication.ReplicationChecks.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a replica holds after a crash, and after its heap has filled. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class ReplicaRecoveryIT {

    private final ServerProcess primary =
            Servers.startMortise(Engine.HEAP, Map.of("JAVA_OPTS", "-Xmx1g"), "--repl-backlog-size", "128mb");

    @BeforeEach
    void empty() {
        ask(primary, "FLUSHALL");
    }

    @AfterAll
    void stop() {
        primary.close();
    }

    /** A folder that is in the way of the new file holds the saving up for as long as the test needs. */
    @ParameterizedTest(name = "with appendonly {0}")
    @CsvSource({"yes, appendonlydir/temp-appendonly.aof.manifest", "no, temp-background-dump.rdb"})
    void theLinkIsUpOnlyOnceACrashWouldKeepTheSyncedData(String appendOnly, String newFile, @TempDir Path folder)
            throws IOException {
        Object[] flags = {"--dir", folder, "--appendonly", appendOnly, "--save", "3600 1"};
        ask(primary, "SET", "key", "synced");
        try (ServerProcess killed = ReplicationChecks.mortise(Engine.HEAP, flags)) {
            ask(killed, "SET", "key", "old");
            ask(killed, "SAVE");
            Path obstacle = folder.resolve(newFile);
            Files.createDirectories(obstacle.resolve("content"));
            follow(killed, primary);
            await("it has loaded the data", () -> text(killed, "GET key").equals("\"synced\""));
            await("saving has failed", () -> killed.log().contains("failed"));
            assertThat(info(killed)).contains("master_link_status:down", "master_sync_in_progress:1");

            Files.move(obstacle, folder.resolve("moved"));
            await("the link is up", () -> info(killed).contains("master_link_status:up"));
        }
        try (ServerProcess restarted = ReplicationChecks.mortise(Engine.HEAP, flags)) {
            assertThat(text(restarted, "GET key")).isEqualTo("\"synced\"");
        }
    }

    @Test
    void aFullReplicaKeepsItsDataUntilThePrimaryHasLessAndThenFollowsAgain() {
        try (ServerProcess replica = Servers.startMortise(Engine.HEAP, Map.of("JAVA_OPTS", "-Xmx128m"));
                RespClient client = primary.connect()) {
            follow(replica, primary);
            awaitCaughtUp(replica, primary);
            for (int key = 0; key < 1100; key++) {
                client.require("SET", key, new byte[100_000]);
            }
            await("it has refused a full sync", () -> info(replica).contains("no room for the primary's data"));
            assertThat(text(replica, "STRLEN 0")).isEqualTo(":100000");

            client.require("FLUSHALL");
            client.require("SET", "after", 1);
            awaitCaughtUp(replica, primary);
            assertThat(text(replica, "KEYS *")).isEqualTo("[\"after\"]");
        }
    }
}
