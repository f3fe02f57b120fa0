package io.mortise.distribution.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.RequestSyntax;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Takes a server through all engines while clients write. Each write also goes to a server that stays on the heap, and
 * the two must agree on every reply and, in the end, on all data.
 */
final class TourIT {
    private static final int LARGE = 4000;
    private static final int WRITERS = 3;

    /** In these, {@code @} is the writer's own prefix, {@code #} a random number and {@code %} a rising one. */
    private static final List<String> WRITES = List.of(
            "SET @key# v%",
            "DEL @key#",
            "APPEND @key# x",
            "PEXPIREAT @key# 4000000000#",
            "RENAME @key# @key#",
            "MOVE @key# 9",
            "COPY @key# @key# DB 9 REPLACE",
            "INCR @count",
            "SETRANGE @string #00 %",
            "HSET @hash f# %",
            "HDEL @hash f#",
            "HPEXPIREAT @hash 4000000000000 FIELDS 1 f#",
            "SADD @set %",
            "SREM @set #",
            "ZADD @zset % m#",
            "ZREMRANGEBYRANK @zset 7 7",
            "RPUSH @list %",
            "LPOP @list",
            "LSET @list 100 %",
            "LINSERT @list BEFORE # %",
            "LREM @list -1 #",
            "XADD @stream %-1 f v",
            "XDEL @stream #-1",
            "XREADGROUP GROUP g c COUNT 1 STREAMS @stream >",
            "XACK @stream g #-1",
            "LPUSH @small# %",
            "RENAME @set @other",
            "RENAME @other @set",
            "XPENDING @stream g");

    private volatile boolean touring = true;

    @Test
    void noWriteAndNoConnectionIsLost() throws Exception {
        String[] flags = {"--enable-debug-command", "yes"};
        ExecutorService threads = Executors.newCachedThreadPool();
        try (ServerProcess tourist = Servers.startMortise(Engine.HEAP, Map.of(), flags);
                ServerProcess model = Servers.startMortise(Engine.HEAP, Map.of(), flags);
                RespClient operator = tourist.connect();
                RespClient reference = model.connect()) {
            List<Future<?>> writers = new ArrayList<>();
            for (int writer = 0; writer < WRITERS; writer++) {
                int number = writer;
                operator.pipeline(firstData(number));
                reference.pipeline(firstData(number));
                writers.add(threads.submit(() -> write(tourist, model, number)));
            }
            for (Engine engine : List.of(Engine.CHRONICLE, Engine.MAPDB, Engine.ROCKSDB, Engine.HEAP)) {
                operator.require("CONFIG", "SET", "storage-engine", engine.toString());
                operator.call("BGSAVE");
                awaitMove(tourist);
                assertThat(tourist.info("storage", "storage_engine_" + engine)).startsWith("databases=16,");
            }
            touring = false;
            for (Future<?> writer : writers) {
                writer.get();
            }
            assertThat(operator.require("DEBUG", "DIGEST")).isEqualTo(reference.require("DEBUG", "DIGEST"));
            assertThat(tourist.log()).doesNotContain("failed");
        } finally {
            touring = false;
            threads.shutdown();
        }
    }

