package io.mortise.search.query;

import io.mortise.search.schema.Field;
import io.mortise.search.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Prints a parsed query for {@code FT.EXPLAIN}, with one node on each line. */
public final class Explanation {

    /** A word names all text fields, and there may be a thousand. */
    private static final int MAX_FIELDS_SHOWN = 32;

    private Explanation() {}

    public static List<String> lines(Query query) {
        List<String> lines = new ArrayList<>();
        add(query, "", lines);
        return lines;
    }

    private static void add(Query query, String indent, List<String> lines) {
        lines.add(indent + label(query) + (query.children().isEmpty() ? "" : " {"));
        query.children().forEach(child -> add(child, indent + "  ", lines));
        if (!query.children().isEmpty()) {
            lines.add(indent + "}");
        }
    }

    private static String label(Query query) {
        if (query instanceof Query.Word word) {
            return in(word.fields()) + word.word() + (word.expands() ? " (expanded)" : "");
        } else if (query instanceof Query.Wildcard wildcard) {
            return in(wildcard.fields()) + "WILDCARD{" + wildcard.pattern() + "}";
        } else if (query instanceof Query.Fuzzy fuzzy) {
            return in(fuzzy.fields()) + "FUZZY{" + fuzzy.word() + ", " + fuzzy.edits() + "}";
        } else if (query instanceof Query.Range range) {
            return "NUMERIC {" + range.least() + " <= @" + range.field().name() + " <= " + range.most() + "}";
        } else if (query instanceof Query.Circle circle) {
            return "GEO " + circle.field().name() + ":{" + circle.centre().longitude() + ","
                    + circle.centre().latitude() + " --> " + Text.format(circle.metres()) + " m}";
        } else if (query instanceof Query.Missing missing) {
            return "ISMISSING{" + missing.field().name() + "}";
        } else if (query instanceof Query.VectorRange range) {
            return "VECTOR {within " + Text.format(range.radius()) + " in @"
                    + range.field().name() + "}";
        } else if (query instanceof Query.Nearest nearest) {
            return "VECTOR K=" + nearest.count() + " nearest in @"
                    + nearest.field().name() + " AS " + nearest.alias();
        } else if (query instanceof Query.And and) {
            return and.slop() == 0 && and.inOrder()
                    ? "EXACT"
                    : "INTERSECT" + (and.slop() < 0 ? "" : " SLOP " + and.slop()) + (and.inOrder() ? " INORDER" : "");
        } else if (query instanceof Query.Weighted weighted) {
            return "WEIGHT " + Text.format(weighted.weight());
        } else if (query instanceof Query.Or) {
            return query.children().isEmpty() ? "<empty>" : "UNION";
        }
        return query instanceof Query.Not ? "NOT" : query instanceof Query.Preferred ? "OPTIONAL" : "<WILDCARD>";
    }

    private static String in(List<Field> fields) {
        String end = fields.size() > MAX_FIELDS_SHOWN ? "|...:" : ":";
        return fields.stream()
                .limit(MAX_FIELDS_SHOWN)
                .map(field -> Text.excerpt(field.name()))
                .collect(Collectors.joining("|", "@", end));
    }
}
