package io.mortise.distribution.benchmark;

import static io.mortise.distribution.benchmark.Items.GET;
import static io.mortise.distribution.benchmark.Items.SET;
import static io.mortise.distribution.benchmark.Items.VALUE;
import static io.mortise.distribution.benchmark.Scenario.filled;

import io.mortise.client.Request;
import java.util.Arrays;
import java.util.List;

/** What is measured. */
enum Suite {
    /** GET, SET and a cache's traffic, with and without pipelines. */
    CORE,
    /** See {@link CommandScenarios}. */
    COMMANDS,
    /** See {@link MixedScenarios}. */
    MIXES,
    /** Resident memory and pauses, which {@link BulkSuite} measures. */
    BULK,
    /** The time from the launch to the first reply. */
    START,
    /** See {@link ScriptScenarios}. */
    SCRIPTS,
    /** A plug-in's command, against the same job in Lua on the peers. */
    PLUGINS,
    /** A Bloom filter beside GET and SET, on Mortise alone. */
    BLOOM,
    /** What commands on one element cost in a collection ten times as large, on Mortise alone. */
    SCALING,
    /** One field of a small and of a large document, which {@link JsonSuite} measures. */
    JSON,
    /** The append-only file and snapshots, which {@link PersistenceSuite} measures. */
    PERSISTENCE,
    /** A full sync, and SET with one replica, which {@link ReplicationSuite} measures. */
    REPLICATION,
    /** A cluster node against a standalone server, and writes that wait for a replica, which {@link ClusterSuite} measures. */
    CLUSTER,
    /** See {@link ArrayScenarios}. */
    ARRAYS,
    /** Searches of a vector set, which {@link VectorSuite} measures. */
    VECTORS,
    /** Queries of an index, which {@link SearchSuite} measures. */
    SEARCH,
    /** GET and SET on each engine. */
    ENGINES,
    /** The engines beside Kvrocks, with their logs on, which {@link DiskSuite} measures. */
    DISK,
    /** What {@link CapacitySuite} measures. */
    CAPACITY;

    /** Returns the scenarios for a key space, or collections, of the given size. */
    List<Scenario> scenarios(int size) {
        return switch (this) {
            case CORE -> core(size);
            case COMMANDS -> CommandScenarios.all(size);
            case MIXES -> MixedScenarios.all(size);
            case SCRIPTS -> ScriptScenarios.all(size);
            case PLUGINS -> List.of(LuaThrottle.scenario(size));
            case BLOOM -> bloom(size);
            case SCALING -> scaling(size);
            case ENGINES ->
                List.of(filled(size, Items::string, atDepths(List.of(16, 1), Workload.of(GET), Workload.of(SET))));
            case ARRAYS -> ArrayScenarios.all(size);
            case CAPACITY -> capacity(size);
            case VECTORS, SEARCH, BULK, START, JSON, DISK, PERSISTENCE, REPLICATION, CLUSTER -> List.of();
        };
    }

    /** Returns whom to measure, unless the command line says. */
    List<MeasuredProduct> products() {
        return switch (this) {
            case CORE, COMMANDS, MIXES, BULK, START, SCRIPTS, PLUGINS, SCALING, PERSISTENCE, REPLICATION ->
                List.of(MeasuredProduct.MORTISE, MeasuredProduct.REDIS, MeasuredProduct.VALKEY);
            case CLUSTER, BLOOM -> List.of(MeasuredProduct.MORTISE);
            case JSON -> List.of(MeasuredProduct.MORTISE, MeasuredProduct.KVROCKS);
            case ENGINES ->
                List.of(
                        MeasuredProduct.CHRONICLE,
                        MeasuredProduct.MAPDB,
                        MeasuredProduct.ROCKSDB,
                        MeasuredProduct.REDIS,
                        MeasuredProduct.VALKEY);
            case ARRAYS, VECTORS, SEARCH -> List.of(MeasuredProduct.MORTISE, MeasuredProduct.REDIS);
            case DISK ->
                List.of(
                        MeasuredProduct.MORTISE,
                        MeasuredProduct.CHRONICLE,
                        MeasuredProduct.MAPDB,
                        MeasuredProduct.ROCKSDB,
                        MeasuredProduct.KVROCKS);
            case CAPACITY -> List.of(MeasuredProduct.CHRONICLE, MeasuredProduct.MAPDB, MeasuredProduct.ROCKSDB);
        };
    }

