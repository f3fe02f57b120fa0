package io.mortise.distribution.replication;

import static io.mortise.distribution.replication.ReplicationChecks.ask;
import static io.mortise.distribution.replication.ReplicationChecks.await;
import static io.mortise.distribution.replication.ReplicationChecks.awaitCaughtUp;
import static io.mortise.distribution.replication.ReplicationChecks.follow;
import static io.mortise.distribution.replication.ReplicationChecks.info;
import static io.mortise.distribution.replication.ReplicationChecks.statistic;
import static io.mortise.distribution.replication.ReplicationChecks.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.rdb.DataSummary;
import io.mortise.distribution.rdb.RandomDataset;
import io.mortise.testkit.Engine;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A primary and its replica, both Mortise, which each test finds empty and in sync. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("try") // A mute replica only has to stay connected.
final class ReplicationIT {

    private static final String DEFAULTS = "CONFIG SET repl-backlog-size 10mb repl-timeout 60 min-replicas-to-write 0"
            + " replica-read-only yes replica-serve-stale-data yes notify-keyspace-events \"\" maxmemory 0"
            + " masteruser \"\" masterauth \"\" replica-announce-port 0 replica-announce-ip \"\""
            + " repl-backlog-ttl 3600 client-output-buffer-limit \"replica 256mb 64mb 60\"";

    private final ServerProcess primary = Servers.startMortise(
            Engine.HEAP,
            Map.of(
                    "MORTISE_PLUGINS",
                    TestOptions.home().resolve("extras").toAbsolutePath().toString()),
            "--appendonly yes --repl-ping-replica-period 3600 --enable-debug-command local".split(" "));
    private final ServerProcess replica =
            ReplicationChecks.mortise(Engine.HEAP, "--appendonly", "yes", "--repl-ping-replica-period", 3600);

    @BeforeEach
    void link() {
        assertThat(List.of(text(primary, DEFAULTS), text(replica, DEFAULTS))).containsOnly("+OK");
        ask(primary, "REPLICAOF", "NO", "ONE");
        ask(primary, "FLUSHALL");
        ask(primary, "FUNCTION", "FLUSH");
        follow(replica, primary);
        awaitCaughtUp(replica, primary);
        await("the primary has heard from it", () -> text(primary, "WAIT 1 10").equals(":1"));
        ask(primary, "CONFIG", "RESETSTAT");
        ask(replica, "CONFIG", "RESETSTAT");
    }

    @AfterAll
    void stop() {
        primary.close();
        replica.close();
    }

    @Test
    void eachSideTellsItsRole() {
        assertThat(text(primary, "ROLE"))
                .matches("\\[\"master\", :\\d+, \\[\\[\"127.0.0.1\", \"" + replica.port() + "\", \"\\d+\"]]]");
        assertThat(text(replica, "ROLE"))
                .startsWith("[\"slave\", \"127.0.0.1\", :" + primary.port() + ", \"connected\", :");
        assertThat(text(replica, "HELLO")).contains("\"role\", \"replica\"");
        assertThat(text(replica, "CONFIG GET replicaof")).contains("127.0.0.1 " + primary.port());
        assertThat(text(replica, "CLIENT LIST TYPE master")).contains("flags=M");
        assertThat(text(primary, "CLIENT LIST TYPE replica")).contains("flags=S");
        assertThat(text(replica, "REPLICAOF 127.0.0.1 " + primary.port()))
                .isEqualTo("+OK Already connected to specified master");
        assertThat(text(replica, "REPLICAOF \"a\\r\\nb\" 1")).isEqualTo("-ERR Invalid master host");
        assertThat(text(replica, "REPLICAOF 127.0.0.1 65536")).isEqualTo("-ERR Invalid master port");
    }

