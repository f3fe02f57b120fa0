package io.mortise.distribution.benchmark;

import io.mortise.client.ByteString;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * KNN with {@code FT.SEARCH} at its default settings, beside Redis's {@code VSIM} with the same {@code EF}. The peers are built
 * without a search module. The true neighbours come from a {@code FLAT} field.
 */
final class KnnSuite {

    private static final String NAME = "items";
    private static final int NEIGHBOURS = 10;
    private static final int DEFAULT_EF = 200;
    private static final int REDIS_DEFAULT_EF = 100;
    private static final int RECALL_QUERIES = 200;
    private static final int TIMED_QUERIES = 2000;

    /** Searches with a small {@code EF} are quick, and have the JVM compile the code around the graph. */
    private static final int WARM_UP_QUERIES = 20_000;

    /** About how many searches a server answers in a second. */
    private static final int QUERIES_PER_SECOND = 1000;

    private final BenchmarkOptions options;
    private final MarkdownReport report;
    private final Embeddings embeddings = new Embeddings();
    private final List<ByteString> queries = IntStream.range(0, TIMED_QUERIES)
            .mapToObj(number -> embeddings.vector(-1 - number))
            .toList();

    KnnSuite(BenchmarkOptions options, MarkdownReport report) {
        this.options = options;
        this.report = report;
    }

    void run() {
        List<MeasuredServer> servers = new ArrayList<>();
        try {
            MeasuredServer mortise = new MeasuredServer(MeasuredProduct.MORTISE, options);
            servers.add(mortise);
            if (options.products(Suite.SEARCH).contains(MeasuredProduct.REDIS)) {
                servers.add(new MeasuredServer(MeasuredProduct.REDIS, options));
            }
            servers.forEach(this::fill);
            mortise.fill(
                    WARM_UP_QUERIES,
                    number -> search(100, "graph $q EF_RUNTIME 10", queries.get(number % TIMED_QUERIES)));
            for (int percent : List.of(100, 50, 1)) {
                compare(servers, percent, DEFAULT_EF);
            }
            compare(servers, 100, REDIS_DEFAULT_EF);
        } finally {
            servers.forEach(MeasuredServer::close);
        }
    }

    /** Each item has a share from 0 to 99, by which a filter passes a percentage of them. */
    private void fill(MeasuredServer server) {
        long start = System.nanoTime();
        if (server.product().isMortise()) {
            List<Object> shape =
                    List.of(6, "TYPE", "FLOAT32", "DIM", Embeddings.DIMENSIONS, "DISTANCE_METRIC", "COSINE");
            server.ask(
                    List.of("FT.CREATE", NAME, "SCHEMA", "share", "NUMERIC"),
                    List.of("v", "AS", "graph", "VECTOR", "HNSW", shape),
                    List.of("v", "AS", "flat", "VECTOR", "FLAT", shape));
            server.fill(
                    options.vectors,
                    item -> Request.of("HSET", item, "share", item % 100, "v", embeddings.vector(item)));
        } else {
            server.fill(
                    options.vectors,
                    item -> Request.of(
                            "VADD",
                            NAME,
                            "FP32",
                            embeddings.vector(item),
                            item,
                            "SETATTR",
                            "{\"share\":" + item % 100 + "}"));
        }
        report.step(server.title() + ": adding the vectors", Duration.ofNanos(System.nanoTime() - start));
    }

    private void compare(List<MeasuredServer> servers, int percent, int ef) {
        String work = "FT.SEARCH KNN, EF " + ef + (percent == 100 ? "" : ", a filter that passes " + percent + "%");
        String graph = ef == DEFAULT_EF ? "graph $q" : "graph $q EF_RUNTIME " + ef;
        servers.forEach(MeasuredServer::resume);
        List<List<ByteString>> truth = neighbours(servers.get(0), query -> search(percent, "flat $q", query));
        Map<MeasuredServer, RequestTape> tapes = new LinkedHashMap<>();
        for (MeasuredServer server : servers) {
            Function<ByteString, Request> request =
                    query -> server.product().isMortise() ? search(percent, graph, query) : similar(percent, ef, query);
            List<List<ByteString>> found = neighbours(server, request);
            long right = IntStream.range(0, RECALL_QUERIES)
                    .mapToLong(query -> found.get(query).stream()
                            .filter(truth.get(query)::contains)
                            .count())
                    .sum();
            report.recall(work, server, ef, (double) right / (RECALL_QUERIES * NEIGHBOURS));
            List<byte[]> encoded =
                    queries.stream().map(request).map(Request::encode).toList();
            tapes.put(server, new RequestTape((random, keySpace) -> encoded, TIMED_QUERIES));
        }
        servers.forEach(MeasuredServer::pause);
        Workload workload = Workload.of(work, "PING").inPipelinesOf(1);
        Map<MeasuredServer, List<Sample>> rounds = new LinkedHashMap<>();
        for (int round = 0; round <= options.rounds; round++) {
            tapes.forEach((server, tape) -> rounds.computeIfAbsent(server, any -> new ArrayList<>())
                    .add(server.measure(workload, tape, null, Math.round(QUERIES_PER_SECOND * options.seconds))));
        }
        Map<MeasuredServer, Sample> medians = new LinkedHashMap<>();
        // The first round only warms up.
        rounds.forEach((server, samples) -> medians.put(server, Sample.median(samples.subList(1, samples.size()))));
        report.speed(workload, medians);
    }

    /** {@code FT.SEARCH} has its total before the names. */
    private List<List<ByteString>> neighbours(MeasuredServer server, Function<ByteString, Request> request) {
        try (RespClient client = server.server().connect()) {
            return queries.stream()
                    .limit(RECALL_QUERIES)
                    .map(query -> client.require(request.apply(query).arguments()).leaves().stream()
                            .skip(server.product().isMortise() ? 1 : 0)
                            .toList())
                    .toList();
        }
    }

    private static Request search(int percent, String fieldAndOptions, ByteString query) {
        String filter = percent == 100 ? "*" : "@share:[0 (" + percent + "]";
        return Request.of(
                List.of("FT.SEARCH", NAME, filter + "=>[KNN " + NEIGHBOURS + " @" + fieldAndOptions + "]"),
                List.of("NOCONTENT", "PARAMS", 2, "q", query, "DIALECT", 2));
    }

    private static Request similar(int percent, int ef, ByteString query) {
        List<String> filter = percent == 100 ? List.of() : List.of("FILTER", ".share < " + percent);
        return Request.of("VSIM", NAME, "FP32", query, "EF", ef, filter, "NOTHREAD");
    }
}
