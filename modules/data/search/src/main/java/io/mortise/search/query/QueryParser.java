package io.mortise.search.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldOption;
import io.mortise.search.schema.FieldType;
import io.mortise.search.schema.VectorOptions;
import io.mortise.search.text.Text;
import io.mortise.search.text.TextScanner;
import io.mortise.search.text.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses a query by recursive descent. A method returns null for a part that has only stop words.
 *
 * <p>From dialect 2 on, {@code |} binds loosest, and {@code -}, {@code ~} and {@code @field:} apply to the next item. In
 * dialect 1, adjacent words form one item, {@code |} binds tighter than the space between items, and {@code -} applies to
 * all that follows it.
 */
public final class QueryParser {

    public static final int MAX_NODES = 100_000;

    private final QueryScanner scanner;
    private final TextScanner text;
    private final QueryOptions options;
    private final FieldConditionParser conditions;
    private List<Field> fields;
    private boolean isWithinField;
    private int nodes;

    private QueryParser(String query, QueryOptions options) {
        this.scanner = new QueryScanner(query, options);
        this.text = scanner.text;
        this.options = options;
        this.conditions = new FieldConditionParser(scanner, this::countNode);
        this.fields = options.textFields;
    }

    public static Query parse(String query, QueryOptions options) {
        return new QueryParser(query, options).root();
    }

    private Query root() {
        Query query =
                scanner.next() == TextScanner.END ? Query.nothing() : requireNonNullElse(expression(), Query.nothing());
        if (query instanceof Query.And and && and.slop() < 0 && (options.slop >= 0 || options.inOrder)) {
            query = new Query.And(and.children(), options.slop, options.inOrder);
        }
        if (!options.filters.isEmpty()) {
            query = new Query.And(
                    Stream.concat(Stream.of(query), options.filters.stream()).toList(), -1, false);
        }
        if (text.accept("=>")) {
            text.expect("[");
            query = withAttributes(conditions.nearest(query));
        }
        if (scanner.next() != TextScanner.END) {
            throw text.syntaxError();
        }
        return requireNonNull(query);
    }

    private @Nullable Query expression() {
        return scanner.isFirstDialect()
                ? intersection(() -> union(this::item), "")
                : union(() -> intersection(this::item, ""));
    }

    private @Nullable Query union(Supplier<@Nullable Query> operand) {
        List<Query> children = new ArrayList<>();
        do {
            addIfPresent(children, operand.get());
        } while (scanner.next() == '|' && text.accept("|"));
        return children.size() > 1 ? new Query.Or(children) : children.isEmpty() ? null : children.get(0);
    }

    private @Nullable Query intersection(Supplier<@Nullable Query> operand, String alsoEndsAt) {
        List<Query> children = new ArrayList<>();
        do {
            addIfPresent(children, operand.get());
        } while (scanner.next() != TextScanner.END && (")|=" + alsoEndsAt).indexOf(text.peek()) < 0);
        return allOf(children);
    }

    private @Nullable Query item() {
        countNode();
        return text.nested(() -> withAttributes(bareItem()));
    }

    private @Nullable Query bareItem() {
        int next = scanner.next();
        if (!scanner.isFirstDialect() && text.isAt("ismissing(")) {
            return missing();
        }
        if (!scanner.isFirstDialect() && text.isAt("w'") && text.accept("w")) {
            return new Query.Wildcard(fields, Text.lower(text.takeQuoted()));
        }
        if (scanner.isAtWord() || (next == '*' && (QueryScanner.isWordPart(text.peek(1)) || text.peek(1) == '$'))) {
            return words();
        }
        if (next == '"' || next == '\'') {
            return phrase();
        }
        int start = text.position();
        switch (text.take()) {
            case '(' -> {
                Query inner = expression();
                scanner.next();
                text.expect(")");
                return inner;
            }
            case '-', '~' -> {
                Query child = scanner.isFirstDialect() && next == '-'
                        ? intersection(() -> union(this::item), "-~\"")
                        : item();
                return child == null ? null : next == '-' ? new Query.Not(child) : new Query.Preferred(child);
            }
            case '*' -> {
                if (isWithinField || (scanner.isFirstDialect() && nodes > 1)) {
                    throw text.errorAt(start, "Syntax error");
                }
                return new Query.All();
            }
            case '%' -> {
                return fuzzy();
            }
            case '@' -> {
                if (isWithinField && !scanner.isFirstDialect()) {
                    throw text.errorAt(start, "Syntax error");
                }
                return onFields();
            }
            default -> throw text.errorAt(start, "Syntax error");
        }
    }

