package io.mortise.testkit.table;

import io.mortise.client.Request;
import io.mortise.testkit.Order;
import io.mortise.testkit.RequestSyntax;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of a table: {@code [markers] request => reply}.
 *
 * @param source the line up to the arrow, as its author wrote it
 */
record Step(int line, String source, List<String> markers, Request request, Optional<Expectation> expectation) {
    private static final Pattern LINE = Pattern.compile(
            "(?<source>(?:\\[(?<markers>[^]]*)])?(?<request>(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|.)*?))(?:\\s+=>\\s*(?<reply>.+)?)?");
    private static final Pattern MARKER = Pattern.compile("unordered|pairs|blocks|closed|on \\w+|after \\d+ms");

    static Step parse(int line, String text) {
        Matcher parts = LINE.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Not a request: " + text);
        }
        List<String> markers = new ArrayList<>();
        if (parts.group("markers") != null) {
            markers.addAll(List.of(parts.group("markers").split(",\\s*")));
        }
        for (String marker : markers) {
            if (!MARKER.matcher(marker).matches()) {
                throw new IllegalArgumentException("Unknown marker '" + marker + "'; markers are " + MARKER);
            }
        }
        return new Step(
                line,
                parts.group("source"),
                markers,
                RequestSyntax.parse(parts.group("request")),
                Optional.ofNullable(parts.group("reply")).map(Expectation::new));
    }

    Order order() {
        if (markers.contains("pairs")) {
            return Order.PAIRS;
        }
        return markers.contains("unordered") ? Order.UNORDERED : Order.EXACT;
    }

    /** Returns whether the request is to block, so that a later line reads its reply. */
    boolean blocks() {
        return markers.contains("blocks");
    }

    /** Returns whether the server is to close the connection after its reply. */
    boolean closes() {
        return markers.contains("closed");
    }

    String connection() {
        return valueOf("on ").orElse("main");
    }

    Optional<Duration> delay() {
        return valueOf("after ").map(time -> Duration.ofMillis(Long.parseLong(time.replace("ms", ""))));
    }

    boolean accepts(String reply) {
        return expectation.filter(expected -> expected.matches(reply)).isPresent();
    }

    private Optional<String> valueOf(String prefix) {
        return markers.stream()
                .filter(marker -> marker.startsWith(prefix))
                .map(marker -> marker.substring(prefix.length()))
                .findFirst();
    }
}
