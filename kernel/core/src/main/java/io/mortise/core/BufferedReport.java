package io.mortise.core;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Report;
import java.util.ArrayList;
import java.util.List;

/** Holds one extension's {@code INFO} fields back until it has added them all without failing. */
final class BufferedReport implements Report {

    private final Report target;
    private final List<Field> fields = new ArrayList<>();

    BufferedReport(Report target) {
        this.target = target;
    }

    @Override
    public boolean wants(String section) {
        return target.wants(section);
    }

    @Override
    public void add(String section, String field, Object value) {
        if (wants(section)) {
            // The JDK's numbers stay numbers, for whoever formats them. Any other toString() may be the bundle's code.
            boolean isJdkNumber = value instanceof Number && value.getClass().getClassLoader() == null;
            Object shown = isJdkNumber ? value : value.toString();
            fields.add(new Field(requireNonNull(section), requireNonNull(field), requireNonNull(shown)));
        }
    }

    void flush() {
        fields.forEach(field -> target.add(field.section(), field.name(), field.value()));
    }

    private record Field(String section, String name, Object value) {}
}
