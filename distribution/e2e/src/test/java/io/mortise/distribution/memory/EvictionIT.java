package io.mortise.distribution.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@WithServers
class EvictionIT {

    private static final String VALUE = "x".repeat(200);
    private static final int KEYS = 1000;

    @ParameterizedTest
    @EnumSource
    void everyPolicyKeepsTheDataNearTheLimit(Engine engine, Servers servers) {
        ServerProcess server = servers.mortise(engine);
        try (RespClient client = server.connect()) {
            for (String keys : List.of("allkeys", "volatile")) {
                for (String choice : List.of("lru", "lfu", "random", "ttl")) {
                    if (!(keys + choice).equals("allkeysttl")) {
                        client.require("CONFIG", "SET", "maxmemory", 0, "maxmemory-policy", keys + "-" + choice);
                        client.require("FLUSHALL");
                        write(client, "old", KEYS, "EX", 1000);
                        client.require("CONFIG", "SET", "maxmemory", server.info("memory", "used_memory"));
                        write(client, "new", 2 * KEYS, "EX", 2000);
                        assertThat(client.require("DBSIZE").integer())
                                .as(keys + "-" + choice)
                                .isBetween(KEYS / 2L, KEYS * 6L / 5);
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"volatile-lru", "volatile-lfu", "volatile-random", "volatile-ttl"})
    void aVolatilePolicyFindsTheFewKeysThatExpireAndSparesTheRest(String policy, Servers servers) {
        try (RespClient client = servers.mortise().connect()) {
            write(client, "lasting", 5 * KEYS);
            write(client, "fleeting", 20, "EX", 1000);
            client.require("CONFIG", "SET", "maxmemory", 1, "maxmemory-policy", policy);

            assertThat(client.call("SET", "k", "v").toString()).startsWith("-OOM");
            assertThat(client.require("DBSIZE").integer()).isEqualTo(5 * KEYS);
            assertThat(client.require("KEYS", "fleeting*").elements()).isEmpty();
        }
    }

    @Test
    void evictedKeysAreJournalledAsDeletes() {
        try (ServerProcess server = Servers.startMortise(
                        Engine.HEAP,
                        Map.of(),
                        "--appendonly",
                        "yes",
                        "--enable-debug-command",
                        "yes",
                        "--maxmemory",
                        "200kb",
                        "--maxmemory-policy",
                        "allkeys-random");
                RespClient client = server.connect()) {
            write(client, "k", 5 * KEYS);
            client.require("CONFIG", "SET", "maxmemory", 0);
            Reply digest = client.require("DEBUG", "DIGEST");
            long kept = client.require("DBSIZE").integer();
            client.require("DEBUG", "LOADAOF");

            assertThat(client.require("DEBUG", "DIGEST")).isEqualTo(digest);
            assertThat(server.info("stats", "evicted_keys")).isEqualTo(String.valueOf(5 * KEYS - kept));
        }
    }

    @Test
    void aMillionKeysThatExpireTogetherAreReclaimedUnread(Servers servers) {
        ServerProcess server = servers.mortise();
        try (RespClient client = server.connect()) {
            client.require("EVAL", "for key = 1, 1000000 do redis.call('SET', key, 'v', 'PX', 1) end", 0);
            Await.until(
                    "they have gone",
                    Duration.ofSeconds(30),
                    () -> client.require("DBSIZE").integer() == 0);
            assertThat(Long.parseLong(server.info("memory", "used_memory"))).isLessThan(1 << 20);
        }
    }

    private static void write(RespClient client, String prefix, int count, Object... options) {
        List<Request> requests = IntStream.range(0, count)
                .mapToObj(key -> Request.of("SET", prefix + key, VALUE, List.of(options)))
                .toList();
        assertThat(client.pipeline(requests)).noneMatch(Reply::isError);
    }
}
