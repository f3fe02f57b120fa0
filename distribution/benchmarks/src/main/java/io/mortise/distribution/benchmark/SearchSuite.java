package io.mortise.distribution.benchmark;

import io.mortise.client.Request;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** {@code FT.SEARCH} on text, tags and numbers, on Mortise alone. It then runs {@link KnnSuite}. */
final class SearchSuite {

    /** Each shop has this many documents, however many there are in all. */
    private static final int DOCUMENTS_PER_SHOP = 20;

    private final BenchmarkOptions options;
    private final MarkdownReport report;

    SearchSuite(BenchmarkOptions options, MarkdownReport report) {
        this.options = options;
        this.report = report;
    }

    void run() {
        if (options.selects("FT.SEARCH selective")) {
            try (MeasuredServer server = new MeasuredServer(MeasuredProduct.MORTISE, options)) {
                documents(server);
            }
        }
        if (options.selects("FT.SEARCH KNN")) {
            new KnnSuite(options, report).run();
        }
    }

    private void documents(MeasuredServer server) {
        int small = options.elements / 10;
        IntFunction<List<Request>> uncovered = number -> List.of(Request.of("SET", "other:" + number % 1000, "value"));
        Workload set = Workload.of("SET of a key that no index covers", "PING").inPipelinesOf(16);
        Sample unindexed = measure(server, set, 500_000, uncovered);
        server.ask(
                "FT.CREATE",
                "items",
                "PREFIX",
                1,
                "item:",
                "SCHEMA",
                "name",
                "TEXT",
                "shop",
                "TAG",
                "price",
                "NUMERIC");
        Sample indexed = measure(server, set, 500_000, uncovered);
        report.variant(set, "with an index", indexed, indexed.perCpuSecond() / unindexed.perCpuSecond());

        server.fill(small, number -> document(number, 0));
        Workload search = alone("FT.SEARCH selective");
        Sample quiet = measure(server, search, 20_000, number -> List.of(selective(number % small)));
        Workload pair = alone("HSET of an indexed field, then FT.SEARCH");
        Sample both = measure(
                server,
                pair,
                40_000,
                number -> List.of(document(number % small, number / small + 1), selective(number % small)));
        report.variant(pair, "the pair's cost, in queries", both, 2 * quiet.perCpuSecond() / both.perCpuSecond());

        server.fill(options.elements - small, number -> document(small + number, 0));
        Sample large = measure(server, search, 20_000, number -> List.of(selective(number % options.elements)));
        report.scaling(search, small, quiet, options.elements, large);
    }

    /** The median of the rounds, after as many again to warm up. */
    private Sample measure(
            MeasuredServer server, Workload workload, int requestsPerSecond, IntFunction<List<Request>> requests) {
        RequestTape tape = new RequestTape(
                (random, keySpace) -> requests.apply(random.nextInt(1 << 30)).stream()
                        .map(Request::encode)
                        .toList(),
                1);
        List<Sample> samples = IntStream.range(0, 2 * options.rounds)
                .mapToObj(
                        round -> server.measure(workload, tape, null, Math.round(requestsPerSecond * options.seconds)))
                .toList();
        server.resume();
        return Sample.median(samples.subList(options.rounds, samples.size()));
    }

    private static Workload alone(String name) {
        return Workload.of(name, "PING").inPipelinesOf(1);
    }

    private static Request document(int number, int variant) {
        return Request.of(
                "HSET",
                "item:" + number,
                "name",
                "plain product model" + Math.floorMod(number + variant, 997),
                "shop",
                number / DOCUMENTS_PER_SHOP,
                "price",
                Math.floorMod(number * 31 + variant, 10_000));
    }

    /** One rare part, with a word that every document has and a range that holds half of them. */
    private static Request selective(int number) {
        return Request.of("FT.SEARCH", "items", "product @shop:{" + number / DOCUMENTS_PER_SHOP + "} @price:[0 5000]");
    }
}
