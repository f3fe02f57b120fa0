package io.mortise.search.query;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldOption;
import io.mortise.search.schema.FieldType;
import io.mortise.search.schema.VectorOptions;
import io.mortise.search.text.Text;
import io.mortise.search.text.TextScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses the conditions on fields that are not text: tags, ranges, circles and vectors. */
final class FieldConditionParser {

    private final QueryScanner scanner;
    private final TextScanner text;
    private final Runnable countNode;

    FieldConditionParser(QueryScanner scanner, Runnable countNode) {
        this.scanner = scanner;
        this.text = scanner.text;
        this.countNode = countNode;
    }

    /** Parses from after the opening brace. */
    Query tags(@Nullable Field field) {
        boolean isTag = scanner.hasType(field, FieldType.TAG);
        List<Query> alternatives = new ArrayList<>();
        do {
            countNode.run();
            alternatives.add(tag(isTag ? field : null));
        } while (text.accept("|"));
        text.expect("}");
        while (scanner.isFirstDialect() && text.peek() == '}') {
            text.take();
        }
        return isTag ? new Query.Or(alternatives) : Query.nothing();
    }

    /** Parses from after the opening bracket. */
    Query bracket(@Nullable Field field) {
        int start = text.position();
        Query condition;
        if (text.accept("VECTOR_RANGE")) {
            Field vectors = vectorField(field);
            double radius = scanner.number();
            if (radius < 0) {
                throw text.errorAt(start, "Syntax error: the radius is negative");
            }
            condition = new Query.VectorRange(vectors, vector(vectors), radius, null);
        } else if (field != null && field.type() == FieldType.GEO) {
            condition = QueryOptions.circle(field, listedNumber(), listedNumber(), listedNumber(), scanner.value());
        } else if (scanner.hasType(field, FieldType.NUMERIC)) {
            boolean isExclusive = text.accept("(");
            double first = listedNumber();
            double least = isExclusive ? QueryOptions.excluding(first, true) : first;
            text.skipSpace();
            boolean isSingle = text.peek() == ']' && !isExclusive;
            double most = isSingle
                    ? first
                    : text.accept("(") ? QueryOptions.excluding(scanner.number(), false) : scanner.number();
            condition = new Query.Range(requireNonNull(field), least, most);
        } else {
            text.takeWhile(character -> character != ']');
            condition = Query.nothing();
        }
        text.expect("]");
        return condition;
    }

    /** Parses a comparison such as {@code >= 5}, from after the field's name. */
    Query comparison(@Nullable Field field) {
        String operator = Stream.of("==", "!=", ">=", "<=", ">", "<")
                .filter(text::accept)
                .findFirst()
                .orElse(null);
        if (operator == null || scanner.isFirstDialect() || !scanner.hasType(field, FieldType.NUMERIC)) {
            throw text.syntaxError();
        }
        double number = scanner.number();
        double least = operator.startsWith("<")
                ? Double.NEGATIVE_INFINITY
                : operator.equals(">") ? QueryOptions.excluding(number, true) : number;
        double most = operator.startsWith(">")
                ? Double.POSITIVE_INFINITY
                : operator.equals("<") ? QueryOptions.excluding(number, false) : number;
        Query range = new Query.Range(requireNonNull(field), least, most);
        return operator.equals("!=") ? new Query.Not(range) : range;
    }

    /** Parses from after {@code =>[}. */
    Query.Nearest nearest(Query filter) {
        text.expect("KNN");
        int count = scanner.integer(0, Integer.MAX_VALUE);
        text.expect("@");
        Field field = vectorField(scanner.field());
        Bytes vector = vector(field);
        int breadth = field.vectorOptions().efRuntime();
        String alias = "__" + field.name() + "_score";
        while (!text.accept("]")) {
            int start = text.position();
            switch (scanner.name().toUpperCase(Locale.ROOT)) {
                case "AS" -> alias = scanner.value();
                case "EF_RUNTIME" -> breadth = scanner.integer(1, VectorOptions.MAX_EF);
                case "HYBRID_POLICY", "BATCH_SIZE", "EPSILON" -> scanner.value();
                default -> throw text.errorAt(start, "Syntax error: unknown option of KNN");
            }
        }
        return new Query.Nearest(filter, count, field, vector, breadth, alias);
    }

    private Query tag(@Nullable Field field) {
        text.skipSpace();
        boolean isPattern = !scanner.isFirstDialect() && text.isAt("w'") && text.accept("w");
        boolean anyStart = !isPattern && text.accept("*");
        String tag;
        if (isPattern) {
            tag = text.takeQuoted();
        } else if (text.peek() == '"' || (text.peek() == '\'' && !scanner.isFirstDialect())) {
            tag = TextScanner.unescape(text.takeQuoted());
        } else {
            tag = text.peek() == '$' && !scanner.isFirstDialect() ? Text.decode(scanner.parameter()) : unquotedTag();
        }
        boolean anyEnd = text.accept("*");
        if (field == null) {
            return Query.nothing();
        }
        tag = field.normalize(tag);
        if (isPattern || anyStart || anyEnd) {
            return new Query.Wildcard(
                    List.of(field),
                    isPattern ? tag : (anyStart ? "*" : "") + QueryScanner.literal(tag) + (anyEnd ? "*" : ""));
        }
        if (tag.isEmpty() && !field.has(FieldOption.INDEXEMPTY)) {
            throw text.error("Use `INDEXEMPTY` in field creation in order to index and query for empty strings,");
        }
        return new Query.Word(List.of(field), tag, false, false);
    }

    private String unquotedTag() {
        String tag = text.takeWhile(character -> "|{}*".indexOf(character) < 0).strip();
        if (tag.isEmpty()) {
            throw text.syntaxError();
        }
        return tag;
    }

    private double listedNumber() {
        double number = scanner.number();
        text.accept(",");
        text.skipSpace();
        return number;
    }

    private Field vectorField(@Nullable Field field) {
        if (scanner.isFirstDialect() || !scanner.hasType(field, FieldType.VECTOR)) {
            throw text.error("Syntax error: a vector query needs DIALECT 2");
        }
        return requireNonNull(field);
    }

    private Bytes vector(Field field) {
        Bytes blob = scanner.parameter();
        try {
            return scanner.options.ignoresVectors ? blob : field.vectorOptions().encode(blob);
        } catch (CommandException e) {
            throw text.error("Error parsing vector similarity query: " + e.getMessage() + ",");
        }
    }
}
