package io.mortise.distribution.replication;

import static io.mortise.distribution.replication.ReplicationChecks.ask;
import static io.mortise.distribution.replication.ReplicationChecks.await;
import static io.mortise.distribution.replication.ReplicationChecks.info;
import static io.mortise.distribution.replication.ReplicationChecks.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a replica makes of a primary that breaks off, sends damage, or knows more commands. Its heap is small. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class FaultyPrimaryIT {

    private final ServerProcess replica = Servers.startMortise(Engine.HEAP, Map.of("JAVA_OPTS", "-Xmx128m"));
    private final byte[] snapshot;

    FaultyPrimaryIT() throws IOException {
        ask(replica, "SET", "new", "x".repeat(100));
        ask(replica, "SAVE");
        snapshot = Files.readAllBytes(
                Path.of(ask(replica, "CONFIG", "GET", "dir").leaves().get(1).text(), "dump.rdb"));
    }

    @BeforeEach
    void empty() {
        ask(replica, "REPLICAOF", "NO", "ONE");
        ask(replica, "FLUSHALL");
        ask(replica, "CONFIG", "SET", "repl-timeout", 60);
    }

    @AfterAll
    void stop() {
        replica.close();
    }

    @ParameterizedTest(name = "with {0} MB of old data")
    @ValueSource(ints = {0, 40})
    void aFullSyncThatFailsLeavesTheOldData(int megabytes) throws IOException {
        ask(replica, "SET", "old", 1);
        fill(megabytes);
        String size = text(replica, "DBSIZE");
        try (FakePrimary primary = new FakePrimary()) {
            ask(replica, "REPLICAOF", ReplicationChecks.HOST, primary.port());
            primary.accept();
            primary.sendSnapshot(snapshot.length, Arrays.copyOf(snapshot, snapshot.length - 9));
            await("it loads", () -> info(replica).contains("master_sync_left_bytes:9\r"));
            assertThat(text(replica, "MGET old new")).isEqualTo("[\"1\", nil]");

            primary.accept();
            byte[] damaged = snapshot.clone();
            damaged[damaged.length - 1] ^= 1;
            primary.sendSnapshot(damaged.length, damaged);
            await("it gives up", () -> info(replica).contains("master_link_error:The checksum does not match"));
            assertThat(text(replica, "DBSIZE")).isEqualTo(size);

            sync(primary);
            assertThat(text(replica, "KEYS *")).isEqualTo("[\"new\"]");
            assertThat(replica.log().contains("no room for two copies") || megabytes == 0)
                    .isTrue();
        }
    }

    @Test
    void aSnapshotThatHasArrivedIsLoadedWithoutTheLink() throws IOException, InterruptedException {
        fill(40);
        byte[] many = snapshotOf(0, 150_000);
        try (FakePrimary primary = new FakePrimary()) {
            ask(replica, "REPLICAOF", ReplicationChecks.HOST, primary.port());
            primary.accept();
            primary.sendSnapshot(many.length, Arrays.copyOf(many, many.length - 1));
            await("it has all but a byte", () -> info(replica).contains("master_sync_left_bytes:1\r"));
            assertThat(info(replica)).contains("slave_priority:0");
            primary.awaitKeepAlive();
            Thread.sleep(900); // So that the next one is due during the load.
            primary.send("\0");
            await("it has all", () -> !info(replica).contains("master_sync_left_bytes:1\r"));
            primary.reset();
            assertThat(primary.accept()).containsExactly("PSYNC", FakePrimary.ID, "1");
            assertThat(text(replica, "DBSIZE")).isEqualTo(":150000");
            assertThat(info(replica)).contains("slave_priority:100");
            assertThat(ReplicationChecks.statistic(replica, "total_net_repl_input_bytes"))
                    .isGreaterThan(many.length);
        }
    }

    @Test
    void theFilesOutlastAFailedLoadAndWritesAfterAPromotionWaitForNewOnes() throws IOException {
        Path manifest = Path.of(
                ask(replica, "CONFIG", "GET", "dir").leaves().get(1).text(),
                "appendonlydir",
                "appendonly.aof.manifest");
        ask(replica, "CONFIG", "SET", "appendonly", "yes", "auto-aof-rewrite-percentage", 0);
        try (FakePrimary primary = new FakePrimary()) {
            ask(replica, "WAITAOF", 1, 0, 0);
            fill(40);
            String old = Files.readString(manifest);
            byte[] beyondTheDatabases = snapshotOf(16, 1);
            ask(replica, "REPLICAOF", ReplicationChecks.HOST, primary.port());
            primary.accept();
            primary.sendSnapshot(beyondTheDatabases.length, beyondTheDatabases);
            primary.accept();
            assertThat(text(replica, "INFO keyspace")).doesNotContain("keys=");
            assertThat(text(replica, "GET 1")).startsWith("-MASTERDOWN This replica has dropped its data");
            assertThat(text(replica, "SAVE")).contains("the files keep the old data");
            assertThat(text(replica, "BGREWRITEAOF")).contains("scheduled");
            assertThat(manifest).hasContent(old);

            try (RespClient client = replica.connect()) {
                client.sendRaw("REPLICAOF NO ONE\r\nSET after 1\r\n".getBytes(StandardCharsets.UTF_8));
                assertThat(List.of(client.read().text(), client.read().text())).containsOnly("OK");
            }
            assertThat(Files.readString(manifest)).isNotEqualTo(old);
        } finally {
            ask(replica, "CONFIG", "SET", "appendonly", "no");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "TS.ADD k secret, 'cannot apply the primary''s ''TS.ADD'': ERR unknown command'",
        "MULTI; LPUSH new secret; EXEC, 'cannot apply the primary''s ''EXEC'': WRONGTYPE'",
        "EVAL redis.pcall(ARGV[1]) 0 TS.ADD, 'cannot apply the primary''s ''EVAL'': ERR Unknown Redis command'",
        "EVALSHA 0 0, 'cannot apply the primary''s ''EVALSHA'': NOSCRIPT'",
        "EVAL ARGV[1]:rep(2^30) 0 x, 'cannot apply the primary''s ''EVAL'': ERR Lua needs more memory'",
        "SELECT 16, 'cannot apply the primary''s ''SELECT'': ERR DB index is out of range'"
    })
    void aCommandThatCannotBeAppliedStopsTheLink(String requests, String error) throws IOException {
        try (FakePrimary primary = followed()) {
            primary.stream((requests + "; SET later 1").split("; "));
            await("the link stops", () -> info(replica).contains("master_link_stopped:1"));
            assertThat(info(replica))
                    .contains("master_link_status:down", "slave_priority:0", "master_link_error:" + error)
                    .doesNotContain("secret");
            assertThat(text(replica, "EXISTS later")).isEqualTo(":0");

            ask(replica, "REPLICAOF", ReplicationChecks.HOST, primary.port());
            assertThat(primary.accept()).containsExactly("PSYNC", "?", "-1");
        }
    }

    @Test
    void theRulesForClientsDoNotBindThePrimary() throws IOException {
        ask(replica, "CONFIG", "SET", "proto-max-bulk-len", "1mb");
        try (FakePrimary primary = followed()) {
            primary.awaitApplied(primary.stream(
                    "XADD stream 1 a 1",
                    "XADD stream MAXLEN = 2 LIMIT 100 2 a 2",
                    "XTRIM stream MINID = 2 LIMIT 100",
                    "FUNCTION LOAD \"#!lua name=slow\\nfor i = 1, 1.5e8 do end redis.register_function('f', function() end)\"",
                    "SETBIT bits 16000000 1",
                    "BITFIELD bits SET u1 24000000 1"));
            assertThat(text(replica, "XLEN stream")).isEqualTo(":1");
            assertThat(text(replica, "BITCOUNT bits")).isEqualTo(":2");
        } finally {
            ask(replica, "CONFIG", "SET", "proto-max-bulk-len", "512mb");
        }
    }

    @Test
    void aScriptOfThePrimaryCannotBeKilledAndMayEndInAnError() throws IOException {
        ask(replica, "CONFIG", "SET", "busy-reply-threshold", 10);
        try (FakePrimary primary = followed()) {
            primary.stream(
                    "MULTI",
                    "EVAL \"for i = 1, 3e7 do end redis.call('incr', 'n') return {{err = 'returned'}}\" 0",
                    "EVAL \"redis.call('incr', 'n') error('raised')\" 0",
                    "EXEC",
                    "INCR n");
            await("they are applied", () -> {
                assertThat(text(replica, "SCRIPT KILL")).matches("-(NOTBUSY|UNKILLABLE) .*");
                return text(replica, "GET n").equals("\"3\"");
            });
            assertThat(replica.log()).contains("its writes stay (1 so far)", "raised");
        } finally {
            ask(replica, "CONFIG", "SET", "busy-reply-threshold", 5000);
        }
    }

    @Test
    void halfATransactionIsNeitherAppliedNorCounted() throws IOException {
        try (FakePrimary primary = followed()) {
            int whole = primary.stream("INCR count");
            primary.stream("MULTI", "INCR count");
            await("the first is applied", () -> text(replica, "GET count").equals("\"1\""));
            assertThat(primary.accept()).containsExactly("PSYNC", FakePrimary.ID, "" + (whole + 1));
            primary.send("+CONTINUE\r\n");
            primary.awaitApplied(whole + primary.stream("MULTI", "INCR count", "EXEC"));
            assertThat(text(replica, "GET count")).isEqualTo("\"2\"");
        }
    }

    @Test
    void whatHasExpiredIsHiddenUntilThePrimaryDecides() throws IOException {
        try (FakePrimary primary = followed()) {
            int offset = primary.stream(
                    "SET key 1 PXAT 1",
                    "HSET hash old 1 kept 2",
                    "HPEXPIREAT hash 1 FIELDS 1 old",
                    "HSET gone old 1",
                    "HPEXPIREAT gone 1 FIELDS 1 old",
                    "PFADD visitors a",
                    "PEXPIREAT visitors 1");
            await("it is applied", () -> text(replica, "DBSIZE").equals(":5"));
            assertThat(text(replica, "EXISTS key gone visitors")).isEqualTo(":0");
            assertThat(text(replica, "PFCOUNT visitors")).isEqualTo(":0");
            assertThat(text(replica, "HGETALL hash")).isEqualTo("[\"kept\", \"2\"]");
            assertThat(text(replica, "HRANDFIELD hash -2")).isEqualTo("[\"kept\", \"kept\"]");
            assertThat(text(replica, "HGET hash old")).isEqualTo("nil");

            primary.awaitApplied(offset + primary.stream("INCR key", "PERSIST key", "HPERSIST hash FIELDS 1 old"));
            assertThat(text(replica, "GET key")).isEqualTo("\"2\"");
            assertThat(text(replica, "HGET hash old")).isEqualTo("\"1\"");
            assertThat(text(replica, "DBSIZE")).isEqualTo(":5");
            ask(replica, "REPLICAOF", "NO", "ONE");
            await("it expires them itself", () -> text(replica, "DBSIZE").equals(":3"));
        }
    }

    @Test
    void aSilentOrGarbledPrimaryIsLeftAndTriedAgain() throws IOException {
        try (FakePrimary primary = followed()) {
            primary.send("*1\r\n$x\r\n");
            await("it leaves", () -> info(replica).contains("master_link_error:the primary breaks the protocol"));
            primary.accept();
            ask(replica, "CONFIG", "SET", "repl-timeout", 1);
            await("it times out", () -> info(replica).contains("silent for longer than repl-timeout"));
        }
    }

    private void fill(int megabytes) {
        IntStream.range(0, 10 * megabytes).forEach(key -> ask(replica, "SET", key, new byte[100_000]));
    }

    /** An RDB file of short strings in one database, without a checksum. */
    private static byte[] snapshotOf(int database, int keys) {
        StringBuilder file = new StringBuilder("REDIS0011\376").append((char) database);
        IntStream.range(0, keys)
                .forEach(key -> file.append("\0\7").append(1_000_000 + key).append("\1v"));
        return file.append("\377").append("\0".repeat(8)).toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    private FakePrimary followed() throws IOException {
        FakePrimary primary = new FakePrimary();
        ask(replica, "REPLICAOF", ReplicationChecks.HOST, primary.port());
        sync(primary);
        return primary;
    }

    private void sync(FakePrimary primary) throws IOException {
        primary.accept();
        primary.sendSnapshot(snapshot.length, snapshot);
        await("the link is up", () -> info(replica).contains("master_link_status:up"));
    }
}
