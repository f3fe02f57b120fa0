package io.mortise.distribution.extras;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Engine;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.TestOptions;
import io.mortise.testkit.Await;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.bloom.BFInsertParams;
import redis.clients.jedis.bloom.BFReserveParams;

class BloomIT {

    private static final Path EXTRAS = TestOptions.home().resolve("extras");
    private static final ServerProcess SERVER = start(Engine.HEAP, EXTRAS);

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"RESP2", "RESP3"})
    void jedisWorks(RedisProtocol protocol) {
        String key = protocol.name();
        try (RedisClient jedis = RedisClient.builder()
                .hostAndPort("127.0.0.1", SERVER.port())
                .clientConfig(
                        DefaultJedisClientConfig.builder().protocol(protocol).build())
                .build()) {
            assertThat(jedis.bfReserve(
                            key, 0.001, 2, BFReserveParams.reserveParams().expansion(4)))
                    .isEqualTo("OK");
            assertThat(jedis.bfAdd(key, "a")).isTrue();
            assertThat(jedis.bfMAdd(key, "a", "b")).containsExactly(false, true);
            assertThat(jedis.bfInsert(key, BFInsertParams.insertParams().noCreate(), "c"))
                    .containsExactly(true);
            assertThat(jedis.bfExists(key, "c")).isTrue();
            assertThat(jedis.bfMExists(key, "a", "z")).containsExactly(true, false);
            assertThat(jedis.bfCard(key)).isEqualTo(3);
            assertThat(jedis.bfInfo(key)).containsEntry("Capacity", 10L).containsEntry("Number of filters", 2L);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.01 10000 NONSCALING", "0.01 100", "0.001 1000 EXPANSION 1"})
    void noItemIsMissedAndFalsePositivesStayWithinTheRate(String shape) {
        try (RespClient client = SERVER.connect()) {
            client.require("BF.RESERVE", shape, List.of(shape.split(" ")));
            client.require("BF.MADD", shape, items("in", 10_000));

            assertThat(found(client, shape, items("in", 10_000))).isEqualTo(10_000);
            // A full filter that cannot scale is at the rate itself, so chance needs some room.
            assertThat(found(client, shape, items("out", 100_000)) / 100_000.0)
                    .isBetween(1e-5, Double.parseDouble(shape.split(" ")[0]) * 1.15);
        }
    }

    @Test
    void badRequestsAreRefusedAndChangeNothing() {
        try (RespClient client = SERVER.connect()) {
            assertThat(client.call("BF.RESERVE", "bad", 1, 10).text()).contains("error rate must be");
            assertThat(client.call("BF.RESERVE", "bad", "1e-9", 1 << 30).text()).contains("proto-max-bulk-len");
            assertThat(client.call("BF.INSERT", "bad", "NOCREATE", "ITEMS", "a"))
                    .hasToString("-ERR not found");
            assertThat(client.call("BF.CARD", "bad").integer()).isZero();
            assertThat(client.call("EXISTS", "bad").integer()).isZero();

            assertThat(client.call("BF.INSERT", "full", "CAPACITY", 1, "NONSCALING", "ITEMS", "a", "b", "c"))
                    .hasToString("[:1, -ERR non scaling filter is full]");
            assertThat(client.call("BF.INFO", "full", "EXPANSION")).hasToString("[nil]");
            assertThat(client.call("BF.RESERVE", "full", "0.1", 10)).hasToString("-ERR item exists");
            client.require("APPEND", "full", "x");
            assertThat(client.call("BF.ADD", "full", "a").text()).contains("damaged");
            client.require("SET", "full", "text");
            assertThat(client.call("BF.ADD", "full", "a").text()).startsWith("WRONGTYPE");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFilterSurvivesAKillAndAServerWithoutTheBundle(Engine engine, @TempDir Path folder) throws IOException {
        String[] flags = {"--dir", folder.toString(), "--appendonly", "yes"};
        List<String> items = items("in", 5_000);
        long count;
        try (ServerProcess killed = start(engine, EXTRAS, flags);
                RespClient client = killed.connect()) {
            client.require("BF.MADD", "filter", items);
            count = client.require("BF.CARD", "filter").integer();
        }

        try (ServerProcess server = start(engine, folder, flags);
                RespClient client = server.connect()) {
            assertThat(server.info("storage", "storage_engine")).isEqualTo(engine.toString());
            assertThat(client.call("BF.CARD", "filter").text()).startsWith("ERR unknown command");
            client.require("DEBUG", "RELOAD");

            Files.copy(EXTRAS.resolve("mortise-bloom.jar"), folder.resolve("bloom.jar"));
            Await.until(
                    "it is back",
                    Duration.ofSeconds(30),
                    () -> !client.call("BF.CARD", "filter").isError());

            assertThat(client.require("BF.CARD", "filter").integer()).isEqualTo(count);
            assertThat(found(client, "filter", items)).isEqualTo(items.size());
        }
    }

    private static ServerProcess start(Engine engine, Path plugins, String... flags) {
        String[] all = Stream.concat(Stream.of("--enable-debug-command", "local"), Stream.of(flags))
                .toArray(String[]::new);
        return Servers.startMortise(engine, Map.of("MORTISE_PLUGINS", plugins.toString()), all);
    }

    private static List<String> items(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(number -> prefix + number).toList();
    }

    private static long found(RespClient client, String key, List<String> items) {
        return client.require("BF.MEXISTS", key, items).elements().stream()
                .mapToLong(Reply::integer)
                .sum();
    }
}
