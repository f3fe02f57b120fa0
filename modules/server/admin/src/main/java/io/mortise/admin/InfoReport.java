package io.mortise.admin;

import io.mortise.api.Report;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Collects the sections that one {@code INFO} asks for, and prints them: Redis's in Redis's order, then the bundles' own,
 * then the keyspace. A field that is added twice keeps its last value.
 */
final class InfoReport implements Report {

    private static final List<String> ORDER = List.of(
            "server clients memory persistence stats replication cpu modules commandstats errorstats latencystats cluster"
                    .split(" "));
    /** The section whose lines all start with {@code module:}, whatever the names of its fields. */
    static final String MODULES = "modules";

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

    private static final String UNITS = "BKMGTPE";

    private final Set<String> requested = new HashSet<>();
    private final Map<String, Map<String, Object>> sections = new LinkedHashMap<>();
    private final boolean wantsAll;
    private final boolean wantsDefault;
    private Set<String> omitted = Set.of();

    /** Takes the names of sections, {@code default}, {@code all} or {@code everything}; none means the default. */
    InfoReport(List<String> names) {
        names.forEach(name -> requested.add(name.toLowerCase(Locale.ROOT)));
        wantsAll = requested.contains("all") || requested.contains("everything");
        wantsDefault = requested.isEmpty() || requested.contains("default");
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
        return wantsAll || requested.contains(section) || (wantsDefault && !NOT_BY_DEFAULT.contains(section));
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

    /** The number with that many decimals. A {@code Formatter} would take ten times as long. */
    static String fixed(double number, int decimals) {
        return BigDecimal.valueOf(Math.round(number * Math.pow(10, decimals)), decimals)
                .toPlainString();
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
        StringBuilder text =
                appendOnLine(new StringBuilder("# "), title(section)).append("\r\n");
        fields.forEach((field, value) -> {
            appendOnLine(text, section.equals(MODULES) ? "module" : field.replace(':', '_'))
                    .append(':');
            appendOnLine(text, value.toString()).append("\r\n");
        });
        return text.toString();
    }

    private static String title(String section) {
        int capitals = section.equals("cpu") ? section.length() : Math.min(1, section.length());
        return section.substring(0, capitals).toUpperCase(Locale.ROOT) + section.substring(capitals);
    }

    /** Appends the text with a space for each control character and each of Unicode's line breaks. */
    private static StringBuilder appendOnLine(StringBuilder target, String text) {
        int start = target.length();
        target.append(text);
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (character < ' '
                    || character == 0x7F
                    || character == 0x85
                    || character == 0x2028
                    || character == 0x2029) {
                target.setCharAt(start + index, ' ');
            }
        }
        return target;
    }

    private static String humanSize(long bytes) {
        if (bytes < 1024) {
            return bytes + "B";
        }
        int unit = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
        return fixed(bytes / Math.pow(1024, unit), 2) + UNITS.charAt(unit);
    }
}
