package io.mortise.metrics;

import io.mortise.api.Report;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Turns the fields of {@code INFO} into metrics, so that a plug-in's fields are metrics too.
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

    final MetricFamilies metrics = new MetricFamilies();

    private final Map<String, String> fields = new HashMap<>();

    @Override
    public boolean wants(String section) {
        return true;
    }

    @Override
    public void add(String section, String field, Object value) {
        String text = value.toString();
        fields.put(field, text);
        if (value instanceof Number || NUMBER.matcher(text).matches()) {
            metrics.put(field, text);
        }
        String row = ROW_PREFIX.matcher(field).replaceFirst("");
        PAIR.matcher(text)
                .results()
                .forEach(pair -> metrics.put(section + "_" + pair.group(1), pair.group(2), "name", row));
    }

    String text(MetricCatalog catalog) {
        StatusMetrics.addTo(metrics, fields);
        return metrics.text(catalog);
    }
}
