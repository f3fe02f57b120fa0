package io.mortise.distribution.benchmark;

import static java.util.Objects.requireNonNull;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Gives one engine far more data than its heap could hold, measures it, restarts it and saves the data. */
final class CapacitySuite {
    /** With fewer keys, a small collection would be empty. */
    static final int LEAST = 400;

    private static final String HEAP = "-Xmx256m";

    private static final Duration PATIENCE = Duration.ofHours(1);

    private final MeasuredProduct product;
    private final BenchmarkOptions options;
    private final MarkdownReport report;

    CapacitySuite(MeasuredProduct product, BenchmarkOptions options, MarkdownReport report) {
        this.product = product;
        this.options = options;
        this.report = report;
    }

    void run() {
        try (MeasuredServer first = start(List.of())) {
            report.heading(first.title() + " with " + HEAP);
            compareSizes(first);
            Scenario strings = Scenario.filled(options.capacity, Items::string);
            report.step(
                    "Add " + MarkdownReport.whole(options.capacity) + " keys",
                    time(() -> measure(first, strings, true)));
            long keys = keys(first);
            String folder = folder(first);
            report.step("Shut down", time(() -> shutDown(first)));
            try (MeasuredServer second = start(List.of("--dir", folder))) {
                if (keys(second) != keys) {
                    throw new IllegalStateException(
                            "Keys were lost in the restart:\n" + second.server().log());
                }
                report.step("Restart", second.startTime());
                report.step("SAVE", time(() -> save(second)));
            }
        }
    }

    private MeasuredServer start(List<String> arguments) {
        return new MeasuredServer(product, options, HEAP + " " + options.javaOptions, arguments);
    }

    /** Leaves the large collections in the server. */
    private void compareSizes(MeasuredServer server) {
        int smallSize = options.capacity / LEAST;
        int largeSize = options.capacity / 4;
        List<Sample> small = new ArrayList<>();
        for (Scenario scenario : Suite.CAPACITY.scenarios(smallSize)) {
            small.addAll(measure(server, scenario, false));
        }
        List<Scenario> large = Suite.CAPACITY.scenarios(largeSize);
        for (int index = 0; index < large.size(); index++) {
            Scenario scenario = large.get(index);
            Sample sample = measure(server, scenario, index > 0).get(0);
            report.scaling(scenario.workloads().get(0), smallSize, small.get(index), largeSize, sample);
        }
    }

    private List<Sample> measure(MeasuredServer server, Scenario scenario, boolean onTop) {
        List<Sample> medians = new ArrayList<>();
        ScenarioRunner race = new ScenarioRunner(List.of(server), scenario, options);
        if (!onTop) {
            race.empty();
        }
        race.run((workload, samples) -> medians.add(requireNonNull(samples.get(server))));
        return medians;
    }

    private static long keys(MeasuredServer server) {
        try (RespClient client = server.server().connect()) {
            return client.require("DBSIZE").integer();
        }
    }

    private static String folder(MeasuredServer server) {
        try (RespClient client = server.server().connect()) {
            return client.require("CONFIG", "GET", "dir").elements().get(1).text();
        }
    }

    private static void shutDown(MeasuredServer server) {
        ProcessHandle process = ProcessHandle.of(server.server().pid()).orElseThrow();
        process.destroy();
        Await.until("the server has ended", PATIENCE, () -> !process.isAlive());
    }

    private static void save(MeasuredServer server) {
        try (RespClient client = server.server().connect()) {
            client.send(Request.of("SAVE"));
            if (client.poll(PATIENCE).filter(reply -> !reply.isError()).isEmpty()) {
                throw new IllegalStateException(
                        "SAVE failed:\n" + server.server().log());
            }
        }
    }

    private static Duration time(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
