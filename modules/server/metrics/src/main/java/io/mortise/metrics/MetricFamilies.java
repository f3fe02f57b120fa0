package io.mortise.metrics;

import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Collects samples, and writes them in Prometheus's text format. */
final class MetricFamilies {

    private static final Pattern NOT_IN_NAME = Pattern.compile("[^a-zA-Z0-9_]");

    /** The value for each set of labels of each metric. */
    private final Map<String, Map<String, Object>> metrics = new TreeMap<>();

    /** Adds a sample. The labels' names and values alternate. */
    void put(String name, Object value, String... labels) {
        StringJoiner written = new StringJoiner(",", "{", "}").setEmptyValue("");
        for (int index = 0; index < labels.length; index += 2) {
            written.add(labels[index] + "=\"" + escape(labels[index + 1]) + "\"");
        }
        metrics.computeIfAbsent(NOT_IN_NAME.matcher(name).replaceAll("_"), absent -> new TreeMap<>())
                .put(written.toString(), value);
    }

    /** Adds a sample of 1 or 0. */
    void putFlag(String name, boolean isSet, String... labels) {
        put(name, isSet ? 1 : 0, labels);
    }

    String text(MetricCatalog catalog) {
        StringBuilder text = new StringBuilder();
        metrics.forEach((name, samples) -> {
            MetricCatalog.Description description = catalog.describe(name);
            String metric = "mortise_" + name;
            text.append("# HELP " + metric + " " + description.help() + "\n");
            text.append("# TYPE " + metric + " " + description.type() + "\n");
            samples.forEach((labels, value) -> text.append(metric + labels + " " + value + "\n"));
        });
        return text.toString();
    }

    private static String escape(String label) {
        return label.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    }
}
