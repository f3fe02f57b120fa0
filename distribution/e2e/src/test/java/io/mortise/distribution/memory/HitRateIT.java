package io.mortise.distribution.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Await;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Mortise and Redis serve as caches for the same requests, in step, since both tell a key's age in seconds. Redis's
 * limit is fixed, and Mortise's follows so that it holds no more keys than Redis does.
 */
@WithServers
@NeedsPeer
class HitRateIT {

    private static final int KEYS = 100_000;
    private static final int BATCH = 250;
    private static final int WARM_UP_BATCHES = 150;
    private static final int BATCHES = 450;
    private static final String VALUE = "x".repeat(200);

    /** Each server evicts by chance, which moves its hit rate by up to this much. */
    private static final double NOISE = 0.005;

    @ParameterizedTest
    @ValueSource(strings = {"allkeys-lru", "allkeys-lfu"})
    void onAZipfWorkloadItIsNoLowerThanThatOfRedis(String policy, Servers servers) {
        ServerProcess reference = servers.peer(Peer.REDIS_7_4);
        ServerProcess server = servers.mortise();
        try (RespClient redis = reference.connect();
                RespClient mortise = server.connect()) {
            redis.require("CONFIG", "SET", "maxmemory-policy", policy, "maxmemory", used(reference) + 2_500_000);
            mortise.require("CONFIG", "SET", "maxmemory-policy", policy);
            SplittableRandom random = new SplittableRandom(1);
            double lead = 0;
            for (int batch = -WARM_UP_BATCHES; batch < BATCHES; batch++) {
                List<String> keys = Stream.generate(() -> "key:" + (KEYS + zipf(random)))
                        .limit(BATCH)
                        .toList();
                int difference = hits(mortise, keys) - hits(redis, keys);
                lead += batch < 0 ? 0 : (double) difference / BATCH / BATCHES;
                if (batch % 10 == 0) {
                    mortise.require("CONFIG", "SET", "maxmemory", used(server) * size(redis) / size(mortise));
                }
                Await.elapsed(Duration.ofMillis(5));
            }

            System.out.printf(
                    "%s: Mortise leads by %.2f points, with %d keys against %d%n",
                    policy, 100 * lead, size(mortise), size(redis));
            assertThat(lead).isGreaterThan(-NOISE);
        }
    }

    /** A rank whose chance falls in proportion to it. */
    private static int zipf(SplittableRandom random) {
        return (int) Math.pow(KEYS, random.nextDouble());
    }

    private static int hits(RespClient cache, List<String> keys) {
        List<Reply> replies =
                cache.pipeline(keys.stream().map(key -> Request.of("GET", key)).toList());
        List<Request> fills = IntStream.range(0, keys.size())
                .filter(index -> replies.get(index).toString().equals("nil"))
                .mapToObj(index -> Request.of("SET", keys.get(index), VALUE))
                .toList();
        assertThat(cache.pipeline(fills)).noneMatch(Reply::isError);
        return keys.size() - fills.size();
    }

    private static long size(RespClient cache) {
        return cache.require("DBSIZE").integer();
    }

    private static long used(ServerProcess server) {
        return Long.parseLong(server.info("memory", "used_memory"));
    }
}
