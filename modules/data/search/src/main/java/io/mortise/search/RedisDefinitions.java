package io.mortise.search;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.RawModuleValue;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.search.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reads the indexes, synonyms and aliases that Redis's search module has written to an RDB file, in its formats 22 to 27. Each
 * index becomes the arguments of the {@code FT.CREATE} that would define it.
 */
final class RedisDefinitions {

    /** The record's name in {@link RawModuleValue#AUXILIARY_STATE}. */
    static final String RECORD = "ft_index0:1";

    private static final int OLDEST_FORMAT = 22;
    private static final int FORMAT_WITH_INDEX_ALL = 24;
    private static final int FORMAT_WITH_VAMANA = 25;
    private static final int FORMAT_WITH_RERANK = 27;

    private static final int HAS_STOP_WORDS = 0x8;
    private static final int HAS_SYNONYMS = 0x100;

    // Each of these lists is indexed by Redis's number for the thing, or by its bit.
    private static final List<String> FIELD_TYPES = words("TEXT NUMERIC GEO TAG VECTOR GEOSHAPE");
    private static final List<String> FIELD_OPTIONS =
            words("SORTABLE NOSTEM NOINDEX PHONETIC - UNF WITHSUFFIXTRIE - INDEXEMPTY INDEXMISSING");
    private static final List<String> ALGORITHMS = words("FLAT HNSW TIERED VAMANA");
    private static final List<String> VECTOR_TYPES = words("FLOAT32 FLOAT64 BFLOAT16 FLOAT16 INT8 UINT8");
    private static final List<String> METRICS = words("L2 IP COSINE");
    private static final List<String> LANGUAGES =
            words("english arabic basque catalan chinese danish dutch finnish french german greek hindi"
                    + " hungarian italian indonesian irish lithuanian nepali norwegian portuguese romanian russian spanish swedish tamil"
                    + " turkish armenian serbian yiddish tagalog malay");

    private final RdbCodec.Input input;
    private final int format;
    private final Map<String, Bytes> entries = new HashMap<>();

    private RedisDefinitions(RdbCodec.Input input) {
        this.input = input;
        this.format = input.encodingVersion();
    }

    /**
     * Returns the definitions as entries of the bundle's state.
     *
     * @throws IllegalArgumentException if the record is damaged, or in another format
     */
    static Map<String, Bytes> read(Bytes record) {
        RedisDefinitions definitions = new RedisDefinitions(RawModuleValue.open(record));
        for (long left = definitions.input.integer(); left > 0; left--) {
            definitions.readIndex();
        }
        return definitions.entries;
    }

    private void readIndex() {
        if (format < OLDEST_FORMAT || format > FORMAT_WITH_RERANK) {
            throw new IllegalArgumentException("format " + format + " is not supported");
        }
        String name = terminated();
        long flags = input.integer();
        List<String> fields =
                repeated(this::field).stream().flatMap(List::stream).toList();
        List<String> arguments = new ArrayList<>(List.of("ON", terminated()));
        addCounted(arguments, "PREFIX", repeated(this::terminated));
        for (String option : List.of("FILTER", "LANGUAGE_FIELD", "SCORE_FIELD", "PAYLOAD_FIELD")) {
            arguments.addAll(input.integer() == 0 ? List.of() : List.of(option, terminated()));
        }
        arguments.addAll(List.of("SCORE", Text.format(input.float64()), "LANGUAGE", oneOf(LANGUAGES)));
        skip(format >= FORMAT_WITH_INDEX_ALL ? 1 : 0);
        if ((flags & HAS_STOP_WORDS) != 0) {
            addCounted(arguments, "STOPWORDS", repeated(() -> Text.decode(input.string())));
        }
        if ((flags & HAS_SYNONYMS) != 0) {
            put(
                    Entry.SYNONYMS,
                    name,
                    repeated(this::synonym).stream().flatMap(List::stream).toList());
        }
        skip(1); // The idle time of a temporary index.
        repeated(this::terminated).forEach(alias -> put(Entry.ALIAS, alias, List.of(name)));
        arguments.add("SCHEMA");
        arguments.addAll(fields);
        put(Entry.INDEX, name, arguments);
    }

