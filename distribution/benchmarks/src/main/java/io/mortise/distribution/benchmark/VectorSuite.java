package io.mortise.distribution.benchmark;

import io.mortise.client.ByteString;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * {@code VSIM} at equal recall. Each server builds its own graph with its default settings. Redis searches with its default
 * {@code EF}, and Mortise with the smallest that finds as many of the ten nearest elements. {@code NOTHREAD} spares Redis a
 * new thread for each search, which on one core is only a cost.
 */
final class VectorSuite {

    private static final String KEY = "vectors";
    private static final int DEFAULT_EF = 100;
    private static final int EF_STEP = 5;
    private static final int MAX_EF = 1000;
    private static final int RECALL_QUERIES = 300;
    private static final int TIMED_QUERIES = 5000;

    /** About how many searches a server answers in a second. */
    private static final int QUERIES_PER_SECOND = 3000;

    private final BenchmarkOptions options;
    private final MarkdownReport report;
    private final Embeddings embeddings = new Embeddings();

    VectorSuite(BenchmarkOptions options, MarkdownReport report) {
        this.options = options;
        this.report = report;
    }

    void run() {
        for (String quantization : List.of("Q8", "NOQUANT")) {
            List<MeasuredServer> servers = new ArrayList<>();
            try {
                if (options.selects("VSIM " + quantization)) {
                    options.products(Suite.VECTORS).forEach(product -> servers.add(start(product, quantization)));
                    servers.forEach(server -> fill(server, quantization));
                    compare(servers, "VSIM " + quantization);
                }
            } finally {
                servers.forEach(MeasuredServer::close);
            }
        }
    }

    private MeasuredServer start(MeasuredProduct product, String quantization) {
        Path folder = options.vectorFolder;
        String file = product.lowerCase() + "-" + quantization + "-" + options.vectors + ".rdb";
        List<String> flags = folder == null
                ? List.of()
                : List.of("--dir", folder.toAbsolutePath().toString(), "--dbfilename", file);
        return new MeasuredServer(product, options, options.javaOptions, flags);
    }

    private void fill(MeasuredServer server, String quantization) {
        Await.until(
                "the set is loaded",
                Duration.ofMinutes(5),
                () -> server.server().info("persistence", "loading").equals("0"));
        if (server.ask("VCARD", KEY).integer() == 0) {
            long start = System.nanoTime();
            server.fill(
                    options.vectors,
                    item -> Request.of("VADD", KEY, "FP32", embeddings.vector(item), item, quantization));
            report.step(server.title() + ": VADD " + quantization, Duration.ofNanos(System.nanoTime() - start));
            if (options.vectorFolder != null) {
                server.ask("SAVE");
            }
        }
    }

    private void compare(List<MeasuredServer> servers, String work) {
        // Both servers store the same bytes for a vector, so the true neighbours are the same too.
        List<List<ByteString>> truth = search(servers.get(0), "TRUTH");
        double wanted = servers.stream()
                .filter(server -> !server.product().isMortise())
                .mapToDouble(peer -> recall(peer, DEFAULT_EF, truth))
                .max()
                .orElseGet(() -> recall(servers.get(0), DEFAULT_EF, truth));
        Map<MeasuredServer, RequestTape> tapes = new LinkedHashMap<>();
        for (MeasuredServer server : servers) {
            int ef = server.product().isMortise() ? smallestEf(server, wanted, truth) : DEFAULT_EF;
            report.recall(work, server, ef, recall(server, ef, truth));
            tapes.put(server, tape(ef));
        }
        servers.forEach(MeasuredServer::pause);
        Workload workload = Workload.of(work, "PING").inPipelinesOf(1);
        long requests = Math.round(QUERIES_PER_SECOND * options.seconds);
        Map<MeasuredServer, List<Sample>> rounds = new LinkedHashMap<>();
        for (int round = -1; round < options.rounds; round++) {
            boolean isWarmUp = round < 0;
            tapes.forEach((server, tape) -> {
                Sample sample = server.measure(
                        workload, tape, null, isWarmUp && server.product().isMortise() ? 3 * requests : requests);
                if (!isWarmUp) {
                    rounds.computeIfAbsent(server, any -> new ArrayList<>()).add(sample);
                }
            });
        }
        Map<MeasuredServer, Sample> medians = new LinkedHashMap<>();
        rounds.forEach((server, samples) -> medians.put(server, Sample.median(samples)));
        report.speed(workload, medians);
    }

    private int smallestEf(MeasuredServer server, double wanted, List<List<ByteString>> truth) {
        int low = 1;
        int high = MAX_EF / EF_STEP;
        while (low < high) {
            int middle = Math.min((low + high) / 2, Math.max(2 * low, DEFAULT_EF / EF_STEP));
            if (recall(server, middle * EF_STEP, truth) >= wanted) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low * EF_STEP;
    }

    private double recall(MeasuredServer server, int ef, List<List<ByteString>> truth) {
        List<List<ByteString>> found = search(server, "EF", ef);
        return IntStream.range(0, RECALL_QUERIES)
                .mapToDouble(query -> found.get(query).stream()
                                .filter(truth.get(query)::contains)
                                .count()
                        / (double) truth.get(query).size())
                .average()
                .orElseThrow();
    }

    private List<List<ByteString>> search(MeasuredServer server, Object... how) {
        try (RespClient client = server.server().connect()) {
            return IntStream.range(0, RECALL_QUERIES)
                    .mapToObj(query -> client.require("VSIM", KEY, "FP32", query(query), List.of(how), "NOTHREAD")
                            .leaves())
                    .toList();
        }
    }

    private RequestTape tape(int ef) {
        List<byte[]> requests = IntStream.range(0, TIMED_QUERIES)
                .mapToObj(query -> Request.of("VSIM", KEY, "FP32", query(query), "EF", ef, "NOTHREAD")
                        .encode())
                .toList();
        return new RequestTape((random, keySpace) -> requests, TIMED_QUERIES);
    }

    /** No query is in the set. */
    private ByteString query(int number) {
        return embeddings.vector(-1 - number);
    }
}
