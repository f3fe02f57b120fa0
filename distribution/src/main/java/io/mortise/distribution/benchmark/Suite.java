package io.mortise.distribution.benchmark;

import static io.mortise.distribution.benchmark.Scenario.empty;
import static io.mortise.distribution.benchmark.Scenario.filled;

import io.mortise.client.Request;
import java.util.List;
import java.util.Map;

/** What is measured, and the targets. */
enum Suite {
    /** Strings and the four collections, as {@code redis-benchmark}'s own tests send them. */
    CORE,
    /** The rest of the data model. */
    MODEL,
    /** A lock's release and a rate limiter, in Lua. */
    SCRIPTS,
    /** A plug-in's command, against the same job in Lua on the peers. */
    PLUGINS,
    /** Commands on one element, on Mortise alone. The target is the most that ten times the elements may cost. */
    SCALING,
    /** The append-only file and snapshots, which {@link Durability} measures. */
    PERSISTENCE,
    /** GET and SET on each engine. */
    ENGINES,
    /** What {@link Capacity} measures. The target is the most that a hundred times the elements may cost. */
    CAPACITY;

    private static final String VALUE = "v".repeat(64);
    private static final Script UNLOCK = new Script("""
            if redis.call('get', KEYS[1]) == ARGV[1] then return redis.call('del', KEYS[1]) end
            return 0""");
    private static final Script LIMITER = new Script("""
            local count = redis.call('incr', KEYS[1])
            redis.call('pexpire', KEYS[1], ARGV[2], 'NX')
            return {count <= tonumber(ARGV[1]) and 1 or 0, redis.call('pttl', KEYS[1])}""");
    private static final String GET = "GET key:__rand_int__";

    static final String SET = "SET key:__rand_int__ " + VALUE;

    /** Returns the scenarios for a key space, or collections, of the given size. */
    List<Scenario> scenarios(int size) {
        return switch (this) {
            case CORE -> core(size);
            case MODEL -> model(size);
            case SCRIPTS -> scripts(size);
            case PLUGINS -> List.of(LuaThrottle.scenario(size));
            case SCALING -> scaling(size);
            case PERSISTENCE -> List.of();
            case ENGINES -> engines(size);
            case CAPACITY -> capacity(size);
        };
    }

    /** Returns whom to measure, unless the command line says. */
    List<Product> products() {
        return switch (this) {
            case CORE, MODEL, SCRIPTS, PLUGINS, SCALING, PERSISTENCE ->
                List.of(Product.MORTISE, Product.REDIS, Product.VALKEY);
            case ENGINES -> List.of(Product.values());
            case CAPACITY -> List.of(Product.CHRONICLE, Product.MAPDB);
        };
    }

    private static List<Scenario> core(int keys) {
        return List.of(
                filled(
                                keys,
                                Suite::string,
                                new Workload(GET, 16, 1.2),
                                new Workload(SET, 16, 1.2),
                                new Workload(GET, 64, 1.4),
                                new Workload(SET, 64, 1.4),
                                new Workload(GET, 1, 0.95),
                                new Workload(SET, 1, 0.95))
                        .withMemory(),
                empty(keys, level("INCR counter:__rand_int__")),
                empty(keys, level("HSET hash element:__rand_int__ " + VALUE)),
                empty(keys, level("LPUSH list " + VALUE)),
                empty(keys, level("SADD set element:__rand_int__")),
                empty(keys, level("ZADD zset __rand_int__ element:__rand_int__")));
    }

    private static List<Scenario> model(int elements) {
        return List.of(
                empty(elements, level("XADD stream * field " + VALUE)),
                filled(elements, Suite::streamEntry, level("XRANGE stream __rand_int__ + COUNT 10")),
                filled(elements, Suite::place, level("GEOSEARCH places FROMMEMBER __rand_int__ BYRADIUS 1 km ASC")),
                empty(elements, level("PFADD visitors element:__rand_int__")),
                filled(elements, item -> Request.of("SETBIT", "bitmap", item * 5L, 1), level("BITCOUNT bitmap")),
                empty(elements, level("PUBLISH " + Subscribers.CHANNEL + " " + VALUE))
                        .withSubscribers(50));
    }

