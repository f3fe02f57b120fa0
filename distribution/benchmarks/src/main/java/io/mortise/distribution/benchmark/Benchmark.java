package io.mortise.distribution.benchmark;

import io.mortise.distribution.benchmark.MeasuredServer.Memory;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.DoubleStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** The benchmark command. Only a workload that cannot run makes the status 1. */
@Command(
        name = "distribution/benchmarks/run",
        description = "Measures Mortise beside Redis and Valkey, and prints Markdown tables.",
        showDefaultValues = true,
        sortOptions = false)
public final class Benchmark implements Callable<Integer> {
    @Mixin
    private final BenchmarkOptions options = new BenchmarkOptions();

    private final CommandLine commandLine = new CommandLine(this);
    private final MarkdownReport report = new MarkdownReport(commandLine.getOut());
    private final List<MeasuredServer> contenders = new ArrayList<>();
    private int status = ExitCode.OK;

    private Benchmark() {}

    /** Runs the benchmark. */
    public static void main(String[] arguments) {
        System.exit(new Benchmark()
                .commandLine
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() {
        if (options.capacity < CapacitySuite.LEAST
                || DoubleStream.of(
                                options.rounds,
                                options.seconds,
                                options.keys,
                                options.savedKeys,
                                options.diskKeys,
                                Math.floorDiv(options.bulkKeys, 10),
                                small())
                        .anyMatch(size -> size <= 0)) {
            throw new CommandLine.ParameterException(
                    commandLine,
                    "--rounds, --seconds, --keys, --saved-keys and --disk-keys must be above 0, --elements and --bulk-keys at least 10,"
                            + " and --capacity at least " + CapacitySuite.LEAST);
        }
        try {
            attempt("The benchmark", this::runSuites);
            attempt("The summary", this::printSummary);
        } finally {
            contenders.forEach(MeasuredServer::close);
        }
        return status;
    }

    private void runSuites() {
        // This process is the client.
        String self = Long.toString(ProcessHandle.current().pid());
        ExternalProgram.run(List.of("taskset", "-a", "-p", "-c", options.clientCpus, self));
        for (Suite suite : options.suites) {
            switch (suite) {
                case CORE, COMMANDS, MIXES, BLOOM, ENGINES -> compare(suite, options.keys);
                case BULK -> runWithOwnServers("The bulk suite", new BulkSuite(options, report)::run);
                case REPLICATION ->
                    runWithOwnServers("The replication suite", new ReplicationSuite(options, report)::run);
                case CLUSTER -> runWithOwnServers("The cluster suite", new ClusterSuite(options, report)::run);
                case JSON -> runWithOwnServers("The JSON suite", new JsonSuite(options, report)::run);
                case DISK -> runWithOwnServers("The disk suite", new DiskSuite(options, report)::run);
                case START -> runWithOwnServers("The start", this::timeStarts);
                case SCRIPTS, PLUGINS -> compare(suite, small());
                case ARRAYS -> compare(suite, options.elements);
                case SEARCH -> runWithOwnServers("The search suite", new SearchSuite(options, report)::run);
                case VECTORS -> runWithOwnServers("The vectors suite", new VectorSuite(options, report)::run);
                case SCALING -> scale();
                case PERSISTENCE ->
                    attempt(
                            "The persistence suite",
                            new PersistenceSuite(only(options.products(suite)), options, report)::run);
                case CAPACITY -> options.products(suite).forEach(this::fill);
            }
        }
    }

    private void fill(MeasuredProduct product) {
        runWithOwnServers(product + " at capacity", new CapacitySuite(product, options, report)::run);
    }

    /** Runs work that starts servers of its own. */
    private void runWithOwnServers(String what, Runnable work) {
        contenders.forEach(MeasuredServer::pause);
        attempt(what, work);
    }

    /** With the append-only file on, as it is by default. The first start of each is left out. */
    private void timeStarts() {
        Map<MeasuredServer, Double> medians = new LinkedHashMap<>();
        for (MeasuredProduct product : options.products(Suite.START)) {
            List<MeasuredServer> starts = new ArrayList<>();
            while (starts.size() <= 2 * options.rounds) {
                try (MeasuredServer started =
                        new MeasuredServer(product, options, options.javaOptions, List.of("--appendonly", "yes"))) {
                    starts.add(started);
                }
            }
            medians.put(
                    starts.remove(0),
                    Sample.median(starts, start -> start.startTime().toMillis() / 1e3));
        }
        report.figures("Start to first reply", "s", medians);
    }

    private void printSummary() {
        report.summary();
        if (options.chart != null) {
            try {
                Files.writeString(options.chart, report.chart());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void compare(Suite suite, int size) {
        selected(suite, size).forEach(scenario -> compare(scenario, only(options.products(suite))));
    }

    private void compare(Scenario scenario, List<MeasuredServer> field) {
        attempt(scenario, () -> {
            new ScenarioRunner(field, scenario, options).empty().run(report::speed);
            if (scenario.weighed()) {
                Map<MeasuredServer, Memory> weights = new LinkedHashMap<>();
                field.forEach(contender -> weights.put(contender, contender.measureMemory()));
                report.memory(scenario.keySpace(), weights);
            }
        });
    }

    private void scale() {
        List<Scenario> smaller = selected(Suite.SCALING, small());
        List<Scenario> larger = selected(Suite.SCALING, options.elements);
        for (int index = 0; index < larger.size(); index++) {
            Scenario small = smaller.get(index);
            Scenario large = larger.get(index);
            List<MeasuredServer> mortise = only(List.of(MeasuredProduct.MORTISE));
            attempt(large, () -> {
                List<Sample> before = medians(mortise, small);
                List<Sample> after = medians(mortise, large);
                for (int row = 0; row < after.size(); row++) {
                    report.scaling(
                            large.workloads().get(row),
                            small.keySpace(),
                            before.get(row),
                            large.keySpace(),
                            after.get(row));
                }
            });
        }
    }

    private List<Sample> medians(List<MeasuredServer> runWithOwnServers, Scenario scenario) {
        List<Sample> medians = new ArrayList<>();
        new ScenarioRunner(runWithOwnServers, scenario, options)
                .empty()
                .run((workload, samples) -> medians.addAll(samples.values()));
        return medians;
    }

    private int small() {
        return options.elements / 10;
    }

    private List<Scenario> selected(Suite suite, int size) {
        return suite.scenarios(size).stream()
                .map(scenario -> scenario.narrowedTo(options))
                .filter(Scenario::measuresAnything)
                .toList();
    }

    /** Returns the servers for the products, started if need be, and pauses every server. */
    private List<MeasuredServer> only(List<MeasuredProduct> products) {
        for (MeasuredProduct product : products) {
            if (contenders.stream().noneMatch(contender -> contender.product() == product)) {
                contenders.add(new MeasuredServer(product, options));
            }
        }
        contenders.forEach(MeasuredServer::pause);
        return contenders.stream()
                .filter(each -> products.contains(each.product()))
                .toList();
    }

    private void attempt(Scenario scenario, Runnable work) {
        attempt(scenario.workloads().stream().map(Workload::name).toList().toString(), work);
    }

    private void attempt(String what, Runnable work) {
        try {
            work.run();
        } catch (IllegalStateException | UncheckedIOException e) {
            PrintWriter errors = commandLine.getErr();
            errors.println(what + " could not run. " + e.getMessage());
            errors.flush();
            status = ExitCode.SOFTWARE;
        }
    }
}
