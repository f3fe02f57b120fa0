package io.mortise.metrics;

import io.mortise.api.Report;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The numbers of {@code INFO} in Prometheus's text format, so that a plug-in's fields are metrics too.
 *
 * <pre>
 * connected_clients:3              mortise_connected_clients 3
 * cmdstat_get:calls=7,usec=9       mortise_commandstats_calls{name="get"} 7  ...
 * db0:keys=5,expires=1             mortise_keyspace_keys{name="db0"} 5       ...
 * </pre>
 */
final class Exposition implements Report {

    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
    private static final Pattern PAIR = Pattern.compile("(?:^|,)([\\w.]+)=(" + NUMBER + ")(?=,|$)");
    private static final Pattern ROW_PREFIX = Pattern.compile("^(cmdstat|errorstat|latency_percentiles_usec)_");
    private static final Pattern NOT_IN_NAME = Pattern.compile("[^a-zA-Z0-9_]");

    /** The value for each set of labels of each metric. */
    private final Map<String, Map<String, String>> metrics = new TreeMap<>();

    @Override
    public boolean wants(String section) {
        return true;
    }

    @Override
    public void add(String section, String field, Object value) {
        String text = value.toString();
        if (value instanceof Number || NUMBER.matcher(text).matches()) {
            put(field, "", text);
        }
        String labels = "{name=\"" + escape(ROW_PREFIX.matcher(field).replaceFirst("")) + "\"}";
        PAIR.matcher(text).results().forEach(pair -> put(section + "_" + pair.group(1), labels, pair.group(2)));
    }

    String text() {
        StringBuilder text = new StringBuilder();
        metrics.forEach(
                (name, samples) -> samples.forEach((labels, value) -> text.append(name + labels + " " + value + "\n")));
        return text.toString();
    }

    private void put(String name, String labels, String value) {
        metrics.computeIfAbsent("mortise_" + NOT_IN_NAME.matcher(name).replaceAll("_"), absent -> new TreeMap<>())
                .put(labels, value);
    }

    private static String escape(String label) {
        return label.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    }
}
