package io.mortise.search.match;

import io.mortise.search.index.Document;
import io.mortise.search.schema.Field;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * A node of a query, bound to an index. It can find its documents through the inverted index, or check one document. An
 * intersection finds the documents of its rarest child and checks only those, so its cost does not grow with the index.
 *
 * <p>The methods that take a document do not use the index, so they may be called after its lock is released.
 */
interface Matcher {

    /** About how many documents {@link #select} has to look at. Counting may stop once it reaches the limit. */
    long estimate(long limit);

    /** Returns a new bitmap of the matching documents' IDs. */
    RoaringBitmap select();

    boolean matches(Document document);

    /** The candidates that match, if there is a quicker way to them than checking each. Otherwise null. */
    default @Nullable RoaringBitmap narrow(RoaringBitmap candidates) {
        long many = 4L * candidates.getCardinality();
        return estimate(many) < many ? RoaringBitmap.and(select(), candidates) : null;
    }

    /** The relevance of a document that matches. */
    default double score(Document document) {
        return 0;
    }

    /** Whether the node matches words, and so has a score and positions. */
    default boolean isTextual() {
        return false;
    }

    /** Whether that word of the field is one that the node looks for. */
    default boolean wants(Field field, String word) {
        return false;
    }
}