    private @Nullable Query words() {
        List<Query> words = new ArrayList<>();
        addIfPresent(words, word());
        while (scanner.isFirstDialect() && QueryScanner.isWordPart(scanner.next())) {
            countNode();
            addIfPresent(words, word());
        }
        return allOf(words);
    }

    private @Nullable Query word() {
        boolean anyStart = text.accept("*");
        boolean isParameter = text.peek() == '$';
        String word = Text.lower(scanner.word());
        boolean anyEnd = text.peek() == '*' && text.accept("*");
        if (anyStart || anyEnd) {
            return new Query.Wildcard(fields, (anyStart ? "*" : "") + QueryScanner.literal(word) + (anyEnd ? "*" : ""));
        }
        return isStopWord(word) && !isParameter
                ? null
                : new Query.Word(fields, word, !options.isVerbatim, !options.isVerbatim);
    }

    private @Nullable Query phrase() {
        int start = text.position();
        String quoted = text.takeQuoted();
        if (quoted.isEmpty() && fields.stream().noneMatch(field -> field.has(FieldOption.INDEXEMPTY))) {
            throw text.errorAt(
                    start, "Use `INDEXEMPTY` in field creation in order to index and query for empty strings,");
        }
        List<Query> words =
                new ArrayList<>(quoted.isEmpty() ? List.of(new Query.Word(fields, "", false, false)) : List.of());
        for (Tokenizer tokenizer = new Tokenizer(quoted); tokenizer.next(); ) {
            countNode();
            if (!isStopWord(tokenizer.word())) {
                words.add(new Query.Word(fields, tokenizer.word(), false, false));
            }
        }
        boolean anyEnd = text.peek() == '*' && text.accept("*");
        if (anyEnd) {
            return new Query.Wildcard(fields, QueryScanner.literal(Text.lower(TextScanner.unescape(quoted))) + "*");
        }
        return words.size() > 1 ? new Query.And(words, 0, true) : allOf(words);
    }

    private Query fuzzy() {
        int edits = 1;
        while (edits < 3 && text.accept("%")) {
            edits++;
        }
        text.skipSpace();
        Query fuzzy = new Query.Fuzzy(fields, Text.lower(scanner.word()), edits);
        for (int closed = 0; closed < edits; closed++) {
            text.expect("%");
        }
        return fuzzy;
    }

    private Query missing() {
        text.expect("ismissing(");
        text.expect("@");
        Field field = requireNonNull(scanner.field());
        if (!field.has(FieldOption.INDEXMISSING)) {
            throw text.error("'ismissing' requires defining the field '" + field.name() + "' with 'INDEXMISSING',");
        }
        text.expect(")");
        return new Query.Missing(field);
    }

    private @Nullable Query onFields() {
        List<@Nullable Field> named = new ArrayList<>();
        do {
            countNode();
            text.accept("@");
            named.add(scanner.field());
        } while (text.accept("|"));
        if (!text.accept(":")) {
            return conditions.comparison(named.size() == 1 ? named.get(0) : null);
        }
        if (named.size() == 1 && text.accept("{")) {
            return conditions.tags(named.get(0));
        }
        if (named.size() == 1 && text.accept("[")) {
            return conditions.bracket(named.get(0));
        }
        List<Field> outerFields = fields;
        boolean wasWithinField = isWithinField;
        fields = named.stream()
                .filter(field -> scanner.hasType(field, FieldType.TEXT))
                .map(Objects::requireNonNull)
                .filter(options.textFields::contains)
                .distinct()
                .toList();
        isWithinField = true;
        Query query = scanner.isFirstDialect() ? union(this::item) : item();
        fields = outerFields;
        isWithinField = wasWithinField;
        return query;
    }

