package io.mortise.distribution.extras;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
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
