package io.mortise.distribution.benchmark;

import io.mortise.testkit.Await;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The replication suite. Each primary gets a replica of its own product, which runs on the client's cores. It starts
 * servers of its own, since a primary that has had a replica keeps a backlog.
 */
final class ReplicationSuite {

    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** A primary is paused while the others are measured, and a replica may fall behind on the client's cores. */
    private static final List<String> PATIENT =
            List.of("--repl-timeout", "36000", "--client-output-buffer-limit", "replica 0 0 0");

    private final BenchmarkOptions options;
    private final MarkdownReport report;
    private final Map<MeasuredServer, MeasuredServer> replicas = new LinkedHashMap<>();

    ReplicationSuite(BenchmarkOptions options, MarkdownReport report) {
        this.options = options;
        this.report = report;
    }

    void run() {
        try {
            options.products(Suite.REPLICATION).forEach(this::startPair);
            Workload writes = Workload.of("SET with a replica", Items.SET);
            if (options.selects(writes.name())) {
                raceWithReplicas(writes);
            }
            if (options.selects("full sync")) {
                timeFullSyncs();
            }
        } finally {
            replicas.forEach((primary, replica) -> {
                primary.close();
                replica.close();
            });
        }
    }

    private void startPair(MeasuredProduct product) {
        MeasuredServer primary = new MeasuredServer(product, options, options.javaOptions, PATIENT);
        MeasuredServer replica = new MeasuredServer(product, options, options.javaOptions, PATIENT);
        replicas.put(primary, replica);
        replica.moveTo(options.clientCpus);
        if (!product.isMortise()) {
            // A peer's quickest way: no wait for more replicas, and no file on either side.
            primary.ask("CONFIG", "SET", "repl-diskless-sync-delay", 0);
            replica.ask("CONFIG", "SET", "repl-diskless-load", "swapdb");
        }
    }

    private void raceWithReplicas(Workload workload) {
        replicas.forEach(ReplicationSuite::link);
        new ScenarioRunner(
                        List.copyOf(replicas.keySet()), Scenario.filled(options.keys, Items::string, workload), options)
                .run((measured, samples) -> {
                    samples.keySet().forEach(ReplicationSuite::requireUnbrokenLink);
                    report.speed(measured, samples);
                });
    }

    private void timeFullSyncs() {
        replicas.values().forEach(ReplicationSuite::unlink);
        new ScenarioRunner(List.copyOf(replicas.keySet()), Scenario.filled(options.savedKeys, Items::string), options)
                .empty()
                .run((workload, samples) -> {});
        replicas.keySet().forEach(MeasuredServer::pause);
        replicas.values().forEach(MeasuredServer::pause);
        Map<MeasuredServer, Double> medians = new LinkedHashMap<>();
        replicas.forEach((primary, replica) -> {
            primary.resume();
            replica.resume();
            List<Double> seconds = Stream.generate(() -> secondsToSync(primary, replica))
                    .limit(options.rounds)
                    .toList();
            medians.put(primary, Sample.median(seconds, Double::doubleValue));
            primary.pause();
            replica.pause();
        });
        report.figures(String.format(Locale.ROOT, "Full sync of %,d keys", options.savedKeys), "s", medians);
    }

    private double secondsToSync(MeasuredServer primary, MeasuredServer replica) {
        unlink(replica);
        long start = System.nanoTime();
        link(primary, replica);
        long end = System.nanoTime();
        if (replica.ask("DBSIZE").integer() != options.savedKeys) {
            throw new IllegalStateException(replica.title() + " did not get every key:\n"
                    + replica.server().log());
        }
        return (end - start) / 1e9;
    }

    private static void link(MeasuredServer primary, MeasuredServer replica) {
        replica.ask("REPLICAOF", "127.0.0.1", primary.server().port());
        Await.until(
                "the replica has synced",
                PATIENCE,
                () -> replica.server().info("replication", "master_link_status").equals("up"));
    }

    /** The flush is a write of its own, so the next link needs a full sync. */
    private static void unlink(MeasuredServer replica) {
        replica.ask("REPLICAOF", "NO", "ONE");
        replica.ask("FLUSHALL");
    }

    private static void requireUnbrokenLink(MeasuredServer primary) {
        primary.resume();
        String links = primary.server().info("stats", "sync_full") + " "
                + primary.server().info("replication", "connected_slaves");
        primary.pause();
        if (!links.equals("1 1")) {
            throw new IllegalStateException(
                    primary.title() + " lost its replica:\n" + primary.server().log());
        }
    }
}
