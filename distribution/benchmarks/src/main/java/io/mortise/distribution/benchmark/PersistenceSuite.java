package io.mortise.distribution.benchmark;

import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The persistence suite: writing with the append-only file on, and saving and loading a snapshot. */
final class PersistenceSuite {

    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final int WRITES_PER_BURST = 400_000;

    private final List<MeasuredServer> contenders;
    private final BenchmarkOptions options;
    private final MarkdownReport report;

    PersistenceSuite(List<MeasuredServer> contenders, BenchmarkOptions options, MarkdownReport report) {
        this.contenders = contenders;
        this.options = options;
        this.report = report;
    }

    void run() {
        append("everysec", Sample::perCpuSecond);
        // Waiting for the disk costs no CPU time, so here the clock decides.
        append("always", Sample::perSecond);
        if (Stream.of("save", "load", "memory").anyMatch(options::selects)) {
            snapshots();
        }
    }

    private void append(String policy, ToDoubleFunction<Sample> judgedBy) {
        Workload workload = Workload.of(Items.SET);
        String name = workload.name() + ", " + policy;
        if (!options.selects(name)) {
            return;
        }
        try {
            // A peer's rewrite is a child process, whose time would not be counted.
            configure("auto-aof-rewrite-percentage", "0", "appendfsync", policy, "appendonly", "yes");
            new ScenarioRunner(contenders, Scenario.empty(options.keys, workload), options)
                    .empty()
                    .run((measured, samples) -> report.speed(name, samples, judgedBy));
        } finally {
            configure("appendonly", "no");
        }
    }

    private void configure(String... settings) {
        for (MeasuredServer contender : contenders) {
            contender.resume();
            try (RespClient client = contender.server().connect()) {
                client.require("FLUSHALL");
                client.require("CONFIG", "SET", List.of(settings));
            }
            Await.until("the rewrite ends", PATIENCE, () -> isOff(contender, "aof_rewrite_in_progress"));
            contender.pause();
        }
    }

    private void snapshots() {
        new ScenarioRunner(contenders, Scenario.filled(options.savedKeys, Items::string), options)
                .empty()
                .run((workload, samples) -> {});
        contenders.forEach(MeasuredServer::pause);
        String keys = String.format(Locale.ROOT, " %,d keys", options.savedKeys);
        if (options.selects("save")) {
            report.figures("Save" + keys, "s", medians(this::secondsToSave));
        }
        if (options.selects("load")) {
            report.figures("Load" + keys + ", less an empty start", "s", medians(this::secondsToLoad));
        }
        if (options.selects("memory")) {
            RequestTape writes = new RequestTape(Traffic.of(Items.SET), options.savedKeys);
            report.figures(
                    "Extra memory to save" + keys + " under writes",
                    "%",
                    medians(contender -> growthWhileSaving(contender, writes)));
        }
    }

    /** Lets the servers take turns, each running only while it is measured. */
    private Map<MeasuredServer, Double> medians(ToDoubleFunction<MeasuredServer> measurement) {
        Map<MeasuredServer, List<Double>> figures = new LinkedHashMap<>();
        for (int round = 0; round < options.rounds; round++) {
            for (MeasuredServer contender : contenders) {
                contender.resume();
                figures.computeIfAbsent(contender, first -> new ArrayList<>())
                        .add(measurement.applyAsDouble(contender));
                contender.pause();
            }
        }
        Map<MeasuredServer, Double> medians = new LinkedHashMap<>();
        figures.forEach((contender, all) -> medians.put(contender, Sample.median(all, Double::doubleValue)));
        return medians;
    }

    private double secondsToSave(MeasuredServer contender) {
        long start = System.nanoTime();
        contender.ask("BGSAVE");
        awaitSave(contender, () -> {});
        return (System.nanoTime() - start) / 1e9;
    }

    /** Times a new process, so that a JVM is as cold as it is after a real restart. */
    private double secondsToLoad(MeasuredServer contender) {
        Path dump =
                Path.of(contender.ask("CONFIG", "GET", "dir").leaves().get(1).text(), "dump.rdb");
        try {
            if (!Files.exists(dump)) {
                secondsToSave(contender);
            }
            contender.pause();
            Path folder = Files.createTempDirectory(dump.getParent(), "restart");
            double empty = secondsToStart(contender, folder, 0);
            Path link = Files.createLink(folder.resolve("dump.rdb"), dump);
            double full = secondsToStart(contender, folder, options.savedKeys);
            Files.delete(link);
            return full - empty;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private double secondsToStart(MeasuredServer contender, Path folder, long expectedKeys) {
        List<String> command = new ArrayList<>(contender.product().command(options));
        command.addAll(List.of("--dir", folder.toString()));
        long start = System.nanoTime();
        try (ServerProcess server = ServerProcess.start(command, Map.of("JAVA_OPTS", options.javaOptions));
                RespClient client = server.connect()) {
            long end = System.nanoTime();
            if (client.require("DBSIZE").integer() != expectedKeys) {
                throw new IllegalStateException(contender.title() + " did not load every key:\n" + server.log());
            }
            return (end - start) / 1e9;
        }
    }

    /** The peak during a save, as a percentage above the memory that the same writes need without one. */
    private double growthWhileSaving(MeasuredServer contender, RequestTape writes) {
        write(contender, writes);
        long before = contender.proportionalBytes();
        long[] peak = {before};
        contender.ask("BGSAVE");
        CompletableFuture<Void> saving = CompletableFuture.runAsync(() ->
                awaitSave(contender, () -> peak[0] = Math.max(peak[0], contender.proportionalBytes())));
        while (!saving.isDone()) {
            write(contender, writes);
        }
        saving.join();
        return 100.0 * (peak[0] - before) / before;
    }

    private void write(MeasuredServer contender, RequestTape writes) {
        contender.send(Workload.of(Items.SET), writes, Math.min(WRITES_PER_BURST, 10L * options.savedKeys));
    }

    static void awaitSave(MeasuredServer contender, Runnable meanwhile) {
        Await.until("the save ends", PATIENCE, () -> {
            meanwhile.run();
            return isOff(contender, "rdb_bgsave_in_progress");
        });
        if (!contender.server().info("persistence", "rdb_last_bgsave_status").equals("ok")) {
            throw new IllegalStateException(contender.title() + " could not save:\n"
                    + contender.server().log());
        }
    }

    private static boolean isOff(MeasuredServer contender, String field) {
        return contender.server().info("persistence", field).equals("0");
    }
}
