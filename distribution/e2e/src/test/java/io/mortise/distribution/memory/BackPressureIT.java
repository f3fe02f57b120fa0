package io.mortise.distribution.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server that is behind with its own work slows its clients down. It neither closes them nor refuses their writes. */
class BackPressureIT {
    private static final String KILOBYTE = "x".repeat(1000);

    @Test
    void aBulkLoadSurvivesRewritesAPauseAndScripts() {
        try (ServerProcess server = start(Engine.HEAP, "256m", "--appendonly", "yes", "--appendfsync", "no");
                RespClient operator = server.connect()) {
            operator.require("CLIENT", "PAUSE", 1500, "WRITE");
            load(server, 200_000, index -> Request.of("SET", index % 50_000, KILOBYTE));
            load(server, 50_000, index -> Request.of("EVAL", "return redis.call('incr', 'n')", 0, KILOBYTE.repeat(2)));

            assertThat(operator.require("GET", "n").text()).isEqualTo("50000");
            assertThat(Long.parseLong(server.info("persistence", "aof_rewrites")))
                    .isPositive();
        }
    }

    @Test
    void aBulkLoadIsSlowedToTheRateOfADiskEngine() {
        try (ServerProcess server = start(Engine.MAPDB, "256m");
                RespClient client = server.connect()) {
            load(server, 120_000, index -> Request.of("SET", index, KILOBYTE));

            assertThat(client.require("DBSIZE").integer()).isEqualTo(120_000);
        }
    }

    @Test
    void largeWritesWaitForTheEvictionOfSmallKeys() {
        try (ServerProcess server =
                start(Engine.HEAP, "256m", "--maxmemory", "80mb", "--maxmemory-policy", "allkeys-lru")) {
            load(server, 1_100_000, index -> Request.of("SET", "key:" + index, "x".repeat(50)));
            assertThat(Long.parseLong(server.info("stats", "evicted_keys"))).isPositive();

            load(server, 150, index -> Request.of("SET", "large:" + index, KILOBYTE.repeat(1000)));

            assertThat(Long.parseLong(server.info("memory", "used_memory"))).isLessThan(85 << 20);
        }
    }

    @Test
    void writesThatReplaceLargeValuesWaitForTheSave() {
        try (ServerProcess server = start(Engine.HEAP, "512m");
                RespClient client = server.connect()) {
            // Such text is slow to compress, so the writes overtake the save.
            String value = new String(new Random(1).ints(50_000, 'a', 'e').toArray(), 0, 50_000);
            load(server, 5000, index -> Request.of("SET", index, value));

            load(server, 5001, index -> index == 0 ? Request.of("BGSAVE") : Request.of("SET", index - 1, value + "y"));

            Await.until(
                    "the save ends",
                    Duration.ofMinutes(1),
                    () -> server.info("persistence", "rdb_bgsave_in_progress").equals("0"));
            assertThat(server.info("persistence", "rdb_last_bgsave_status")).isEqualTo("ok");
            assertThat(client.require("STRLEN", 4999).integer()).isEqualTo(value.length() + 1);
        }
    }

    @Test
    void aScriptWithVeryManyWritesFinishesAndIsReplayed() {
        String script = "for i = 1, 700000 do redis.call('set', 'key:' .. i, ARGV[1]) end return 1";
        try (ServerProcess server = start(
                        Engine.HEAP,
                        "1g",
                        "--appendonly",
                        "yes",
                        "--auto-aof-rewrite-percentage",
                        "0",
                        "--enable-debug-command",
                        "yes");
                RespClient client = server.connect()) {
            assertThat(client.call("EVAL", script, 0, "x".repeat(200))).hasToString(":1");

            client.require("DEBUG", "LOADAOF");
            assertThat(client.require("DBSIZE").integer()).isEqualTo(700_000);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "RPUSH large first, LLEN, RPOP large; BRPOP large 1; LMOVE large large RIGHT LEFT; LMPOP 1 large RIGHT",
        "HSET large first 1 second, HLEN, HGETDEL large FIELDS 2 first second"
    })
    void aReplyThatDoesNotFitCostsNoElement(String write, String count, String removals) {
        try (ServerProcess server = start(Engine.HEAP, "256m");
                RespClient client = server.connect()) {
            client.require(List.of(write.split(" ")), KILOBYTE.repeat(56_000));
            int key = 0;
            while (!client.call("SET", key, KILOBYTE.repeat(50)).isError()) {
                key++;
            }

            for (String removal : removals.split("; ")) {
                Reply reply = client.call(List.of(removal.split(" ")));

                assertThat(reply.isError() ? reply.toString() : "a value").startsWith("-OOM");
                assertThat(client.require(count, "large").integer()).as(removal).isEqualTo(2);
            }
        }
    }

    private static ServerProcess start(Engine engine, String heap, String... flags) {
        return Servers.startMortise(engine, Map.of("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx" + heap), flags);
    }

    /** Sends the requests as fast as the socket takes them, as {@code redis-cli --pipe} does, and accepts no error. */
    private static void load(ServerProcess server, int count, IntFunction<Request> requests) {
        try (RespClient client = server.connect()) {
            CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> send(client, count, requests));
            for (int index = 0; index < count; index++) {
                Reply reply = client.read();
                assertThat(reply.isError() ? "request " + index + ": " + reply : null)
                        .isNull();
            }
            sending.join();
        }
    }

    private static void send(RespClient client, int count, IntFunction<Request> requests) {
        ByteArrayOutputStream chunk = new ByteArrayOutputStream();
        for (int index = 0; index < count; index++) {
            chunk.writeBytes(requests.apply(index).encode());
            if (chunk.size() > 1 << 16 || index == count - 1) {
                client.sendRaw(chunk.toByteArray());
                chunk.reset();
            }
        }
    }
}
