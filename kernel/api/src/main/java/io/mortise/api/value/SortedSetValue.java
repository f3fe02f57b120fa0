package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import java.util.function.ObjDoubleConsumer;

/**
 * Distinct members in order of score, then of their bytes. Ranges are addressed by rank, and the counting methods turn
 * a score or a member into one in logarithmic time. A score is never NaN, and the two zeros are equal.
 */
public interface SortedSetValue extends Value {

    /** The member's score, or NaN if it is absent. */
    double score(Bytes member);

    /** Sets a member's score, and returns the one before, or NaN if it is new. An equal score changes nothing. */
    double put(Bytes member, double score);

    /** Removes a member, and tells whether it was there. */
    boolean remove(Bytes member);

    /** The member's rank, or -1 if it is absent. */
    long rank(Bytes member);

    /** How many members have a lower score, or, if {@code orEqual}, at most that score. */
    long countBelow(double score, boolean orEqual);

    /**
     * How many members sort before the bytes, or equal them too. It is meaningful only where the order of the scores is
     * also that of the members, as when all scores are equal.
     */
    long countBelow(Bytes member, boolean orEqual);

    /** Visits {@code count} members, starting at the rank and going up, or down if {@code descending}. */
    void visit(long rank, long count, boolean descending, ObjDoubleConsumer<Bytes> visitor);

    /** Removes {@code count} members, starting at the rank and going up. */
    void removeRange(long rank, long count);

    /** Visits some members with their scores; see {@link SetValue#scan}. */
    long scan(long cursor, int count, ObjDoubleConsumer<Bytes> visitor);

    /** Does {@link #countBelow(Bytes, boolean)} by halving the ranks, for a set whose scores differ. */
    default long bisect(Bytes member, boolean orEqual) {
        long low = 0;
        long high = size();
        int[] order = {0};
        while (low < high) {
            long middle = (low + high) >>> 1;
            visit(middle, 1, false, (found, score) -> order[0] = found.compareTo(member));
            if (order[0] < (orEqual ? 1 : 0)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Visits every member in order. */
    default void forEach(ObjDoubleConsumer<Bytes> visitor) {
        if (!isEmpty()) {
            visit(0, size(), false, visitor);
        }
    }
}
