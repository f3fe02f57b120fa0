package io.mortise.distribution.replication;

import static io.mortise.distribution.replication.ReplicationChecks.ask;
import static io.mortise.distribution.replication.ReplicationChecks.awaitCaughtUp;
import static io.mortise.distribution.replication.ReplicationChecks.follow;
import static io.mortise.distribution.replication.ReplicationChecks.statistic;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.differential.RandomCommands;
import io.mortise.distribution.rdb.DataSummary;
import io.mortise.distribution.rdb.RandomDataset;
import io.mortise.testkit.Await;
import io.mortise.testkit.Certificates;
import io.mortise.testkit.Engine;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Mortise as the replica of each real server, and as the primary of Redis. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@NeedsPeer
final class PeersIT {

    private static final int COMMANDS = 1500;

    private final ServerProcess mortise = ReplicationChecks.mortise(Engine.HEAP);

    @AfterAll
    void stop() {
        mortise.close();
    }

    @ParameterizedTest
    @EnumSource(Peer.class)
    void mortiseFollows(Peer peer) {
        boolean isOld = peer == Peer.REDIS_6_2;
        try (ServerProcess primary = ReplicationChecks.peer(peer)) {
            RandomDataset.fill(primary, 3, !isOld);
            RandomWrites writes = new RandomWrites(TestOptions.seed(), peer);
            for (String diskless : List.of("yes", "no")) {
                ask(primary, "CONFIG", "SET", "repl-diskless-sync", diskless);
                ask(mortise, "REPLICAOF", "NO", "ONE");
                ask(mortise, "SET", "stale", 1);
                follow(mortise, primary);
                awaitCaughtUp(mortise, primary);
                play(writes, primary);
                awaitCaughtUp(mortise, primary);
                if (isOld) {
                    assertThat(ask(mortise, "DEBUG", "DIGEST")).isEqualTo(digestOfCopy(primary));
                } else {
                    DataSummary.of(primary).assertSameDetails(DataSummary.of(mortise));
                }
            }
            assertThat(statistic(primary, "sync_full")).isEqualTo(isOld ? 4 : 2);
        }
    }

    @Test
    void aLiveMoveFromRedisAndBackNeedsOneFullSyncAndServesAChain() {
        try (ServerProcess redis = ReplicationChecks.peer(Peer.REDIS_7_4);
                ServerProcess last = ReplicationChecks.peer(Peer.REDIS_7_4);
                RespClient client = redis.connect()) {
            RandomDataset.fill(redis, 4, true);
            follow(mortise, redis);
            awaitCaughtUp(mortise, redis);
            client.require("SELECT", 5);
            client.require("INCR", "count");
            awaitCaughtUp(mortise, redis);
            follow(last, mortise);
            awaitCaughtUp(last, redis);
            client.require("INCR", "count"); // The stream has no SELECT for this one.
            ask(mortise, "CONFIG", "RESETSTAT");

            ask(redis, "FAILOVER");
            awaitCaughtUp(redis, mortise);
            play(new RandomWrites(TestOptions.seed(), RandomCommands.suitingRedis7(TestOptions.seed())), mortise);
            awaitCaughtUp(redis, mortise);
            ask(mortise, "FAILOVER", "TO", ReplicationChecks.HOST, redis.port());
            awaitCaughtUp(mortise, redis);
            awaitCaughtUp(last, redis);

            assertThat(statistic(mortise, "sync_full")).isZero();
            assertThat(statistic(redis, "sync_full")).isEqualTo(1);
            DataSummary.of(redis).assertHeldBy(mortise);
            DataSummary.of(redis).assertHeldBy(last);
        }
    }

    @Test
    void aLinkCanBeEncrypted(@TempDir Path folder) throws IOException {
        List<String> files = Certificates.create(folder).serverFlags();
        int port;
        try (FakePrimary placeholder = new FakePrimary()) {
            port = placeholder.port();
        }
        Object[] flags =
                Stream.concat(files.stream(), Stream.of("--tls-port", port)).toArray();
        try (ServerProcess redis = ReplicationChecks.peer(Peer.REDIS_7_4, flags)) {
            RandomDataset.fill(redis, 5, true);
            ask(
                    mortise,
                    "CONFIG",
                    "SET",
                    files.stream().map(word -> word.replaceFirst("^--", "")).toList(),
                    "tls-replication",
                    "yes");
            ask(mortise, "REPLICAOF", ReplicationChecks.HOST, port);
            awaitCaughtUp(mortise, redis);
            Await.elapsed(Duration.ofMillis(300)); // A read that has timed out must not spoil the session.
            ask(redis, "SET", "later", 1);
            awaitCaughtUp(mortise, redis);
            DataSummary.of(redis).assertHeldBy(mortise);
            assertThat(statistic(redis, "sync_partial_ok")).isZero();
        } finally {
            ask(mortise, "CONFIG", "SET", "tls-replication", "no");
        }
    }

    @AfterEach
    void unlink() {
        ask(mortise, "REPLICAOF", "NO", "ONE");
    }

    /** Redis 6.2 has no exact way to show expiry times, and digests scores in another form. */
    private static Reply digestOfCopy(ServerProcess primary) {
        try (ServerProcess copy =
                ReplicationChecks.peer(Peer.REDIS_7_4, "--replicaof", ReplicationChecks.HOST, primary.port())) {
            awaitCaughtUp(copy, primary);
            return ask(copy, "DEBUG", "DIGEST");
        }
    }

    private static void play(RandomWrites writes, ServerProcess server) {
        writes.send(server, COMMANDS);
        RandomWrites.settle(server);
    }
}