    @Test
    void aFullSyncReplacesEverythingAndClientsHearOfIt() {
        ask(replica, "REPLICAOF", "NO", "ONE");
        ask(replica, "MSET", "stale", 1, "watched", 1);
        ask(replica, "FUNCTION", "LOAD", library("old"));
        ask(primary, "FUNCTION", "LOAD", library("new"));
        RandomDataset.fill(primary, 1, true);
        try (RespClient watcher = replica.connect()) {
            watcher.require("HELLO", 3);
            watcher.require("CLIENT", "TRACKING", "ON");
            watcher.require("WATCH", "watched");
            follow(replica, primary);
            awaitCaughtUp(replica, primary);
            assertThat(watcher.read()).hasToString(">[\"invalidate\", null]");
            watcher.send(Request.of("MULTI"));
            assertThat(Stream.generate(watcher::read)
                            .filter(reply -> reply.toString().equals("+OK"))
                            .findFirst())
                    .isPresent();
            assertThat(watcher.call("EXEC")).hasToString("null");
        }
        DataSummary.of(primary).assertHeldBy(replica);
        assertThat(text(replica, "FUNCTION LIST")).contains("new").doesNotContain("old");
        assertThat(text(replica, "FCALL new 0")).isEqualTo(":1");

        ask(primary, "SET", "later", 1);
        awaitCaughtUp(replica, primary);
        ask(replica, "DEBUG", "LOADAOF");
        DataSummary.of(primary).assertHeldBy(replica);
    }

    @ParameterizedTest
    @CsvSource({"true, replica", "false, master"})
    void aBrokenLinkGoesOnWhereItWas(boolean onPrimary, String type) {
        try (RespClient client = primary.connect()) {
            client.require("SELECT", 7);
            client.require("INCR", "count");
            awaitCaughtUp(replica, primary);
            assertThat(ask(onPrimary ? primary : replica, "CLIENT", "KILL", "TYPE", type))
                    .hasToString(":1");
            client.require("INCR", "count");
        }
        await("it has connected again", () -> statistic(primary, "sync_partial_ok") == 1);
        awaitCaughtUp(replica, primary);
        assertThat(statistic(primary, "sync_full")).isZero();
        DataSummary.of(primary).assertHeldBy(replica);
    }

    @Test
    void aReplicaThatTheBacklogHasLeftBehindSyncsInFull() throws IOException {
        ask(primary, "CONFIG", "SET", "repl-backlog-size", "16kb");
        try (FakePrimary silent = new FakePrimary()) {
            ask(replica, "REPLICAOF", ReplicationChecks.HOST, silent.port());
            await("the replica has gone", () -> info(primary).contains("connected_slaves:0"));
            ask(primary, "SET", "large", new byte[300_000]);
            follow(replica, primary);
        }
        awaitCaughtUp(replica, primary);
        assertThat(statistic(primary, "sync_partial_err")).isEqualTo(1);
        DataSummary.of(primary).assertHeldBy(replica);
    }

    @Test
    void theBacklogIsDroppedOnceNoReplicaHasComeForIt() {
        ask(primary, "CONFIG", "SET", "repl-backlog-ttl", 1);
        ask(replica, "REPLICAOF", "NO", "ONE");
        await("the backlog is dropped", () -> info(primary).contains("repl_backlog_active:0"));
        ask(primary, "SET", "unrecorded", 1);
        follow(replica, primary);
        awaitCaughtUp(replica, primary);
        assertThat(text(replica, "GET unrecorded")).isEqualTo("\"1\"");
    }

    @Test
    void aReplicaRefusesWritesUnlessItIsToldOtherwise() {
        String refusal = "READONLY You can't write against a read only replica.";
        assertThat(text(replica, "SET k v")).isEqualTo("-" + refusal);
        assertThat(text(replica, "EVAL \"return redis.call('set', 'k', 'v')\" 0"))
                .startsWith("-" + refusal);
        assertThat(text(replica, "EVAL \"return redis.call('exists', 'k')\" 0")).isEqualTo(":0");
        assertThat(text(replica, "WAIT 0 0")).startsWith("-ERR WAIT cannot be used with replica");
        ask(replica, "CONFIG", "SET", "replica-read-only", "no");
        assertThat(text(replica, "SET k v")).isEqualTo("+OK");
        assertThat(text(primary, "EXISTS k")).isEqualTo(":0");
    }

    @Test
    void aReplicasClientsHearOfThePrimarysWritesAndMessages() {
        ask(replica, "CONFIG", "SET", "notify-keyspace-events", "E$", "maxmemory", 1);
        try (RespClient subscriber = replica.connect();
                RespClient reader = replica.connect()) {
            subscriber.require("PSUBSCRIBE", "*");
            reader.send(Request.of("XREAD", "BLOCK", 0, "STREAMS", "events", "$"));
            await("it blocks", () -> replica.info("clients", "blocked_clients").equals("1"));
            ask(primary, "SET", "k", "v");
            ask(primary, "PUBLISH", "news", "hello");
            ask(primary, "XADD", "events", "1-1", "f", "v");
            assertThat(subscriber.read().toString()).endsWith("\"__keyevent@0__:set\", \"k\"]");
            assertThat(subscriber.read().toString()).endsWith("\"news\", \"hello\"]");
            assertThat(reader.read().toString()).contains("1-1");
        }
    }

