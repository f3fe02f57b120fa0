package io.mortise.distribution.benchmark;

import static io.mortise.distribution.benchmark.Scenario.empty;
import static io.mortise.distribution.benchmark.Scenario.filled;

import io.mortise.client.Request;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What is measured, and the targets. */
enum Suite {
    /** GET and SET, with and without pipelines. */
    CORE,
    /** The other tests of a default {@code redis-benchmark} run, some more reads, transactions and large values. */
    COMMANDS,
    /** Resident memory and pauses, which {@link BulkSuite} measures. */
    BULK,
    /** The time from the launch to the first reply. */
    START,
    /** The rest of the data model. */
    MODEL,
    /** A lock's release and a rate limiter, in Lua. */
    SCRIPTS,
    /** A plug-in's command, against the same job in Lua on the peers. */
    PLUGINS,
    /** Commands on one element, on Mortise alone. The target is the most that ten times the elements may cost. */
    SCALING,
    /** The append-only file and snapshots, which {@link PersistenceSuite} measures. */
    PERSISTENCE,
    /** A full sync, and SET with one replica, which {@link ReplicationSuite} measures. */
    REPLICATION,

    /** A cluster node against a standalone server, and writes that wait for a replica, which {@link ClusterSuite} measures. */
    CLUSTER,
    /** GET and SET on each engine. */
    ENGINES,
    /** What {@link CapacitySuite} measures. The target is the most that a hundred times the elements may cost. */
    CAPACITY;

    private static final String VALUE = "v".repeat(64);
    private static final LuaScript UNLOCK = new LuaScript("""
            if redis.call('get', KEYS[1]) == ARGV[1] then return redis.call('del', KEYS[1]) end
            return 0""");
    private static final LuaScript LIMITER = new LuaScript("""
            local count = redis.call('incr', KEYS[1])
            redis.call('pexpire', KEYS[1], ARGV[2], 'NX')
            return {count <= tonumber(ARGV[1]) and 1 or 0, redis.call('pttl', KEYS[1])}""");
    static final String GET = "GET key:__rand_int__";

    static final String SET = "SET key:__rand_int__ " + VALUE;

    /** Returns the scenarios for a key space, or collections, of the given size. */
    List<Scenario> scenarios(int size) {
        return switch (this) {
            case CORE -> core(size);
            case COMMANDS ->
                Stream.of(stock(size), reads(size), largeValues())
                        .flatMap(List::stream)
                        .toList();
            case BULK, START -> List.of();
            case MODEL -> model(size);
            case SCRIPTS -> scripts(size);
            case PLUGINS -> List.of(LuaThrottle.scenario(size));
            case SCALING -> scaling(size);
            case PERSISTENCE, REPLICATION, CLUSTER -> List.of();
            case ENGINES -> engines(size);
            case CAPACITY -> capacity(size);
        };
    }

    /** Returns whom to measure, unless the command line says. */
    List<MeasuredProduct> products() {
        return switch (this) {
            case CORE, COMMANDS, BULK, START, MODEL, SCRIPTS, PLUGINS, SCALING, PERSISTENCE, REPLICATION ->
                List.of(MeasuredProduct.MORTISE, MeasuredProduct.REDIS, MeasuredProduct.VALKEY);
            case CLUSTER -> List.of(MeasuredProduct.MORTISE);
            case ENGINES ->
                List.of(
                        MeasuredProduct.CHRONICLE,
                        MeasuredProduct.MAPDB,
                        MeasuredProduct.REDIS,
                        MeasuredProduct.VALKEY);
            case CAPACITY -> List.of(MeasuredProduct.CHRONICLE, MeasuredProduct.MAPDB);
        };
    }

    private static List<Scenario> core(int keys) {
        return List.of(filled(
                        keys,
                        Suite::string,
                        new Workload(GET, 16, 1.5),
                        new Workload(SET, 16, 1.5),
                        new Workload(GET, 64, 2.0),
                        new Workload(SET, 64, 2.0),
                        new Workload(GET, 1, 1.0),
                        new Workload(SET, 1, 1.0))
                .withMemory());
    }

    private static List<Scenario> stock(int keys) {
        String push = "RPUSH list " + VALUE;
        String add = "SADD set element:__rand_int__";
        String score = "ZADD zset __rand_int__ element:__rand_int__";
        Stream<Workload> fromEmpty = Stream.of(
                aFifthFaster("PING, inline", "-t ping_inline"),
                aFifthFaster("PING"),
                aFifthFaster("INCR counter:__rand_int__"),
                aFifthFaster("LPUSH list " + VALUE),
                aFifthFaster(push),
                aFifthFaster("LPOP list").suppliedBy(push),
                aFifthFaster("RPOP list").suppliedBy(push),
                aFifthFaster(add),
                aFifthFaster("HSET hash element:__rand_int__ " + VALUE),
                aFifthFaster("SPOP set").suppliedBy(add),
                aFifthFaster(score),
                aFifthFaster("ZPOPMIN zset").suppliedBy(score),
                aFifthFaster("XADD stream * field " + VALUE));
        Workload[] ranges = IntStream.of(100, 300, 500, 600)
                .mapToObj(count -> aFifthFaster("LRANGE of " + count, "LRANGE list 0 " + (count - 1)))
                .toArray(Workload[]::new);
        return Stream.concat(
                        fromEmpty.map(workload -> empty(keys, workload)),
                        Stream.of(filled(keys / 100, item -> Request.of("LPUSH", "list", "xxx"), ranges)))
                .toList();
    }

