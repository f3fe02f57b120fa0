package io.mortise.distribution.benchmark;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The bulk suite: the resident memory of large data sets, and the worst pause while they grow, go and are saved. */
final class BulkSuite {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** A server gets this long to finish its background work, such as giving memory back. */
    private static final Duration SETTLING = Duration.ofSeconds(3);

    private final BenchmarkOptions options;
    private final MarkdownReport report;
    private final int keys;
    private final Map<String, Map<MeasuredServer, Double>> megabytes = new LinkedHashMap<>();
    private final Map<String, Map<MeasuredServer, Double>> pauses = new LinkedHashMap<>();

    BulkSuite(BenchmarkOptions options, MarkdownReport report) {
        this.options = options;
        this.report = report;
        this.keys = options.bulkKeys;
    }

    void run() {
        onNewServers("strings", this::strings);
        onNewServers("hashes", this::hashes);
        onNewServers("sorted set", this::sortedSet);
        onNewServers("deletes", this::deletes);
        megabytes.forEach((work, figures) -> report.figures(work, "MB", figures));
        pauses.forEach((work, figures) -> report.figures(work, "ms", figures));
    }

    /** Each has a process of its own, since an allocator keeps some of what earlier data took. */
    private void onNewServers(String name, Consumer<MeasuredServer> steps) {
        for (MeasuredProduct product :
                options.selects(name) ? options.products(Suite.BULK) : List.<MeasuredProduct>of()) {
            try (MeasuredServer contender = new MeasuredServer(product, options)) {
                steps.accept(contender);
            }
        }
    }

    private void strings(MeasuredServer server) {
        String what = MarkdownReport.whole(keys) + " strings";
        measureWorstPause(server, "growing to " + what, () -> server.fill(keys, Items::string));
        measureMemory(server, what);
        measureWorstPause(server, "saving " + what, () -> {
            server.ask("BGSAVE");
            PersistenceSuite.awaitSave(server, () -> {});
        });
        server.fill(keys, item -> Request.of("SET", "key:" + Traffic.digits(item), text(item, 64)));
        measureMemory(server, what + ", after churn");
    }

    private void hashes(MeasuredServer server) {
        String what = MarkdownReport.whole(keys / 4.0) + " small hashes";
        server.fill(keys / 4, item -> Items.hash(item, field -> "v".repeat(16)));
        measureMemory(server, what);
        server.fill(keys / 4, item -> Items.hash(item, field -> text(item * Items.HASH_FIELDS + field, 16)));
        measureMemory(server, what + ", after churn");
    }

    /** The churn replaces half the members with ones of other lengths and scores. */
    private void sortedSet(MeasuredServer server) {
        int members = keys;
        String what = "a sorted set of " + MarkdownReport.whole(members);
        server.fill(members, item -> Request.of("ZADD", "zset", scatter(item), "element:" + Traffic.digits(item)));
        measureMemory(server, what);
        server.fill(
                members,
                item -> item % 2 == 0
                        ? Request.of("ZREM", "zset", "element:" + Traffic.digits(item))
                        : Request.of("ZADD", "zset", scatter(-item), text(item, 8) + Traffic.digits(item)));
        measureMemory(server, what + ", after churn");
    }

    private void deletes(MeasuredServer server) {
        int expiring = keys / 10;
        long start = System.currentTimeMillis();
        server.fill(expiring, Items::string);
        long deadline = 3 * System.currentTimeMillis() - 2 * start;
        server.fill(expiring, item -> Request.of("PEXPIREAT", "key:" + Traffic.digits(item), deadline));
        measureWorstPause(server, "expiring " + MarkdownReport.whole(expiring) + " keys", () -> {
            try (RespClient client = server.server().connect()) {
                Await.until(
                        "the keys are gone",
                        PATIENCE,
                        () -> client.require("DBSIZE").integer() == 0);
            }
        });

        server.fill(keys / 2, item -> Request.of("SADD", "set", "element:" + Traffic.digits(item)));
        measureWorstPause(server, "unlinking a set of " + MarkdownReport.whole(keys / 2.0), () -> {
            server.ask("UNLINK", "set");
            LockSupport.parkNanos(SETTLING.toNanos());
        });
    }

    private void measureWorstPause(MeasuredServer server, String what, Runnable work) {
        pauses.computeIfAbsent("Worst PING, " + what, first -> new LinkedHashMap<>())
                .put(server, PauseProbe.worstMillisDuring(server.server(), work));
    }

    private void measureMemory(MeasuredServer server, String what) {
        LockSupport.parkNanos(SETTLING.toNanos());
        megabytes
                .computeIfAbsent("Resident memory, " + what, first -> new LinkedHashMap<>())
                .put(server, server.residentBytes() / 1e6);
    }

    /** A text of a length that is spread evenly around the mean. */
    private static String text(int item, int meanLength) {
        return "w".repeat(meanLength / 4 + scatter(item) % (meanLength * 3 / 2 + 1));
    }

    private static int scatter(int item) {
        return (item * 0x9E3779B9) >>> 4;
    }
}
