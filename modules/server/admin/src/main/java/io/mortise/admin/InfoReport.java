package io.mortise.admin;

import io.mortise.api.Report;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * Collects the sections that one {@code INFO} asks for, and prints them: Redis's in Redis's order, then the bundles' own,
 * then the keyspace. A field that is added twice keeps its last value.
 */
final class InfoReport implements Report {

    private static final List<String> ORDER = List.of(
            "server clients memory persistence stats replication cpu commandstats errorstats latencystats cluster"
                    .split(" "));
    private static final String KEYSPACE = "keyspace";
    private static final Set<String> SHOWN_EMPTY = Set.of("commandstats", "errorstats", "latencystats");
    private static final Set<String> NOT_BY_DEFAULT = Set.of("commandstats", "latencystats");

    /** The sizes that are followed by a {@code _human} field. */
    private static final Set<String> SIZES = Set.of(
            "used_memory",
            "used_memory_rss",
            "used_memory_peak",
            "used_memory_lua",
            "used_memory_vm_total",
            "total_system_memory",
            "maxmemory",
            "jvm_heap_max");

    private static final Pattern LINE_BREAKING = Pattern.compile("[\\p{Cntrl}\\v]");
    private static final String UNITS = "BKMGTPE";

    private final Set<String> requested = new HashSet<>();
    private final Map<String, Map<String, Object>> sections = new LinkedHashMap<>();
    private Set<String> omitted = Set.of();

    /** Takes the names of sections, {@code default}, {@code all} or {@code everything}; none means the default. */
    InfoReport(List<String> names) {
        names.forEach(name -> requested.add(name.toLowerCase(Locale.ROOT)));
        ORDER.forEach(section -> sections.put(section, new LinkedHashMap<>()));
    }

    /** Leaves out the sections that say nothing about a server without data. */
    void omitDataSections() {
        omitted = Set.of("persistence", "replication", "cluster", KEYSPACE);
    }

    @Override
    public boolean wants(String section) {
        if (omitted.contains(section)) {
            return false;
        }
        if (requested.contains(section) || requested.contains("all") || requested.contains("everything")) {
            return true;
        }
        return (requested.isEmpty() || requested.contains("default")) && !NOT_BY_DEFAULT.contains(section);
    }

    @Override
    public void add(String section, String field, Object value) {
        if (wants(section)) {
            Map<String, Object> fields = sections.computeIfAbsent(section, absent -> new LinkedHashMap<>());
            fields.put(field, value);
            if (SIZES.contains(field) && value instanceof Number bytes) {
                fields.put(field + "_human", humanSize(bytes.longValue()));
            }
        }
    }

    /** The value of a field that has been added as a number, or else 0. */
    long number(String section, String field) {
        return sections.getOrDefault(section, Map.of()).get(field) instanceof Number value ? value.longValue() : 0;
    }

    String text() {
        StringJoiner text = new StringJoiner("\r\n");
        sections.forEach((section, fields) -> {
            boolean shown = !fields.isEmpty() || (SHOWN_EMPTY.contains(section) && wants(section));
            if (shown && !section.equals(KEYSPACE)) {
                text.add(print(section, fields));
            }
        });
        if (wants(KEYSPACE)) {
            text.add(print(KEYSPACE, sections.getOrDefault(KEYSPACE, Map.of())));
        }
        return text.toString();
    }

    private static String print(String section, Map<String, Object> fields) {
        StringBuilder text = new StringBuilder(line("# " + title(section)));
        fields.forEach((field, value) -> text.append(line(field.replace(':', '_') + ":" + value)));
        return text.toString();
    }

    private static String title(String section) {
        int capitals = section.equals("cpu") ? section.length() : Math.min(1, section.length());
        return section.substring(0, capitals).toUpperCase(Locale.ROOT) + section.substring(capitals);
    }

    private static String line(String text) {
        return LINE_BREAKING.matcher(text).replaceAll(" ") + "\r\n";
    }

    private static String humanSize(long bytes) {
        if (bytes < 1024) {
            return bytes + "B";
        }
        int unit = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.2f%c", bytes / Math.pow(1024, unit), UNITS.charAt(unit));
    }
}