    @Test
    void valuesOfEveryTypeGoFromOneEngineToAnother() {
        String[] flags = "--enable-debug-command yes --storage-engine-db 1 chronicle 2 mapdb".split(" ");
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of(), flags);
                RespClient client = server.connect()) {
            client.pipeline(firstData(0));
            for (String key : List.of("0key1", "0string", "0hash", "0set", "0zset", "0list", "0stream")) {
                client.require("PEXPIREAT", key, 4_000_000_000_000L);
                Reply digest = client.require("DEBUG", "DIGEST-VALUE", key);
                for (int database : new int[] {1, 2, 0}) {
                    assertThat(client.require("MOVE", key, database)).hasToString(":1");
                    assertThat(client.require("EXISTS", key)).hasToString(":0");
                    client.require("SELECT", database);
                    assertThat(client.require("DEBUG", "DIGEST-VALUE", key)).isEqualTo(digest);
                    assertThat(client.require("PEXPIRETIME", key)).hasToString(":4000000000000");
                }
            }
            assertThat(client.call("SWAPDB", 1, 2).toString()).contains("1 is on chronicle, and 2 on mapdb");
        }
    }

    @Test
    void dataThatTheHeapCannotHoldStaysWhereItIs() {
        String value = "x".repeat(100_000);
        try (ServerProcess server = Servers.startMortise(Engine.MAPDB, Map.of("JAVA_OPTS", "-Xmx96m"));
                RespClient client = server.connect()) {
            IntStream.range(0, 1000).forEach(key -> client.require("SET", key, value));
            client.require("CONFIG", "SET", "storage-engine", "heap");
            Await.until(
                    "the move ends",
                    Duration.ofMinutes(2),
                    () -> server.info("storage", "storage_move_in_progress").equals("0"));

            assertThat(server.info("storage", "storage_move_last_error")).isEqualTo("the new store is full");
            assertThat(server.info("storage", "storage_engine_mapdb")).startsWith("databases=16,keys=1000,");
            assertThat(server.log()).doesNotContain("OutOfMemoryError");
            Await.until(
                    "writes go on",
                    Duration.ofSeconds(30),
                    () -> !client.call("SET", 0, value).isError());
        }
    }

    static void awaitMove(ServerProcess server) {
        Await.until(
                "the move ends",
                Duration.ofMinutes(2),
                () -> server.info("storage", "storage_move_in_progress").equals("0"));
        assertThat(server.info("storage", "storage_move_last_status"))
                .as(server.log())
                .isEqualTo("ok");
    }

    private static List<Request> firstData(int writer) {
        Stream<String> elements = IntStream.rangeClosed(1, LARGE)
                .boxed()
                .flatMap(number -> Stream.of(
                                "SET @key# #",
                                "HSET @hash f# #",
                                "SADD @set #",
                                "ZADD @zset # m#",
                                "RPUSH @list #",
                                "XADD @stream #-1 f v")
                        .map(line -> line.replace("#", number.toString())));
        Stream<String> others = Stream.of(
                "SETRANGE @string 500000 end",
                "XGROUP CREATE @stream g 0",
                "XREADGROUP GROUP g c COUNT 600 STREAMS @stream >");
        return Stream.of(Stream.of("SELECT " + writer / 2), elements, others, Stream.of("SELECT 0"))
                .flatMap(lines -> lines)
                .map(line -> RequestSyntax.parse(line.replace("@", String.valueOf(writer))))
                .toList();
    }

    /** The last writer has a database to itself, and also flushes and swaps two others. */
    private void write(ServerProcess tourist, ServerProcess model, int writer) {
        RandomGenerator random = new SplittableRandom(TestOptions.seed() + writer);
        try (RespClient client = tourist.connect();
                RespClient reference = model.connect()) {
            for (long count = LARGE + 1; touring; count += 20) {
                List<String> lines = new ArrayList<>(List.of("SELECT " + writer / 2));
                for (int index = 0; index < 20; index++) {
                    lines.add(Pattern.compile("#")
                            .matcher(WRITES.get(random.nextInt(WRITES.size())))
                            .replaceAll(match -> String.valueOf(random.nextInt(1, LARGE)))
                            .replace("@", String.valueOf(writer))
                            .replace("%", String.valueOf(count + index)));
                }
                if (writer == WRITERS - 1) {
                    lines.addAll(List.of("SELECT 7", "INCR n", random.nextInt(5) == 0 ? "FLUSHDB" : "SWAPDB 7 8"));
                }
                List<Request> requests =
                        lines.stream().map(RequestSyntax::parse).toList();
                assertThat(client.pipeline(requests)).as("%s", lines).isEqualTo(reference.pipeline(requests));
            }
        }
    }
}
