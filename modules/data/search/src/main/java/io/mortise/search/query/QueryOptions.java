package io.mortise.search.query;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.CommandException;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldType;
import io.mortise.search.schema.Schema;
import io.mortise.search.text.ArgumentReader;
import io.mortise.search.text.GeoPoint;
import io.mortise.search.text.Language;
import io.mortise.search.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The options that decide what a query's text means, and which documents it may find. */
public final class QueryOptions {

    public static final int MAX_DIALECT = 4;

    final Schema schema;
    final List<Query> filters = new ArrayList<>();
    List<Field> textFields;
    boolean isVerbatim;
    boolean keepsStopWords;
    boolean ignoresVectors;
    int slop = -1;
    boolean inOrder;

    private final Map<String, Bytes> parameters = new HashMap<>();
    private int dialect;
    private long timeoutMillis;
    private Language language;
    private Scorer scorer = Scorer.BM25;
    private @Nullable Set<Bytes> keys;

    public QueryOptions(Schema schema, int defaultDialect, long defaultTimeoutMillis) {
        this.schema = schema;
        this.textFields = schema.fields().stream()
                .filter(field -> field.type() == FieldType.TEXT)
                .toList();
        this.dialect = defaultDialect;
        this.timeoutMillis = defaultTimeoutMillis;
        this.language = schema.language();
    }

    /** Reads the values of the option whose name has just been read. Throws if there is no such option. */
    public void read(String option, ArgumentReader reader) {
        switch (option) {
            case "VERBATIM" -> isVerbatim = true;
            case "NOSTOPWORDS" -> keepsStopWords = true;
            case "SLOP" -> slop = reader.integer(-1, Integer.MAX_VALUE);
            case "INORDER" -> inOrder = true;
            case "LANGUAGE" -> language = Language.named(reader.text());
            case "SCORER" -> scorer = Scorer.named(reader.text());
            case "TIMEOUT" -> timeoutMillis = reader.count();
            case "DIALECT" -> dialect = readDialect(reader);
            case "PARAMS" -> readParameters(reader.group());
            case "INKEYS" ->
                keys = reader.group().texts().stream().map(Text::encode).collect(Collectors.toSet());
            case "INFIELDS" -> {
                Set<String> names = Set.copyOf(reader.group().texts());
                textFields = textFields.stream()
                        .filter(field -> names.isEmpty() || names.contains(field.name()))
                        .toList();
            }
            case "FILTER" ->
                filters.add(
                        new Query.Range(field(reader, FieldType.NUMERIC), bound(reader, true), bound(reader, false)));
            case "GEOFILTER" ->
                filters.add(circle(
                        field(reader, FieldType.GEO),
                        Text.number(reader.text()),
                        Text.number(reader.text()),
                        Text.number(reader.text()),
                        reader.text()));
            case "EXPANDER", "EXPLAINSCORE", "PAYLOAD", "FORMAT" -> throw reader.unsupported();
            default -> throw reader.unknown();
        }
    }

    public static int readDialect(ArgumentReader reader) {
        long dialect = Numbers.parseOr(reader.bytes(), 0);
        if (dialect < 1 || dialect > MAX_DIALECT) {
            throw new CommandException("DIALECT requires a non negative integer >=1 and <= " + MAX_DIALECT);
        }
        return (int) dialect;
    }

    /** Lets a query that will not run have any bytes as a vector. */
    public void ignoreVectors() {
        ignoresVectors = true;
    }

    public int dialect() {
        return dialect;
    }

    /** Whether a JSONPath yields an array of all its matches, and not only the first. */
    public boolean returnsAllMatches() {
        return dialect >= 3;
    }

    /** 0 means no limit. */
    public long timeoutMillis() {
        return timeoutMillis;
    }

    public Language language() {
        return language;
    }

    public Scorer scorer() {
        return scorer;
    }

    public Map<String, Bytes> parameters() {
        return parameters;
    }

    /** The only keys to search, or null for all. */
    public @Nullable Set<Bytes> keys() {
        return keys;
    }

    static Query circle(Field field, double longitude, double latitude, double radius, String unit) {
        GeoPoint centre = new GeoPoint(longitude, latitude);
        double metres = radius
                * switch (Text.lower(unit)) {
                    case "m" -> 1;
                    case "km" -> 1000;
                    case "mi" -> 1609.34;
                    case "ft" -> 0.3048;
                    default -> throw new CommandException("Invalid GeoFilter unit");
                };
        if (!centre.isValid() || !(metres >= 0)) {
            throw new CommandException(centre.isValid() ? "Invalid GeoFilter radius" : "Invalid GeoFilter lat/lon");
        }
        return new Query.Circle(field, centre, metres);
    }

    /** Turns a bound that is left out into the nearest one that is included. Nothing lies beyond an infinite one. */
    static double excluding(double bound, boolean isLower) {
        double next = isLower ? Math.nextUp(bound) : Math.nextDown(bound);
        return next == bound ? Double.NaN : next;
    }

    private void readParameters(ArgumentReader pairs) {
        while (pairs.hasNext()) {
            String name = pairs.text();
            if (parameters.put(name, pairs.bytes()) != null) {
                throw new CommandException("Duplicate parameter `" + Text.excerpt(name) + "`");
            }
        }
    }

    private Field field(ArgumentReader reader, FieldType type) {
        Field field = schema.field(reader.text());
        if (field == null || field.type() != type) {
            throw reader.bad("Expected the name of a " + type + " field");
        }
        return field;
    }

    private static double bound(ArgumentReader reader, boolean isLower) {
        String text = reader.text();
        double bound = Text.number(text.startsWith("(") ? text.substring(1) : text);
        if (Double.isNaN(bound)) {
            throw reader.bad("Expected a number");
        }
        return text.startsWith("(") ? excluding(bound, isLower) : bound;
    }
}