    /** Applies the attributes that follow, as in {@code =>{$weight: 2; $slop: 1}}. */
    private @Nullable Query withAttributes(@Nullable Query bare) {
        int before = text.position();
        if (!text.accept("=>") || !text.accept("{")) {
            text.moveTo(before);
            return bare;
        }
        Query query = requireNonNullElse(bare, Query.nothing());
        double weight = 1;
        while (!text.accept("}")) {
            text.expect("$");
            int start = text.position();
            String name = Text.lower(scanner.name());
            text.expect(":");
            if (name.equals("weight")) {
                weight = scanner.number();
            } else {
                query = withAttribute(query, name, start);
            }
            text.accept(";");
        }
        if (!(weight >= 0 && Double.isFinite(weight))) {
            throw text.errorAt(before, "Syntax error: invalid weight");
        }
        return bare == null
                ? null
                : weight == 1 || query instanceof Query.Nearest ? query : new Query.Weighted(query, weight);
    }

    private Query withAttribute(Query query, String name, int start) {
        if (name.equals("slop") || name.equals("inorder")) {
            Query.And and = query instanceof Query.And own ? own : new Query.And(List.of(query), -1, false);
            return name.equals("slop")
                    ? new Query.And(and.children(), scanner.integer(-1, Integer.MAX_VALUE), and.inOrder())
                    : new Query.And(and.children(), and.slop(), truth());
        }
        if (name.equals("phonetic")) {
            return withSound(query, truth());
        }
        if (query instanceof Query.VectorRange range && (name.equals("yield_distance_as") || name.equals("epsilon"))) {
            String value = scanner.value();
            return name.equals("epsilon")
                    ? range
                    : new Query.VectorRange(range.field(), range.vector(), range.radius(), value);
        }
        if (query instanceof Query.Nearest knn
                && List.of("yield_distance_as", "ef_runtime", "hybrid_policy", "batch_size")
                        .contains(name)) {
            int breadth = name.equals("ef_runtime") ? scanner.integer(1, VectorOptions.MAX_EF) : knn.breadth();
            String value = name.equals("ef_runtime") ? "" : scanner.value();
            return new Query.Nearest(
                    knn.child(),
                    knn.count(),
                    knn.field(),
                    knn.vector(),
                    breadth,
                    name.equals("yield_distance_as") ? value : knn.alias());
        }
        throw text.errorAt(start, "Invalid attribute");
    }

    private Query withSound(Query query, boolean bySound) {
        if (query instanceof Query.Word word) {
            if (word.fields().stream().noneMatch(Field::isPhonetic)) {
                throw text.error("The field does not support phonetics,");
            }
            return new Query.Word(word.fields(), word.word(), word.expands(), bySound);
        }
        List<Query> children = query.children().stream()
                .map(child -> withSound(child, bySound))
                .toList();
        return query instanceof Query.And and
                ? new Query.And(children, and.slop(), and.inOrder())
                : query instanceof Query.Or ? new Query.Or(children) : query;
    }

    private boolean truth() {
        int start = text.position();
        return switch (Text.lower(scanner.value())) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw text.errorAt(start, "Syntax error: expected true or false");
        };
    }

    private boolean isStopWord(String word) {
        return !options.keepsStopWords && options.schema.stopWords().contains(word);
    }

    private void countNode() {
        if (++nodes > MAX_NODES) {
            throw text.error("Syntax error: the query has more than " + MAX_NODES + " parts");
        }
    }

    private static @Nullable Query allOf(List<Query> children) {
        return children.size() > 1 ? new Query.And(children, -1, false) : children.isEmpty() ? null : children.get(0);
    }

    private static void addIfPresent(List<Query> children, @Nullable Query child) {
        if (child != null) {
            children.add(child);
        }
    }
}
