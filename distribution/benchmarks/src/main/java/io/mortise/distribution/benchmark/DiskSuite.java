package io.mortise.distribution.benchmark;

import io.mortise.client.Request;
import io.mortise.testkit.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Compares the engines with Kvrocks, all with their default settings, so that every write is logged. Each server is
 * loaded with JSON records in random order, killed and restarted. Then the servers take turns at the same requests.
 */
final class DiskSuite {

    /** The keys that the cached workloads use. */
    private static final int HOT_KEYS = 100_000;

    /** This many records are written again just before the kill. That is nearly a {@code checkpoint-size}. */
    private static final int LAST_WRITES = 36_000;

    /** So few that they seldom share a block. Kvrocks's own cache would otherwise soon hold most of the data. */
    private static final int UNCACHED_READS = 5_000;

    /** These have the JVM compile the code. They leave a sixth of the default load in the cache of "rocksdb". */
    private static final int WARM_UP_READS = 300_000;

    private static final Duration SETTLING = Duration.ofSeconds(5);

    /** Multiplying by this prime scrambles the order of the keys. */
    private static final long SCRAMBLE = 2_147_483_629L;

    private static final List<String> CITIES = List.of("Lisbon", "Osaka", "Nairobi", "Calgary", "Lyon", "Cusco");

    private final BenchmarkOptions options;
    private final MarkdownReport report;
    private final Map<MeasuredServer, Path> servers = new LinkedHashMap<>();
    private final Map<MeasuredServer, Sample> loads = new LinkedHashMap<>();
    private final Map<MeasuredServer, Double> megabytes = new LinkedHashMap<>();
    private final Map<MeasuredServer, Double> restarts = new LinkedHashMap<>();

    DiskSuite(BenchmarkOptions options, MarkdownReport report) {
        this.options = options;
        this.report = report;
    }

    void run() {
        try {
            Path root = Files.createTempDirectory("mortise-disk-");
            try {
                for (MeasuredProduct product : options.products(Suite.DISK)) {
                    loadAndRestart(product, Files.createDirectory(root.resolve(product.lowerCase())));
                }
                report.speed("New keys", loads, Sample::perSecond);
                report.figures("On disk, logs included", "MB", megabytes);
                report.figures("From a kill to the first read", "s", restarts);
                compareCached();
                compareUncached();
            } finally {
                servers.keySet().forEach(MeasuredServer::close);
                ExternalProgram.run(List.of("rm", "-rf", root.toString()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void loadAndRestart(MeasuredProduct product, Path folder) {
        int keys = options.diskKeys;
        Sample load;
        double size;
        try (MeasuredServer first = start(product, folder)) {
            load = first.timeFill(keys, item -> record((int) (item * SCRAMBLE % keys)));
            Await.elapsed(SETTLING);
            first.pause();
            size = Long.parseLong(ExternalProgram.run(List.of("du", "-sk", folder.toString()))
                            .split("\\s", 2)[0])
                    * 1024
                    / 1e6;
            first.resume();
            first.fill(Math.min(keys, LAST_WRITES), DiskSuite::record);
        }
        MeasuredServer second = start(product, folder);
        servers.put(second, folder);
        if (!second.ask("GET", key(keys - 1)).text().equals(json(keys - 1))) {
            throw new IllegalStateException(
                    second.title() + " has lost data:\n" + second.server().log());
        }
        second.pause();
        loads.put(second, load);
        megabytes.put(second, size);
        restarts.put(second, second.startTime().toMillis() / 1e3);
    }

    private MeasuredServer start(MeasuredProduct product, Path folder) {
        List<String> arguments = new ArrayList<>(List.of("--dir", folder.toString()));
        if (product.isMortise()) {
            arguments.addAll(List.of("--appendonly", "yes", "--save", "3600 1 300 100 60 10000"));
        }
        return new MeasuredServer(product, options, options.javaOptions, arguments);
    }

    private void compareCached() {
        Workload get = Workload.of("Cached GET", "GET key:<any>");
        Workload hset = Workload.of("HSET", "HSET hash:<any> visits <number>");
        Scenario scenario = Scenario.filled(
                        Math.min(HOT_KEYS, options.diskKeys), DiskSuite::record, get, get.inPipelinesOf(1), hset)
                .narrowedTo(options);
        new ScenarioRunner(List.copyOf(servers.keySet()), scenario, options).run(report::speed);
    }

    /** The operating system is told to drop the files from its cache, which it cannot do for mapped ones. */
    private void compareUncached() {
        Workload get = Workload.of("Uncached GET", "GET key:<any>").inPipelinesOf(1);
        if (!options.selects(get.name())) {
            return;
        }
        RequestTape tape = new RequestTape(get.traffic(), options.diskKeys);
        Map<MeasuredServer, Sample> samples = new LinkedHashMap<>();
        servers.keySet().forEach(MeasuredServer::pause);
        servers.forEach((server, folder) -> {
            if (server.product().isMortise()) {
                server.measure(get, tape, null, WARM_UP_READS);
            }
            List<Sample> rounds = new ArrayList<>();
            for (int round = 0; round < options.rounds; round++) {
                ExternalProgram.run(List.of("sync", "-f", folder.toString()));
                ExternalProgram.run(List.of(
                        "find",
                        folder.toString(),
                        "-type",
                        "f",
                        "-exec",
                        "dd",
                        "if={}",
                        "iflag=nocache",
                        "count=0",
                        "status=none",
                        ";"));
                rounds.add(server.measure(get, tape, null, UNCACHED_READS));
            }
            samples.put(server, Sample.median(rounds));
        });
        report.speed(get.name(), samples, Sample::perSecond);
    }

    private static Request record(int number) {
        return Request.of("SET", key(number), json(number));
    }

    private static String key(int number) {
        return "key:" + Traffic.digits(number);
    }

    /** About 145 bytes, of which a third is random. */
    private static String json(int number) {
        RandomGenerator random = new SplittableRandom(number);
        String name = Long.toString(random.nextLong(1L << 40), Character.MAX_RADIX);
        return "{\"id\":" + number + ",\"name\":\"" + name + "\",\"email\":\"" + name + "@example.com\",\"city\":\""
                + CITIES.get(random.nextInt(CITIES.size())) + "\",\"balance\":" + random.nextInt(1_000_000)
                + ",\"created\":" + random.nextLong(1_600_000_000_000L, 1_800_000_000_000L) + ",\"active\":"
                + random.nextBoolean() + ",\"plan\":\"free\"}";
    }
}