    @Test
    void aReplicaHoldsTheKeysOfPluginsThatItLacks() {
        ask(primary, "DQ.ADD", "jobs", 60_000, "a");
        awaitCaughtUp(replica, primary);
        assertThat(text(replica, "DQ.COUNT jobs")).startsWith("-ERR unknown command");
        DataSummary.of(primary).assertHeldBy(replica);
    }

    @Test
    void waitCountsTheReplicasThatHaveTheWrites() {
        try (RespClient client = primary.connect()) {
            client.require("SET", "k", "v");
            assertThat(client.call("WAIT", 1, 0)).hasToString(":1");
            assertThat(client.call("WAITAOF", 1, 1, 30_000)).hasToString("[:1, :1]");
            assertThat(client.call("WAIT", 2, 20)).hasToString(":1");
            try (RespClient mute = attachMuteReplica()) {
                client.require("SET", "k", "w");
                assertThat(client.call("WAIT", 1, 0)).hasToString(":1");
                client.send(Request.of("WAIT", 2, 0));
                await(
                        "it waits",
                        () -> primary.info("clients", "blocked_clients").equals("1"));
                mute.send(Request.of("REPLCONF", "ACK", primary.info("replication", "master_repl_offset")));
                assertThat(client.read()).hasToString(":2");
            }
        }
    }

    @Test
    void aPrimaryWithTooFewReplicasRefusesWrites() {
        ask(primary, "CONFIG", "SET", "min-replicas-to-write", 1);
        assertThat(text(primary, "SET k v")).isEqualTo("+OK");
        ask(replica, "REPLICAOF", "NO", "ONE");
        await("it refuses", () -> text(primary, "SET k v").equals("-NOREPLICAS Not enough good replicas to write."));
        assertThat(text(primary, "GET k")).isEqualTo("\"v\"");
        follow(replica, primary);
        await("it accepts", () -> text(primary, "SET k v").equals("+OK"));
    }

    @Test
    void aReplicaThatDoesNotReadIsCutOffAndHoldsNobodyUp() {
        ask(replica, "REPLICAOF", "NO", "ONE");
        ask(primary, "CONFIG", "SET", "repl-backlog-size", "1mb", "client-output-buffer-limit", "replica 2mb 0 0");
        try (RespClient mute = attachMuteReplica()) {
            await("it is cut off", () -> {
                ask(primary, "SET", "k", new byte[500_000]);
                return statistic(primary, "client_output_buffer_limit_disconnections") > 0;
            });
            await(
                    "the backlog shrinks",
                    () -> Long.parseLong(primary.info("replication", "repl_backlog_histlen")) < 1_200_000);
        }
    }

    @Test
    void aSilentReplicaTimesOut() {
        ask(replica, "REPLICAOF", "NO", "ONE");
        try (RespClient mute = attachMuteReplica()) {
            ask(primary, "CONFIG", "SET", "repl-timeout", 1);
            await("it is dropped", () -> info(primary).contains("connected_slaves:0"));
        }
    }

    @Test
    void failoverExchangesTheRolesWithoutAFullSync() {
        try (RespClient blocked = primary.connect()) {
            blocked.send(Request.of("BLPOP", "queue", 0));
            await("it blocks", () -> primary.info("clients", "blocked_clients").equals("1"));
            ask(primary, "SET", "k", "v");
            ask(primary, "FAILOVER", "TO", ReplicationChecks.HOST, replica.port());
            assertThat(blocked.read().toString()).startsWith("-UNBLOCKED force unblock");
        }
        awaitCaughtUp(primary, replica);
        assertThat(text(primary, "SET k w")).startsWith("-READONLY");
        assertThat(text(replica, "APPEND k w")).isEqualTo(":2");
        assertThat(statistic(replica, "sync_full")).isZero();
        assertThat(info(primary)).contains("master_failover_state:no-failover");
    }