    private static List<Scenario> core(int keys) {
        List<Integer> depths = List.of(64, 16, 1);
        return List.of(
                filled(keys, Items::string, atDepths(depths, Workload.of(GET), Workload.of(SET)))
                        .withMemory(),
                filled(keys, Items::string, atDepths(depths, Workload.of("Cache", MixedScenarios.CACHE))));
    }

    private static Workload[] atDepths(List<Integer> depths, Workload... workloads) {
        return Arrays.stream(workloads)
                .flatMap(workload -> depths.stream().map(workload::inPipelinesOf))
                .toArray(Workload[]::new);
    }

    /** The filter that takes new items is replaced by an empty one now and then, since the requests repeat. */
    private static List<Scenario> bloom(int keys) {
        String reserve = "BF.RESERVE filter 0.01 " + keys;
        // One request, since a transaction could be cut in two by the end of a pipeline.
        Request replace = Request.of(
                "EVAL",
                "redis.call('DEL', KEYS[1]) redis.call('BF.RESERVE', KEYS[1], 0.01, ARGV[1])",
                1,
                "filter",
                keys);
        Traffic newItems =
                Traffic.of("BF.ADD filter <any>").mixedWith(20.0 / keys, Traffic.of((random, keySpace) -> replace));
        return List.of(
                filled(keys, Items::string, Workload.of(GET), Workload.of(SET)),
                filled(
                        keys,
                        item -> item == 0
                                ? Request.of(List.of(reserve.split(" ")))
                                : Request.of("BF.ADD", "filter", Traffic.digits(item)),
                        Workload.of("BF.EXISTS of a known item", "BF.EXISTS filter <any>"),
                        Workload.of("BF.EXISTS of an unknown item", "BF.EXISTS filter x<any>"),
                        Workload.of("BF.ADD of a known item", "BF.ADD filter <any>"),
                        Workload.of("BF.ADD of a new item", newItems)));
    }

    /** These commands leave the size of their collection as it is. */
    private static List<Scenario> scaling(int elements) {
        return List.of(
                filled(
                        elements,
                        Items::hashField,
                        named(
                                "HGET hash <any>",
                                "HSET hash <any> " + VALUE,
                                "HRANDFIELD hash",
                                "HEXPIRE hash 100000 FIELDS 1 <any>")),
                filled(elements, Items::listElement, named("LMOVE list list LEFT RIGHT")),
                filled(elements, Items::member, named("SISMEMBER set m<any>", "SADD set m<any>", "SRANDMEMBER set")),
                filled(
                        elements,
                        Items::scoredMember,
                        named("ZSCORE zset <any>", "ZRANK zset <any>", "ZADD zset <any> <any>")),
                filled(
                        elements,
                        Items::streamEntry,
                        named(
                                "XRANGE stream <any> + COUNT 1",
                                "XADD stream MAXLEN ~ " + elements + " * field " + VALUE)));
    }

    private static List<Scenario> capacity(int elements) {
        return List.of(
                filled(elements, Items::scoredMember, named("ZRANK zset <any>")),
                filled(elements, Items::hashField, named("HSET hash <any> " + VALUE)),
                filled(elements, Items::listElement, named("LINDEX list <number>")),
                filled(elements, Items::streamEntry, named("XRANGE stream <any> + COUNT 1")));
    }

    private static Workload[] named(String... templates) {
        return Arrays.stream(templates).map(Workload::of).toArray(Workload[]::new);
    }
}
