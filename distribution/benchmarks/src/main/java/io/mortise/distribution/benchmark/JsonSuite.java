package io.mortise.distribution.benchmark;

import io.mortise.client.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Reads and increments one random number in a JSON document of 1 KB, and in one of 1 MB. Each server is measured alone,
 * because one that rewrites the whole document is too slow to be sent as many requests as the others.
 */
final class JsonSuite {

    private static final int SMALL = 1_000;
    private static final int LARGE = 1_000_000;

    /** Few, so that the slowest server answers all their pipelines within a second or so. */
    private static final int CONNECTIONS = 4;

    private static final List<Shape> SHAPES = List.of(
            new Shape("wide object", "$.n" + Traffic.ANY, '{', '}', item -> "\"n" + Traffic.digits(item) + "\":1000"),
            new Shape(
                    "array of records",
                    "$[" + Traffic.NUMBER + "].stats.visits",
                    '[',
                    ']',
                    item -> "{\"name\":\"user " + Traffic.digits(item)
                            + "\",\"tags\":[\"new\",\"mobile\"],\"stats\":{\"score\":4.5,\"visits\":1000}}"));

    private final BenchmarkOptions options;
    private final MarkdownReport report;

    JsonSuite(BenchmarkOptions options, MarkdownReport report) {
        this.options = options;
        this.report = report;
    }

    void run() {
        for (MeasuredProduct product : options.products(Suite.JSON)) {
            try (MeasuredServer server = new MeasuredServer(product, options)) {
                report.heading(server.title());
                for (Shape shape : SHAPES) {
                    measure(server, shape, "JSON.GET", "");
                    measure(server, shape, "JSON.NUMINCRBY", " 1");
                }
            }
        }
    }

    private void measure(MeasuredServer server, Shape shape, String command, String operand) {
        Workload workload = Workload.of(command + ", " + shape.name, command + " document " + shape.path + operand)
                .onConnections(CONNECTIONS);
        if (options.selects(workload.name())) {
            report.scaling(
                    workload,
                    SMALL,
                    sample(server, shape, SMALL, workload),
                    LARGE,
                    sample(server, shape, LARGE, workload));
        }
    }

    private Sample sample(MeasuredServer server, Shape shape, int bytes, Workload workload) {
        int items = bytes / (shape.item.apply(0).length() + 1);
        String document = IntStream.range(0, items)
                .mapToObj(shape.item)
                .collect(Collectors.joining(",", "" + shape.opening, "" + shape.closing));
        Scenario scenario = new Scenario(
                items, item -> Request.of("JSON.SET", "document", "$", document), 1, 0, false, List.of(workload));
        List<Sample> samples = new ArrayList<>();
        new ScenarioRunner(List.of(server), scenario, options)
                .run((measured, medians) -> samples.addAll(medians.values()));
        return samples.get(0);
    }

    /** A document of equal items, and the path to a number in a random one. */
    private record Shape(String name, String path, char opening, char closing, IntFunction<String> item) {}
}