    @Test
    void aFailoverThatCannotFinishParksWritesUntilItIsGivenUp() {
        assertThat(text(primary, "FAILOVER TO 127.0.0.1 1"))
                .isEqualTo("-ERR FAILOVER target HOST and PORT is not a replica.");
        assertThat(text(primary, "FAILOVER ABORT")).isEqualTo("-ERR No failover in progress.");
        ask(replica, "REPLICAOF", "NO", "ONE");
        await("the replica has gone", () -> info(primary).contains("connected_slaves:0"));
        try (RespClient mute = attachMuteReplica();
                RespClient writer = primary.connect()) {
            ask(primary, "FAILOVER");
            writer.send(Request.of("SET", "k", "v"));
            await(
                    "the write is parked",
                    () -> primary.info("clients", "blocked_clients").equals("1"));
            assertThat(info(primary)).contains("master_failover_state:waiting-for-sync");
            ask(primary, "FAILOVER", "ABORT");
            assertThat(writer.read()).hasToString("+OK");

            ask(primary, "FAILOVER", "TIMEOUT", 50);
            assertThat(writer.call("SET", "k", "w")).hasToString("+OK");
        }
    }

    @Test
    void writesInTheTransactionThatDemotesAPrimaryAreNotTakenForShared() {
        ask(replica, "REPLICAOF", "NO", "ONE");
        ask(replica, "SET", "kept", 1);
        try (RespClient client = primary.connect()) {
            client.require("MULTI");
            client.require("REPLICAOF", ReplicationChecks.HOST, replica.port());
            client.require("SET", "lost", 1);
            client.require("EXEC");
        }
        awaitCaughtUp(primary, replica);
        assertThat(text(primary, "KEYS *")).isEqualTo("[\"kept\"]");
    }

    @Test
    void aReplicaLogsInAndAnnouncesItselfAsItIsTold() {
        ask(primary, "ACL", "SETUSER", "copier", "on", ">secret", "+psync", "+replconf");
        ask(
                replica,
                "CONFIG",
                "SET",
                "masteruser",
                "copier",
                "masterauth",
                "wrong",
                "replica-announce-port",
                1234,
                "replica-announce-ip",
                "copy.invalid");
        ask(replica, "CLIENT", "KILL", "TYPE", "master");
        await(
                "it is refused",
                () -> info(replica).contains("master_link_error:the primary refuses masterauth: WRONGPASS"));
        ask(replica, "CONFIG", "SET", "replica-serve-stale-data", "no");
        assertThat(text(replica, "GET k")).startsWith("-MASTERDOWN");
        ask(replica, "CONFIG", "SET", "masterauth", "secret");
        awaitCaughtUp(replica, primary);
        assertThat(text(replica, "GET k")).isEqualTo("nil");
        assertThat(info(primary)).contains("ip=copy.invalid,port=1234,");
        ask(primary, "ACL", "DELUSER", "copier");
    }

    @Test
    @NeedsPeer
    void redisCliTakesABackup(@TempDir Path folder) throws IOException, InterruptedException {
        RandomDataset.fill(primary, 2, true);
        try (ServerProcess redis = ReplicationChecks.peer(Peer.REDIS_7_4, "--dir", folder)) {
            Process backup = new ProcessBuilder(
                            "redis-cli",
                            "-p",
                            "" + primary.port(),
                            "--rdb",
                            folder.resolve("dump.rdb").toString())
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("log").toFile())
                    .start();
            try {
                assertThat(backup.waitFor(1, TimeUnit.MINUTES)).isTrue();
            } finally {
                backup.destroyForcibly();
            }
            ask(redis, "DEBUG", "RELOAD", "NOSAVE");
            DataSummary.of(primary).assertHeldBy(redis);
        }
    }

    /** A connection that has asked for the stream, and neither reads nor acknowledges. */
    private RespClient attachMuteReplica() {
        RespClient mute = primary.connect();
        mute.require("REPLCONF", "listening-port", 1);
        mute.send(Request.of("PSYNC", "?", -1));
        await("it is online", () -> info(primary).contains("port=1,state=online"));
        return mute;
    }

    private static String library(String name) {
        return "#!lua name=%1$s\nredis.register_function{function_name='%1$s', callback=function() return 1 end, flags={'no-writes'}}"
                .formatted(name);
    }
}
