package io.mortise.search.schema;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import io.mortise.json.reader.JsonValue;
import io.mortise.search.text.ArgumentReader;
import io.mortise.search.text.Language;
import io.mortise.search.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The definition of an index: which keys it covers, and their fields. It never changes. */
public final class Schema {

    private static final int MAX_FIELDS = 1024;

    /** Redis's default stop words. */
    private static final Set<String> STOP_WORDS =
            Set.of(("a is the an and are as at be but by for if in into it no not of on or"
                            + " such that their then there these they this to was will with")
                    .split(" ", -1));

    private final List<Bytes> arguments;
    private final List<Field> fields = new ArrayList<>();
    private final Map<String, Field> byName = new HashMap<>();
    private final List<String> flags = new ArrayList<>();
    private boolean onJson;
    private List<Bytes> prefixes = List.of();
    private Language language = Language.ENGLISH;
    private double score = 1;
    private Set<String> stopWords = STOP_WORDS;
    private @Nullable String filterText;
    private @Nullable String languageField;
    private @Nullable String scoreField;
    private @Nullable String payloadField;

    /** Parses the arguments of {@code FT.CREATE} that follow the index's name. */
    public Schema(List<Bytes> arguments) {
        this.arguments = arguments;
        ArgumentReader reader = new ArgumentReader(arguments);
        while (!reader.accept("SCHEMA")) {
            if (!reader.hasNext()) {
                throw new CommandException("No schema found");
            }
            readOption(reader);
        }
        while (reader.hasNext()) {
            add(Field.parse(fields.size(), reader, onJson));
        }
        if (fields.isEmpty()) {
            throw new CommandException("Fields arguments are missing");
        }
    }

    /** The arguments from which this schema was parsed. */
    public List<Bytes> arguments() {
        return arguments;
    }

    public List<Field> fields() {
        return Collections.unmodifiableList(fields);
    }

    public @Nullable Field field(String name) {
        return byName.get(name);
    }

    /** Where the field of that name is, or else the name itself as a location. Returns null if no key can have it. */
    public @Nullable Location locate(String name) {
        Field field = field(name);
        return field != null ? field.location() : onJson && !name.startsWith("$") ? null : Location.of(name, onJson);
    }

    public boolean covers(Bytes key) {
        for (Bytes prefix : prefixes) {
            if (key.startsWith(prefix)) {
                return true;
            }
        }
        return prefixes.isEmpty();
    }

    /** Returns null if the value is not of the index's type. */
    public @Nullable Content open(ValueType type, Value value) {
        return onJson
                ? JsonContent.of(JsonValue.ofStored(value))
                : type == ValueType.HASH ? new HashContent((HashValue) value) : null;
    }

    /** Returns null if the locked key is missing, or not of the index's type. */
    public @Nullable Content open(Keyspace keyspace, Key key) {
        return onJson
                ? JsonContent.of(JsonValue.ofKey(keyspace, key))
                : keyspace.type(key) == ValueType.HASH ? new HashContent(keyspace.hash(key)) : null;
    }

    public boolean isOnJson() {
        return onJson;
    }

    public List<Bytes> prefixes() {
        return prefixes;
    }

    /** The options without a value, such as {@code NOOFFSETS}. */
    public List<String> flags() {
        return Collections.unmodifiableList(flags);
    }

    public Language language() {
        return language;
    }

    public double score() {
        return score;
    }

    public Set<String> stopWords() {
        return stopWords;
    }

    public boolean hasOwnStopWords() {
        return !stopWords.equals(STOP_WORDS);
    }

    public @Nullable String filter() {
        return filterText;
    }

    public @Nullable String languageField() {
        return languageField;
    }

    public @Nullable String scoreField() {
        return scoreField;
    }

    public @Nullable String payloadField() {
        return payloadField;
    }

    private void readOption(ArgumentReader reader) {
        String option = reader.keyword();
        switch (option) {
            case "ON" ->
                onJson = switch (reader.keyword()) {
                    case "JSON" -> true;
                    case "HASH" -> false;
                    default -> throw new CommandException("Invalid rule type: ON must be HASH or JSON");
                };
            case "PREFIX" ->
                prefixes = reader.group().texts().stream().map(Text::encode).toList();
            case "FILTER" -> filterText = reader.text();
            case "LANGUAGE" -> language = Language.named(reader.text());
            case "LANGUAGE_FIELD" -> languageField = reader.text();
            case "SCORE" -> score = reader.number(0, 1);
            case "SCORE_FIELD" -> scoreField = reader.text();
            case "PAYLOAD_FIELD" -> payloadField = reader.text();
            case "STOPWORDS" ->
                stopWords = reader.group().texts().stream().map(Text::lower).collect(Collectors.toUnmodifiableSet());
            case "MAXTEXTFIELDS", "NOOFFSETS", "NOHL", "NOFIELDS", "NOFREQS" -> flags.add(option);
            case "TEMPORARY", "SKIPINITIALSCAN", "INDEXALL" -> throw reader.unsupported();
            default -> throw reader.unknown();
        }
    }

    private void add(Field field) {
        if (byName.putIfAbsent(field.name(), field) != null) {
            throw new CommandException("Duplicate field in schema - " + Text.excerpt(field.name()));
        }
        if (fields.size() == MAX_FIELDS) {
            throw new CommandException("Schema is limited to " + MAX_FIELDS + " fields");
        }
        fields.add(field);
    }
}
