package io.mortise.distribution.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmark's command line. */
final class BenchmarkOptions {
    @Option(
            names = "--suite",
            split = ",",
            defaultValue = "core,commands,mixes,persistence,bulk,start,engines",
            description = "Any of ${COMPLETION-CANDIDATES}, in either case.")
    List<Suite> suites = new ArrayList<>();

    @Option(
            names = "--workloads",
            paramLabel = "<regex>",
            description = "Runs the workloads whose names hold this, such as 'GET|memory' or '^SET.* 16'.")
    Pattern workloads = Pattern.compile(".*");

    @Option(
            names = "--servers",
            split = ",",
            description =
                    "Any of mortise, chronicle, mapdb, rocksdb, redis, valkey and kvrocks. Each suite has its default.")
    List<MeasuredProduct> products = new ArrayList<>();

    @Option(names = "--rounds", description = "Measurements of each server for each workload.")
    int rounds = 3;

    @Option(names = "--warm-up-rounds", description = "The most rounds to wait for a JVM to stop compiling.")
    int warmUpRounds = 30;

    @Option(names = "--seconds", description = "Server CPU time to aim for in each measurement.")
    double seconds = 1;

    @Option(names = "--keys", description = "The key space of the core, commands, mixes and engines suites.")
    int keys = 2_000_000;

    @Option(names = "--saved-keys", description = "The keys that the persistence and replication suites copy.")
    int savedKeys = 5_000_000;

    @Option(names = "--bulk-keys", description = "The strings of the bulk suite; its other data is sized to match.")
    int bulkKeys = 10_000_000;

    @Option(names = "--chart", description = "A file to draw the ratios of request rates into, as SVG.")
    @Nullable
    Path chart;

    @Option(names = "--elements", description = "The size of a large collection; a small one has a tenth.")
    int elements = 1_000_000;

    @Option(names = "--capacity", description = "The keys of the capacity suite; a collection has a quarter as many.")
    int capacity = 20_000_000;

    @Option(names = "--vectors", description = "The number of vectors in the vectors and search suites.")
    int vectors = 100_000;

    @Option(names = "--vector-folder", description = "A folder in which the vectors suite keeps its sets between runs.")
    @Nullable
    Path vectorFolder;

    @Option(names = "--disk-keys", description = "The records of the disk suite.")
    int diskKeys = 4_000_000;

    @Option(names = "--server-cpus", description = "The cores for the servers, as taskset takes them.")
    String serverCpus = "0";

    @Option(names = "--client-cpus", description = "The cores for the client.")
    String clientCpus = "1";

    @Option(names = "--mortise-home", required = true, description = "The unzipped distribution; the script gives it.")
    Path mortiseHome = Path.of("");

    @Option(
            names = "--peers",
            defaultValue = "${env:MORTISE_PEERS}",
            description =
                    "The folder with redis-8.8.0/bin, valkey-9.1.0/bin and kvrocks-2.14.0/bin, from MORTISE_PEERS.")
    @Nullable
    Path peers;

    @Option(names = "--redis-bin", description = "The folder with redis-server, if elsewhere.")
    @Nullable
    Path redisBin;

    @Option(names = "--valkey-bin", description = "The folder with valkey-server, if elsewhere.")
    @Nullable
    Path valkeyBin;

    @Option(names = "--java-opts", defaultValue = "${env:JAVA_OPTS:-}", description = "JVM flags for Mortise.")
    String javaOptions = "";

    @Option(names = "--help", usageHelp = true, description = "Prints this.")
    boolean help;

    @Parameters(paramLabel = "<argument>", description = "After --, further arguments for Mortise.")
    List<String> mortiseArguments = new ArrayList<>();

    List<MeasuredProduct> products(Suite suite) {
        return products.isEmpty() ? suite.products() : products;
    }

    boolean selects(String workload) {
        return workloads.matcher(workload).find();
    }

    String redisProgram(String name) {
        return program(redisBin, "redis-8.8.0", name);
    }

    String valkeyProgram(String name) {
        return program(valkeyBin, "valkey-9.1.0", name);
    }

    String kvrocksProgram() {
        return program(null, "kvrocks-2.14.0", "kvrocks");
    }

    private String program(@Nullable Path given, String peer, String name) {
        if (given != null) {
            return given.resolve(name).toAbsolutePath().toString();
        }
        if (peers == null) {
            throw new IllegalStateException("Cannot find " + name + ": set MORTISE_PEERS, or see --help");
        }
        return peers.resolve(peer).resolve("bin").resolve(name).toAbsolutePath().toString();
    }
}