    private static List<Scenario> reads(int keys) {
        return List.of(
                filled(
                        keys,
                        Suite::string,
                        aFifthFaster("MSET of 10", "MSET" + (" key:__rand_int__ " + VALUE).repeat(10)),
                        aFifthFaster("MGET of 10", "MGET" + " key:__rand_int__".repeat(10)),
                        aFifthFaster("MULTI with two SETs", "MULTI; " + SET + "; " + SET + "; EXEC")),
                filled(
                        keys / 10,
                        item -> BulkSuite.hash(item, field -> VALUE.substring(48)),
                        aFifthFaster("HGETALL of 10", "HGETALL hash:__rand_int__")),
                filled(
                        keys / 3,
                        Suite::scoredMember,
                        aFifthFaster("ZRANGE of 10", "ZRANGE zset __rand_int__ +inf BYSCORE LIMIT 0 10"),
                        aFifthFaster("ZRANK zset __rand_int__")));
    }

    private static List<Scenario> largeValues() {
        return List.of(large("16 KB", 16 << 10, 20_000), large("1 MB", 1 << 20, 300));
    }

    private static Scenario large(String size, int bytes, int keys) {
        return filled(
                keys,
                item -> Request.of("SET", "key:" + digits(item), new byte[bytes]),
                new Workload("GET of " + size, GET, 1, 1.0),
                new Workload("SET of " + size, "-t set -d " + bytes, 1, 1.0));
    }

    private static List<Scenario> model(int elements) {
        return List.of(
                filled(elements, Suite::streamEntry, equallyFast("XRANGE stream __rand_int__ + COUNT 10")),
                filled(
                        elements,
                        Suite::place,
                        equallyFast("GEOSEARCH places FROMMEMBER __rand_int__ BYRADIUS 1 km ASC")),
                empty(elements, equallyFast("PFADD visitors element:__rand_int__")),
                filled(elements, item -> Request.of("SETBIT", "bitmap", item * 5L, 1), equallyFast("BITCOUNT bitmap")),
                empty(elements, equallyFast("PUBLISH " + Subscribers.CHANNEL + " " + VALUE))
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
                        twiceAsFast("HGET hash __rand_int__"),
                        twiceAsFast("HSET hash __rand_int__ " + VALUE),
                        twiceAsFast("HRANDFIELD hash"),
                        twiceAsFast("HEXPIRE hash 100000 FIELDS 1 __rand_int__")),
                filled(elements, Suite::listElement, twiceAsFast("LMOVE list list LEFT RIGHT")),
                filled(
                        elements,
                        item -> Request.of("SADD", "set", "m" + digits(item)),
                        twiceAsFast("SISMEMBER set m__rand_int__"),
                        twiceAsFast("SADD set m__rand_int__"),
                        twiceAsFast("SRANDMEMBER set")),
                filled(
                        elements,
                        Suite::scoredMember,
                        twiceAsFast("ZSCORE zset __rand_int__"),
                        twiceAsFast("ZRANK zset __rand_int__"),
                        twiceAsFast("ZADD zset __rand_int__ __rand_int__")),
                filled(
                        elements,
                        Suite::streamEntry,
                        twiceAsFast("XRANGE stream __rand_int__ + COUNT 1"),
                        twiceAsFast("XADD stream MAXLEN ~ " + elements + " * field " + VALUE)));
    }

    /** Only pipeline 16 has targets for these engines. */
    private static List<Scenario> engines(int keys) {
        return List.of(filled(
                keys,
                Suite::string,
                new Workload("GET", GET, 16, 0, Map.of(MeasuredProduct.CHRONICLE, 0.7, MeasuredProduct.MAPDB, 0.3)),
                new Workload("SET", SET, 16, 0, Map.of(MeasuredProduct.CHRONICLE, 0.5, MeasuredProduct.MAPDB, 0.15)),
                new Workload(GET, 64, 0),
                new Workload(SET, 64, 0),
                new Workload(GET, 1, 0),
                new Workload(SET, 1, 0)));
    }

    private static List<Scenario> capacity(int elements) {
        return List.of(
                filled(elements, Suite::scoredMember, threeTimesAsFast("ZRANK zset __rand_int__")),
                filled(elements, Suite::hashField, threeTimesAsFast("HSET hash __rand_int__ " + VALUE)),
                // An index may not have leading zeros, so it cannot be random.
                filled(elements, Suite::listElement, threeTimesAsFast("LINDEX list " + elements / 2)),
                filled(elements, Suite::streamEntry, threeTimesAsFast("XRANGE stream __rand_int__ + COUNT 1")));
    }

    private static Workload threeTimesAsFast(String command) {
        return new Workload(command, 16, 3.0);
    }

    private static Workload aFifthFaster(String command) {
        return new Workload(command, 16, 1.2);
    }

    private static Workload aFifthFaster(String title, String command) {
        return new Workload(title, command, 16, 1.2);
    }

    private static Workload equallyFast(String command) {
        return new Workload(command, 16, 1.0);
    }

    private static Workload twiceAsFast(String command) {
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
    static String digits(int item) {
        return Long.toString(1_000_000_000_000L + item).substring(1);
    }
}
