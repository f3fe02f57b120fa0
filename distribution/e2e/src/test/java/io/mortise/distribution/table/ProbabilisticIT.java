package io.mortise.distribution.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.InstallationCopy;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.bloom.BFReserveParams;

/** What the probabilistic bundle needs a real process for. Its replies are in its tables. */
@WithServers
class ProbabilisticIT {

    private static final List<String> KEYS = List.of("bloom", "cuckoo", "counts", "top", "digest");

    @Test
    void toolsFindTheModulesName(Servers servers) {
        try (RespClient client = servers.mortise().connect()) {
            String nameAndVersion = "[\"name\", \"bf\", \"ver\", :80800, ";
            assertThat(client.require("MODULE", "LIST").toString())
                    .contains(nameAndVersion, "\"bundle\", \"mortise-probabilistic\"");
            assertThat(client.require("HELLO").toString()).contains(nameAndVersion);
            assertThat(client.require("INFO", "modules").text()).contains("\r\nmodule:name=bf,ver=80800,");
            assertThat(client.require("COMMAND", "LIST", "FILTERBY", "MODULE", "bf")
                            .elements())
                    .map(Reply::text)
                    .hasSize(52)
                    .contains("topk.add");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"RESP2", "RESP3"})
    void jedisWorks(RedisProtocol protocol, Servers servers) {
        try (RedisClient jedis = RedisClient.builder()
                .hostAndPort("127.0.0.1", servers.mortise().port())
                .clientConfig(
                        DefaultJedisClientConfig.builder().protocol(protocol).build())
                .build()) {
            assertThat(jedis.bfReserve(
                            "bloom", 0.001, 2, BFReserveParams.reserveParams().expansion(4)))
                    .isEqualTo("OK");
            assertThat(jedis.bfMAdd("bloom", "a", "b", "a", "c")).containsExactly(true, true, false, true);
            assertThat(jedis.bfInfo("bloom")).containsEntry("Capacity", 10L).containsEntry("Number of filters", 2L);
            assertThat(jedis.cfInsertNx("cuckoo", "a", "a")).containsExactly(true, false);
            jedis.cmsInitByDim("counts", 100, 3);
            assertThat(jedis.cmsIncrBy("counts", "a", 5)).isEqualTo(5);
            jedis.topkReserve("top", 2);
            jedis.topkAdd("top", "a", "a");
            assertThat(jedis.topkListWithCount("top")).isEqualTo(Map.of("a", 2L));
            jedis.tdigestCreate("digest");
            jedis.tdigestAdd("digest", 1, 2, 3);
            assertThat(jedis.tdigestByRank("digest", 1, 3)).containsExactly(2.0, Double.POSITIVE_INFINITY);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theDataSurvivesAKillAndAServerWithoutTheBundle(Engine engine, @TempDir Path folder) throws IOException {
        Path home = InstallationCopy.create(folder, "mortise-(scripting|metrics|coordination|cluster|sentinel).*");
        Path plugin = home.resolve("plugins/probabilistic.jar");
        Path spare = home.resolve("probabilistic.jar");
        InstallationCopy.takeOut(home, "mortise-probabilistic", plugin);
        List<Reply> dumps;
        try (ServerProcess killed = start(home, engine);
                RespClient client = killed.connect()) {
            client.require("CMS.INITBYDIM", "counts", 5_000, 4);
            client.require("TOPK.RESERVE", "top", 20, 300, 3, 0.9);
            client.require("TDIGEST.CREATE", "digest");
            addToEach(client, 0);
            rewriteAof(killed, client);
            addToEach(client, 4_000);
            dumps = dumps(client);
        }

        try (ServerProcess replayed = start(home, engine);
                RespClient client = replayed.connect()) {
            assertThat(dumps(client)).isEqualTo(dumps);
            rewriteAof(replayed, client);
        }

        Files.move(plugin, spare);
        try (ServerProcess server = start(home, engine);
                RespClient client = server.connect()) {
            assertThat(client.call("BF.CARD", "bloom").text()).startsWith("ERR unknown command");
            client.require("DEBUG", "RELOAD");
            Files.move(spare, plugin);
            Await.until(
                    "the bundle is back",
                    Duration.ofSeconds(30),
                    () -> !client.call("BF.CARD", "bloom").isError());

            client.require("CF.INFO", "cuckoo");
            client.require("CMS.INFO", "counts");
            client.require("TOPK.LIST", "top");
            assertThat(client.require("TDIGEST.MAX", "digest").text()).isEqualTo("7999");
            assertThat(dumps(client)).isEqualTo(dumps);
        }
        InstallationCopy.unlink(home);
    }

    private static void addToEach(RespClient client, int first) {
        List<Integer> items = IntStream.range(first, first + 4_000).boxed().toList();
        client.require("BF.MADD", "bloom", items);
        client.require("CF.INSERT", "cuckoo", "ITEMS", items);
        client.require("CMS.INCRBY", "counts", items);
        client.require("TOPK.ADD", "top", items);
        client.require("TDIGEST.ADD", "digest", items);
        client.require("TDIGEST.QUANTILE", "digest", 0.5);
    }

    private static List<Reply> dumps(RespClient client) {
        return KEYS.stream().map(key -> client.require("DUMP", key)).toList();
    }

    private static void rewriteAof(ServerProcess server, RespClient client) {
        Runnable awaitIdle = () -> Await.until("no rewrite runs", Duration.ofSeconds(60), () -> {
            String info = client.require("INFO", "persistence").text();
            return info.contains("aof_rewrite_in_progress:0") && info.contains("aof_rewrite_scheduled:0");
        });
        awaitIdle.run();
        client.require("BGREWRITEAOF");
        awaitIdle.run();
        assertThat(server.info("persistence", "aof_last_bgrewrite_status")).isEqualTo("ok");
    }

    private static ServerProcess start(Path home, Engine engine) {
        return ServerProcess.start(
                List.of(
                        home.resolve("bin/mortise-server").toString(),
                        "--dir",
                        home.toString(),
                        "--storage-engine",
                        engine.toString(),
                        "--io-threads",
                        "1",
                        "--appendonly",
                        "yes",
                        "--save",
                        "",
                        "--enable-debug-command",
                        "local"),
                Map.of());
    }
}
