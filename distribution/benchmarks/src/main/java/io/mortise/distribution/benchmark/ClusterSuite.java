package io.mortise.distribution.benchmark;

import static java.util.Objects.requireNonNull;

import io.mortise.testkit.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The cluster suite: what cluster mode costs a node, and what waiting for a replica costs a write. */
final class ClusterSuite {

    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final BenchmarkOptions options;
    private final MarkdownReport report;

    ClusterSuite(BenchmarkOptions options, MarkdownReport report) {
        this.options = options;
        this.report = report;
    }

    void run() {
        try (MeasuredServer node = startNode()) {
            node.ask("CLUSTER", "ADDSLOTSRANGE", 0, 16383);
            node.pause();
            besideStandalone(node);
            node.resume();
            withReplica(node);
        }
    }

    private void besideStandalone(MeasuredServer node) {
        Scenario scenario = Scenario.filled(
                        options.keys,
                        Items::string,
                        Workload.of(Items.GET),
                        Workload.of(Items.SET),
                        Workload.of(Items.GET).inPipelinesOf(1),
                        Workload.of(Items.SET).inPipelinesOf(1))
                .narrowedTo(options);
        try (MeasuredServer standalone = new MeasuredServer(MeasuredProduct.MORTISE, options)) {
            standalone.pause();
            new ScenarioRunner(List.of(standalone, node), scenario, options).run((workload, samples) -> {
                Sample base = requireNonNull(samples.get(standalone));
                Sample clustered = requireNonNull(samples.get(node));
                report.variant(workload, "standalone", base, 1);
                report.variant(workload, "cluster node", clustered, clustered.perCpuSecond() / base.perCpuSecond());
            });
        }
    }

    /** The replica shares the client's cores. Waiting costs no CPU time, so here the clock decides. */
    private void withReplica(MeasuredServer primary) {
        Scenario scenario = Scenario.filled(
                        options.keys / 10,
                        Items::string,
                        Workload.of(Items.SET),
                        Workload.of(Items.SET).inPipelinesOf(1))
                .narrowedTo(options);
        if (!scenario.measuresAnything()) {
            return;
        }
        primary.ask("FLUSHALL");
        try (MeasuredServer replica = startNode()) {
            replica.moveTo(options.clientCpus);
            attach(replica, primary);
            Map<Workload, Sample> unwaited = race(primary, "async", scenario);
            race(primary, "in-sync", scenario).forEach((workload, waited) -> {
                Sample base = requireNonNull(unwaited.get(workload));
                report.variant(workload, "one replica, async", base, 1);
                report.variant(workload, "one replica, in-sync", waited, waited.perSecond() / base.perSecond());
            });
        }
    }

    private Map<Workload, Sample> race(MeasuredServer primary, String acknowledgement, Scenario scenario) {
        Map<Workload, Sample> medians = new LinkedHashMap<>();
        primary.ask("CONFIG", "SET", "cluster-write-ack", acknowledgement);
        Await.until("the replica is in sync", PATIENCE, () -> reportsLine(primary, "cluster_in_sync_replicas:1"));
        new ScenarioRunner(List.of(primary), scenario, options)
                .run((workload, samples) -> medians.put(workload, requireNonNull(samples.get(primary))));
        if (!reportsLine(primary, "cluster_in_sync_replicas:1")) {
            throw new IllegalStateException(
                    "The replica fell out of sync:\n" + primary.server().log());
        }
        return medians;
    }

    private static void attach(MeasuredServer replica, MeasuredServer primary) {
        String busPort =
                primary.ask("CONFIG", "GET", "cluster-port").leaves().get(1).text();
        replica.ask("CLUSTER", "MEET", "127.0.0.1", primary.server().port(), busPort);
        Await.until("the replica has joined", PATIENCE, () -> reportsLine(replica, "cluster_known_nodes:2"));
        replica.ask("CLUSTER", "REPLICATE", primary.ask("CLUSTER", "MYID").text());
    }

    private static boolean reportsLine(MeasuredServer node, String line) {
        return node.ask("CLUSTER", "INFO").text().lines().anyMatch(line::equals);
    }

    /** The timeout is long, since a server is stopped between its turns. */
    private MeasuredServer startNode() {
        List<String> arguments =
                List.of("--cluster-enabled", "yes", "--cluster-port", freePort(), "--cluster-node-timeout", "600000");
        return new MeasuredServer(MeasuredProduct.MORTISE, options, options.javaOptions, arguments);
    }

    private static String freePort() {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return Integer.toString(probe.getLocalPort());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
