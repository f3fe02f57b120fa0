package io.mortise.search.query;

import io.mortise.api.bytes.Bytes;
import io.mortise.search.schema.Field;
import io.mortise.search.text.GeoPoint;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of a parsed query. Its fields are resolved and its parameters are filled in. */
public sealed interface Query {

    /** Matches no document. */
    static Query nothing() {
        return new Or(List.of());
    }

    /** {@code *}. */
    record All() implements Query {}

    /**
     * A word in any of some text fields, or a tag in one tag field.
     *
     * @param expands whether words with the same stem, and synonyms, match too
     * @param bySound whether words that sound alike match too, in the fields that have {@code PHONETIC}
     */
    record Word(List<Field> fields, String word, boolean expands, boolean bySound) implements Query {}

    /** The words or tags that fit a pattern of {@link Words#fits}. */
    record Wildcard(List<Field> fields, String pattern) implements Query {}

    record Fuzzy(List<Field> fields, String word, int edits) implements Query {}

    /** Both bounds are included. */
    record Range(Field field, double least, double most) implements Query {}

    record Circle(Field field, GeoPoint centre, double metres) implements Query {}

    record Missing(Field field) implements Query {}

    /** @param alias the property that gets the distance */
    record VectorRange(
            Field field,
            Bytes vector,
            double radius,
            @Nullable String alias) implements Query {}

    /** @param slop how many other words may stand between the children's words in all, or -1 for any number */
    record And(List<Query> children, int slop, boolean inOrder) implements Query {}

    record Or(List<Query> children) implements Query {}

    record Not(Query child) implements Query {}

    /** Matches every document, and raises the score of those that the child matches. */
    record Preferred(Query child) implements Query {}

    record Weighted(Query child, double weight) implements Query {}

    /** The documents of the child whose vectors are nearest. It can only be the root. */
    record Nearest(Query child, int count, Field field, Bytes vector, int breadth, String alias) implements Query {}

    /** The nodes directly below this one. */
    default List<Query> children() {
        return this instanceof Not not
                ? List.of(not.child())
                : this instanceof Preferred preferred
                        ? List.of(preferred.child())
                        : this instanceof Weighted weighted
                                ? List.of(weighted.child())
                                : this instanceof Nearest nearest ? List.of(nearest.child()) : List.of();
    }

    /** This node and all below it. */
    default Stream<Query> nodes() {
        return Stream.concat(Stream.of(this), children().stream().flatMap(Query::nodes));
    }
}
