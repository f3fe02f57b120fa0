package io.mortise.distribution.benchmark;

import static io.mortise.distribution.benchmark.Items.VALUE;
import static io.mortise.distribution.benchmark.Scenario.filled;

import io.mortise.client.Request;
import java.util.Collections;
import java.util.List;

/** The array commands, on one long array of text, one of numbers, and many small ring buffers. */
final class ArrayScenarios {

    private static final int RANGE = 100;
    private static final int RING_SIZE = 20;
    private static final int ARRAY_ELEMENTS_PER_RING = 10;

    private ArrayScenarios() {}

    static List<Scenario> all(int size) {
        return List.of(
                filled(
                        size,
                        item -> Request.of("ARSET", "array", item, text(item)),
                        Workload.of("ARGET array <number>"),
                        Workload.of("ARSET array <number> " + text(0)),
                        Workload.of("ARMGET of 10", "ARMGET array" + " <number>".repeat(10)),
                        Workload.of("ARMSET of 10", "ARMSET array" + (" <number> " + text(1)).repeat(10)),
                        Workload.of("ARDEL, ARSET", Traffic.of("ARDEL array <any>; ARSET array <same> " + text(2))),
                        Workload.of("ARLEN array"),
                        range("ARGETRANGE", "ARGETRANGE", "array"),
                        range("ARSCAN", "ARSCAN", "array"),
                        range("ARGREP MATCH", "ARGREP", "array", "MATCH", "status=503"),
                        range("ARGREP RE", "ARGREP", "array", "RE", "status=5[0-9]+$")),
                filled(
                        size,
                        item -> Request.of("ARSET", "numbers", item, item % 1000 + "." + item % 97),
                        range("AROP SUM", "AROP", "numbers", "SUM"),
                        range("AROP MAX", "AROP", "numbers", "MAX")),
                filled(
                        Math.max(1, size / ARRAY_ELEMENTS_PER_RING),
                        item -> Request.of(
                                "ARRING",
                                "ring:" + Traffic.digits(item),
                                RING_SIZE,
                                Collections.nCopies(RING_SIZE, VALUE)),
                        Workload.of("ARRING ring:<any> " + RING_SIZE + " " + VALUE),
                        Workload.of("ARLASTITEMS of 10", "ARLASTITEMS ring:<any> 10")),
                Scenario.empty(size, Workload.of("ARINSERT log " + text(0))));
    }

    private static String text(int item) {
        return "GET/item/" + Traffic.digits(item) + ",status=" + (item % 50 == 7 ? 503 : 200);
    }

    private static Workload range(String title, String command, String key, String... options) {
        return Workload.of(title + " of " + RANGE, Traffic.of((random, size) -> {
            int start = random.nextInt(size);
            return Request.of(command, key, start, start + RANGE - 1, List.of(options));
        }));
    }
}
