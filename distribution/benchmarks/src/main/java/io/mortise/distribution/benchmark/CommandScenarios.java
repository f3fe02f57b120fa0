package io.mortise.distribution.benchmark;

import static io.mortise.distribution.benchmark.Items.GET;
import static io.mortise.distribution.benchmark.Items.SET;
import static io.mortise.distribution.benchmark.Items.VALUE;
import static io.mortise.distribution.benchmark.Scenario.empty;
import static io.mortise.distribution.benchmark.Scenario.filled;

import io.mortise.client.Request;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** One or more commands of every family. */
final class CommandScenarios {

    private CommandScenarios() {}

    static List<Scenario> all(int keys) {
        return Stream.of(strings(keys), collections(keys), others(keys / 20), largeValues())
                .flatMap(List::stream)
                .toList();
    }

    private static List<Scenario> strings(int keys) {
        return List.of(
                empty(keys, Workload.of("INCR counter:<any>")),
                filled(
                        keys,
                        Items::string,
                        Workload.of("MGET of 10", "MGET" + " key:<any>".repeat(10)),
                        Workload.of("MSET of 10", "MSET" + (" key:<any> " + VALUE).repeat(10)),
                        Workload.of("MULTI with two SETs", "MULTI; " + SET + "; " + SET + "; EXEC"),
                        Workload.of("SCAN of 100", "SCAN <number> COUNT 100").inPipelinesOf(1),
                        Workload.of("EXPIRE key:<any> 100000"),
                        Workload.of("SET and DEL", "SET new:<any> " + VALUE + "; DEL new:<same>"),
                        Workload.of("INFO").inPipelinesOf(1)));
    }

    private static List<Scenario> collections(int keys) {
        Traffic tenRanks = Traffic.of((random, members) -> {
            int first = random.nextInt(members);
            return Request.of("ZRANGE", "zset", first, first + 9, "WITHSCORES");
        });
        return List.of(
                filled(
                        keys * 3 / 20,
                        Items::smallHash,
                        Workload.of("HSET hash:<any> field5 " + "w".repeat(16)),
                        Workload.of("HGETALL of 10", "HGETALL hash:<any>")),
                filled(
                        1000,
                        Items::listElement,
                        Workload.of("LPUSH and RPOP", "LPUSH list " + VALUE + "; RPOP list"),
                        Workload.of("LRANGE of 100", "LRANGE list 0 99")),
                filled(keys / 2, Items::member, Workload.of("SADD and SREM", "SADD set n<any>; SREM set n<same>")),
                empty(keys, Workload.of("SPOP set").suppliedBy("SADD set <any>")),
                filled(
                        keys / 2,
                        Items::scoredMember,
                        Workload.of("ZRANGE of 10", tenRanks),
                        Workload.of(
                                "ZINCRBY",
                                Traffic.of((random, members) -> Request.of(
                                        "ZINCRBY",
                                        "zset",
                                        random.nextInt(-999, 1000),
                                        Traffic.digits(random.nextInt(members)))))),
                empty(keys, Workload.of("ZPOPMIN zset").suppliedBy("ZADD zset <number> <any>")),
                empty(keys / 20, Workload.of("XADD events MAXLEN ~ 100000 * user <number> body " + VALUE)));
    }

    private static List<Scenario> others(int elements) {
        return List.of(
                filled(elements, Items::streamEntry, Workload.of("XRANGE of 10", "XRANGE stream <any> + COUNT 10")),
                filled(
                        elements,
                        Items::place,
                        Workload.of("GEOSEARCH places FROMMEMBER <any> BYRADIUS 1 km ASC WITHDIST")),
                empty(elements, Workload.of("PFADD visitors element:<any>")),
                filled(elements, item -> Request.of("SETBIT", "bitmap", item * 5L, 1), Workload.of("BITCOUNT bitmap")),
                filled(100, Items::member, Workload.of("SORT of 100", "SORT set ALPHA")),
                empty(elements, Workload.of("PUBLISH " + Subscribers.CHANNEL + " " + VALUE))
                        .withSubscribers(50));
    }

    private static List<Scenario> largeValues() {
        return List.of(large("16 KB", 16 << 10, 10_000), large("1 MB", 1 << 20, 100));
    }

    private static Scenario large(String size, int bytes, int keys) {
        byte[] value = new byte[bytes];
        IntFunction<Request> set = item -> Request.of("SET", "key:" + Traffic.digits(item), value);
        return filled(
                keys,
                set,
                Workload.of("GET of " + size, GET).inPipelinesOf(1),
                Workload.of("SET of " + size, Traffic.of((random, keySpace) -> set.apply(random.nextInt(keySpace))))
                        .inPipelinesOf(1));
    }
}