    /** Every lock is held at first, so later rounds find more and more of them released. */
    private static List<Scenario> scripts(int keys) {
        return List.of(
                filled(
                        keys,
                        item -> item == 0 ? UNLOCK.load() : Request.of("SET", "lock:" + digits(item), "owner"),
                        new Workload("EVALSHA unlock", UNLOCK.call("1 lock:__rand_int__ owner"), 16, 0.8)),
                filled(
                        keys,
                        item -> item == 0 ? LIMITER.load() : Request.of("SET", "rate:" + digits(item), 0),
                        new Workload("EVALSHA limiter", LIMITER.call("1 rate:__rand_int__ 100 3600000"), 16, 0.8)));
    }

    /** These commands leave the size of their collection as it is. */
    private static List<Scenario> scaling(int elements) {
        return List.of(
                filled(
                        elements,
                        Suite::hashField,
                        twice("HGET hash __rand_int__"),
                        twice("HSET hash __rand_int__ " + VALUE),
                        twice("HRANDFIELD hash"),
                        twice("HEXPIRE hash 100000 FIELDS 1 __rand_int__")),
                filled(elements, Suite::listElement, twice("LMOVE list list LEFT RIGHT")),
                filled(
                        elements,
                        item -> Request.of("SADD", "set", "m" + digits(item)),
                        twice("SISMEMBER set m__rand_int__"),
                        twice("SADD set m__rand_int__"),
                        twice("SRANDMEMBER set")),
                filled(
                        elements,
                        Suite::scoredMember,
                        twice("ZSCORE zset __rand_int__"),
                        twice("ZRANK zset __rand_int__"),
                        twice("ZADD zset __rand_int__ __rand_int__")),
                filled(
                        elements,
                        Suite::streamEntry,
                        twice("XRANGE stream __rand_int__ + COUNT 1"),
                        twice("XADD stream MAXLEN ~ " + elements + " * field " + VALUE)));
    }

    private static List<Scenario> engines(int keys) {
        return List.of(filled(
                keys,
                Suite::string,
                new Workload("GET", GET, 16, 1.2, Map.of(Product.CHRONICLE, 0.7, Product.MAPDB, 0.3)),
                new Workload("SET", SET, 16, 1.2, Map.of(Product.CHRONICLE, 0.5, Product.MAPDB, 0.15))));
    }

    private static List<Scenario> capacity(int elements) {
        return List.of(
                filled(elements, Suite::scoredMember, thrice("ZRANK zset __rand_int__")),
                filled(elements, Suite::hashField, thrice("HSET hash __rand_int__ " + VALUE)),
                // An index may not have leading zeros, so it cannot be random.
                filled(elements, Suite::listElement, thrice("LINDEX list " + elements / 2)),
                filled(elements, Suite::streamEntry, thrice("XRANGE stream __rand_int__ + COUNT 1")));
    }

    private static Workload thrice(String command) {
        return new Workload(command, 16, 3.0);
    }

    private static Workload level(String command) {
        return new Workload(command, 16, 1.0);
    }

    private static Workload twice(String command) {
        return new Workload(command, 16, 2.0);
    }

    static Request string(int item) {
        return Request.of("SET", "key:" + digits(item), VALUE);
    }

    private static Request hashField(int item) {
        return Request.of("HSET", "hash", digits(item), VALUE);
    }

    private static Request listElement(int item) {
        return Request.of("RPUSH", "list", digits(item) + VALUE.substring(12));
    }

    private static Request scoredMember(int item) {
        return Request.of("ZADD", "zset", item, digits(item));
    }

    private static Request streamEntry(int item) {
        return Request.of("XADD", "stream", item + "-1", "field", VALUE);
    }

    /** Places lie on a grid of about 550 m, so that a search finds about ten. */
    private static Request place(int item) {
        int column = item % 300;
        int row = item / 300;
        return Request.of("GEOADD", "places", column * 0.005, row * 0.005, digits(item));
    }

    /** Writes a number as {@code redis-benchmark} does. */
    private static String digits(int item) {
        return Long.toString(1_000_000_000_000L + item).substring(1);
    }
}
