package io.mortise.distribution.benchmark;

import static io.mortise.distribution.benchmark.Items.GET;
import static io.mortise.distribution.benchmark.Items.SET;
import static io.mortise.distribution.benchmark.Items.VALUE;
import static io.mortise.distribution.benchmark.Scenario.filled;

import io.mortise.client.Request;
import java.util.List;

/** What applications send: several commands on data of several sizes, and through the features that clients turn on. */
final class MixedScenarios {

    /** The key of rank n is asked for in proportion to n to the power of minus this. */
    private static final double SKEW = 0.9;

    private static final String LONG_PREFIX =
            "production:tenant-0042:catalogue:product-details:v3:en-GB:by-stock-number:";

    /** Skewed keys; nine reads to a write; values of 20 to 1,000 bytes that expire. */
    static final Traffic CACHE = Traffic.of((random, keySpace) -> {
        double rank = Math.pow(1 + random.nextDouble() * (Math.pow(keySpace, 1 - SKEW) - 1), 1 / (1 - SKEW));
        String key = "key:" + Traffic.digits((int) (((long) rank) * 7919 % keySpace));
        return random.nextDouble() < 0.9
                ? Request.of("GET", key)
                : Request.of("SET", key, "v".repeat((int) (20 * Math.pow(50, random.nextDouble()))), "EX", 3600);
    });

    private MixedScenarios() {}

    static List<Scenario> all(int keys) {
        Traffic sessions = Traffic.of("HGETALL hash:<any>; EXPIRE hash:<same> 1800")
                .mixedWith(0.3, Traffic.of("HSET hash:<any> field3 <number>; HINCRBY hash:<same> hits 1"))
                .mixedWith(0.05, Traffic.of("DEL hash:<any>; HSET hash:<same> user <number> token " + VALUE));
        Traffic smallCollections = Traffic.of((random, keySpace) -> {
            String owner = Traffic.digits(random.nextInt(keySpace));
            String member = "item:" + random.nextInt(20);
            return switch (random.nextInt(6)) {
                case 0 -> Request.of("SADD", "tags:" + owner, member);
                case 1 -> Request.of("SREM", "tags:" + owner, member);
                case 2 -> Request.of("SMEMBERS", "tags:" + owner);
                case 3 -> Request.of("ZADD", "recent:" + owner, random.nextInt(100_000) / 100.0, member);
                case 4 -> Request.of("ZSCORE", "recent:" + owner, member);
                default -> Request.of("ZRANGE", "recent:" + owner, 0, 4, "REV", "WITHSCORES");
            };
        });
        Request user =
                Request.of("ACL", "SETUSER", "app", "on", ">secret", "~key:*", "+@read", "+@write", "-@dangerous");
        Request limit =
                Request.of("CONFIG", "SET", "maxmemory", 25L * keys + (48 << 20), "maxmemory-policy", "allkeys-lru");
        Traffic readsAndWrites = Traffic.of(GET).mixedWith(0.2, Traffic.of(SET));
        return List.of(
                filled(keys / 4, Items::smallHash, Workload.of("Web sessions", sessions)),
                filled(
                        keys / 20,
                        item -> Request.of("SADD", "tags:" + Traffic.digits(item), "item:0"),
                        Workload.of("Small sets and sorted sets", smallCollections)),
                filled(
                        keys,
                        item -> item == 0 ? user : Items.string(item),
                        Workload.of(
                                "Reads that miss",
                                Traffic.of("GET absent:<any>")
                                        .mixedWith(0.3, Traffic.of("EXISTS absent:<any>"))
                                        .mixedWith(0.2, Traffic.of(GET))),
                        Workload.of(
                                        "Lower case and RESP3",
                                        Traffic.of("get key:<any>")
                                                .mixedWith(0.2, Traffic.of("set key:<any> " + VALUE)))
                                .after(Request.of("HELLO", 3)),
                        Workload.of("A user with ACL rules", readsAndWrites).after(Request.of("AUTH", "app", "secret")),
                        Workload.of("1,000 connections", readsAndWrites).onConnections(1000)),
                new Scenario(keys, item -> limit, 1, 0, false, List.of(Workload.of("SET with eviction", SET))),
                filled(
                        keys / 2,
                        item -> Request.of("SET", LONG_PREFIX + Traffic.digits(item), VALUE),
                        Workload.of("Keys of 86 bytes", "GET " + LONG_PREFIX + "<any>")));
    }
}
