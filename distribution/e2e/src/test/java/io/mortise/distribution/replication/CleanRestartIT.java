package io.mortise.distribution.replication;

import static io.mortise.distribution.replication.ReplicationChecks.await;
import static io.mortise.distribution.replication.ReplicationChecks.awaitCaughtUp;
import static io.mortise.distribution.replication.ReplicationChecks.follow;
import static io.mortise.distribution.replication.ReplicationChecks.statistic;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.rdb.DataSummary;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A primary and a replica go on without a full sync after a clean stop, whichever file holds their data. */
final class CleanRestartIT {

    @TempDir
    Path root;

    @Test
    void bothSidesGoOnWhereTheyWere() throws IOException {
        Object[] withDump = {"--dir", Files.createDirectory(root.resolve("primary")), "--save", "3600 1"};
        Path copy = Files.createDirectory(root.resolve("replica"));
        try (ServerProcess primary = ReplicationChecks.mortise(Engine.HEAP, withDump);
                ServerProcess replica = replicaOf(primary, copy);
                RespClient client = primary.connect()) {
            awaitCaughtUp(replica, primary);
            client.require("SELECT", 3);
            client.require("INCR", "count");
            awaitCaughtUp(replica, primary);
            assertThat(replica.terminate()).isZero();
            client.require("INCR", "count");

            try (ServerProcess restarted = replicaOf(primary, copy)) {
                awaitCaughtUp(restarted, primary);
                assertThat(statistic(primary, "sync_full")).isEqualTo(1);
                client.require("SET", "expires while it is down", 1, "PX", 300);
                client.send(Request.of("SHUTDOWN"));
                assertThat(client.awaitClose()).isTrue();
                await("it has stopped", () -> primary.log().contains("Mortise has stopped"));

                try (ServerProcess next = ReplicationChecks.mortise(Engine.HEAP, withDump)) {
                    follow(restarted, next);
                    await("the key expires", () -> next.info("keyspace", "db3").startsWith("keys=1,"));
                    awaitCaughtUp(restarted, next);
                    assertThat(statistic(next, "sync_full")).isZero();
                    DataSummary.of(next).assertHeldBy(restarted);
                }
            }
        }
        assertThat(copy.resolve("mortise.bookmark")).as("after a kill").doesNotExist();
    }

    private static ServerProcess replicaOf(ServerProcess primary, Path folder) {
        return ReplicationChecks.mortise(
                Engine.HEAP,
                "--dir",
                folder,
                "--appendonly",
                "yes",
                "--replicaof",
                ReplicationChecks.HOST,
                primary.port());
    }
}