    private List<String> field() {
        String name = terminated();
        String path = input.integer() == 0 ? name : terminated();
        String type = at(FIELD_TYPES, Long.numberOfTrailingZeros(input.integer()));
        long options = input.integer();
        skip(1); // The place among the sortable fields.
        List<String> arguments = new ArrayList<>(List.of(path, "AS", name, type));
        switch (type) {
            case "TEXT" -> {
                skip(1);
                arguments.addAll(List.of("WEIGHT", Text.format(input.float64())));
            }
            case "TAG" -> {
                arguments.addAll((input.integer() & 1) == 0 ? List.of() : List.of("CASESENSITIVE"));
                String separator = terminated();
                arguments.addAll(separator.isEmpty() ? List.of() : List.of("SEPARATOR", separator));
            }
            case "VECTOR" -> addVector(arguments);
            default -> skip(type.equals("GEOSHAPE") ? 1 : 0);
        }
        for (int bit = 0; bit < FIELD_OPTIONS.size(); bit++) {
            String option = FIELD_OPTIONS.get(bit);
            if (((options >> bit) & 1) != 0 && !option.equals("-")) {
                arguments.addAll(option.equals("PHONETIC") ? List.of(option, "dm:en") : List.of(option));
            }
        }
        return arguments;
    }

    /** A Vamana graph becomes an HNSW graph, which answers the same queries. */
    private void addVector(List<String> arguments) {
        skip(1); // The size of a vector.
        String algorithm = oneOf(ALGORITHMS);
        if (algorithm.equals("TIERED")) {
            algorithm = oneOf(ALGORITHMS);
            skip(1);
        }
        List<String> options = new ArrayList<>(
                List.of("TYPE", oneOf(VECTOR_TYPES), "DIM", number(), "DISTANCE_METRIC", oneOf(METRICS)));
        skip(1); // Whether a document may have several vectors.
        boolean hasCapacities = format < FORMAT_WITH_VAMANA;
        if (algorithm.equals("FLAT")) {
            skip(hasCapacities ? 2 : 0);
        } else if (algorithm.equals("HNSW")) {
            skip(hasCapacities ? 1 : 0);
            options.addAll(List.of("M", number(), "EF_CONSTRUCTION", number(), "EF_RUNTIME", number()));
            options.addAll(hasCapacities ? List.of() : List.of("EPSILON", Text.format(input.float64())));
            skip(format >= FORMAT_WITH_RERANK ? 1 : 0);
        } else {
            skip(5);
            options.addAll(List.of("EPSILON", Text.format(input.float64())));
        }
        addCounted(arguments, algorithm.equals("FLAT") ? "FLAT" : "HNSW", options);
    }

    private List<String> synonym() {
        String word = terminated();
        return repeated(this::terminated).stream()
                .flatMap(group -> Stream.of(word, group))
                .toList();
    }

    private <T> List<T> repeated(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        for (long left = input.integer(); left > 0; left--) {
            items.add(item.get());
        }
        return items;
    }

    /** Reads a string that may end with C's zero byte. */
    private String terminated() {
        String text = Text.decode(input.string());
        return text.endsWith("\0") ? text.substring(0, text.length() - 1) : text;
    }

    private String number() {
        return Long.toString(input.integer());
    }

    private String oneOf(List<String> names) {
        return at(names, input.integer());
    }

    private void skip(int integers) {
        for (int skipped = 0; skipped < integers; skipped++) {
            input.integer();
        }
    }

    private void put(Entry kind, String name, List<String> strings) {
        entries.put(kind.key(name), Entry.encode(strings));
    }

    private static String at(List<String> names, long number) {
        if (number < 0 || number >= names.size()) {
            throw new IllegalArgumentException("the number " + number + " stands for none of " + names);
        }
        return names.get((int) number);
    }

    private static void addCounted(List<String> arguments, String option, List<String> values) {
        arguments.addAll(List.of(option, Integer.toString(values.size())));
        arguments.addAll(values);
    }

    private static List<String> words(String text) {
        return List.of(text.split(" ", -1));
    }
}
