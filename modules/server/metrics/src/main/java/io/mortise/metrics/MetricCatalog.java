package io.mortise.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Collectors;

/** The type and the help of each metric of the shipped bundles, from the resource {@code metrics.txt}. */
final class MetricCatalog {

    private static final Description UNKNOWN = new Description("untyped", "A plug-in's field of INFO.");

    private final Map<String, Description> descriptions;

    MetricCatalog() {
        try (InputStream file = requireNonNull(MetricCatalog.class.getResourceAsStream("metrics.txt"))) {
            descriptions = new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> line.split(" +", 3))
                    .collect(Collectors.toUnmodifiableMap(
                            columns -> columns[0], columns -> new Description(columns[1], columns[2])));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The name is without the prefix {@code mortise_}. In the file, {@code *} stands for a number at a name's end. */
    Description describe(String name) {
        Description exact = descriptions.get(name);
        return exact != null ? exact : descriptions.getOrDefault(name.replaceFirst("\\d[\\d_]*$", "*"), UNKNOWN);
    }

    record Description(String type, String help) {}
}
