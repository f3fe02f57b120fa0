package io.mortise.distribution.replication;

import static io.mortise.distribution.replication.ReplicationChecks.ask;
import static io.mortise.distribution.replication.ReplicationChecks.await;
import static io.mortise.distribution.replication.ReplicationChecks.awaitCaughtUp;
import static io.mortise.distribution.replication.ReplicationChecks.follow;
import static io.mortise.distribution.replication.ReplicationChecks.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.host.StartupException;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.host.Mortise;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A primary that stops while its replica is paused, and lacks 20 MB of writes. */
@DisabledOnOs(OS.WINDOWS)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class ShutdownWaitIT {

    private static final int KEYS = 2000;

    private final ServerProcess replica = ReplicationChecks.mortise(Engine.HEAP);

    @AfterEach
    void resumeReplica() {
        ProxiedNode.signal(replica.pid(), "CONT");
    }

    @AfterAll
    void stop() {
        replica.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"SHUTDOWN", "SIGTERM"})
    void theReplicaGetsEveryWrite(String way) {
        try (ServerProcess primary = primaryAheadOfItsReplica(600);
                RespClient client = primary.connect()) {
            if (way.equals("SIGTERM")) {
                ProxiedNode.signal(primary.pid(), "TERM");
            } else {
                client.send(Request.of("SHUTDOWN"));
            }
            awaitWaiting(primary);
            assertThat(text(primary, "DBSIZE")).isEqualTo(":" + KEYS);

            resumeReplica();
            assertThat(client.awaitClose()).isTrue();
            assertThat(text(replica, "DBSIZE")).isEqualTo(":" + KEYS);
        }
    }

    @Test
    void closingAnEmbeddedPrimaryWaitsToo(@TempDir Path folder) throws StartupException {
        try (Mortise primary = Mortise.builder(TestOptions.home())
                        .arguments("--port", "any", "--dir", folder.toString(), "--shutdown-timeout", "600")
                        .start();
                RespClient client = RespClient.connect(primary.port())) {
            ask(replica, "REPLICAOF", ReplicationChecks.HOST, primary.port());
            await("the link is up", () -> ReplicationChecks.info(replica).contains("master_link_status:up"));
            pauseReplicaAndWrite(client);
            CompletableFuture<Void> closing = CompletableFuture.runAsync(primary::close);
            Await.elapsed(Duration.ofSeconds(2));
            assertThat(closing).isNotDone();

            resumeReplica();
            closing.join();
            assertThat(text(replica, "DBSIZE")).isEqualTo(":" + KEYS);
        }
    }

    @Test
    void writesWaitUntilAnAbortAndNowDoesNotWait() {
        try (ServerProcess primary = primaryAheadOfItsReplica(600);
                RespClient client = primary.connect();
                RespClient writer = primary.connect()) {
            client.send(Request.of("SHUTDOWN"));
            awaitWaiting(primary);
            writer.send(Request.of("SET", "late", 1));
            await(
                    "the write is parked",
                    () -> primary.info("clients", "blocked_clients").equals("2"));
            assertThat(text(primary, "GET late")).isEqualTo("nil");

            assertThat(text(primary, "SHUTDOWN ABORT")).isEqualTo("+OK");
            assertThat(client.read()).hasToString("-ERR Errors trying to SHUTDOWN. Check logs.");
            assertThat(writer.read()).hasToString("+OK");

            client.send(Request.of("SHUTDOWN", "NOW"));
            assertThat(client.awaitClose()).isTrue();
        }
    }

    @Test
    void theWaitEndsWithTheTimeout() {
        try (ServerProcess primary = primaryAheadOfItsReplica(1)) {
            assertThat(primary.terminate()).isZero();
            assertThat(primary.log()).contains("has not acknowledged every write within shutdown-timeout");
        }
    }

    private ServerProcess primaryAheadOfItsReplica(int timeout) {
        ServerProcess primary = ReplicationChecks.mortise(Engine.HEAP, "--shutdown-timeout", timeout);
        follow(replica, primary);
        awaitCaughtUp(replica, primary);
        try (RespClient client = primary.connect()) {
            pauseReplicaAndWrite(client);
        }
        return primary;
    }

    private void pauseReplicaAndWrite(RespClient primary) {
        ProxiedNode.signal(replica.pid(), "STOP");
        primary.pipeline(IntStream.range(0, KEYS)
                .mapToObj(key -> Request.of("SET", key, new byte[10_000]))
                .toList());
    }

    private static void awaitWaiting(ServerProcess primary) {
        await("the primary waits or stops", () -> primary.log().matches("(?s).*(Waiting up to|has stopped).*"));
    }
}
