package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import java.util.function.ObjDoubleConsumer;

/**
 * A sorted set. Members are ordered by score, and members with equal scores by their bytes. A score is never NaN, and
 * -0.0 equals 0.0.
 *
 * <p>Ranges are given by rank. The {@code countBelow} methods convert a score or a member to a rank in logarithmic
 * time.
 */
public interface SortedSetValue extends Value {

    /** The member's score, or NaN if it is absent. */
    double score(Bytes member);

    /**
     * Sets a member's score. Returns the old score, or NaN if the member is new. Setting an equal score changes
     * nothing.
     */
    double put(Bytes member, double score);

    /** Removes a member, and returns whether it was there. */
    boolean remove(Bytes member);

    /** The member's rank, or -1 if it is absent. */
    long rank(Bytes member);

    /** How many members have a lower score, or, if {@code orEqual}, at most that score. */
    long countBelow(double score, boolean orEqual);

    /**
     * Returns how many members are less than the given bytes, or less than or equal if {@code orEqual}. The result is
     * meaningful only if the members are in byte order, as they are when all scores are equal.
     */
    long countBelow(Bytes member, boolean orEqual);

    /** Visits {@code count} members, starting at the rank and going up, or down if {@code descending}. */
    void visit(long rank, long count, boolean descending, ObjDoubleConsumer<Bytes> visitor);

    /** Removes {@code count} members, starting at the rank and going up. */
    void removeRange(long rank, long count);

    /** Visits some members with their scores; see {@link SetValue#scan}. */
    long scan(long cursor, int count, ObjDoubleConsumer<Bytes> visitor);

    /**
     * Computes {@link #countBelow(Bytes, boolean)} by binary search over the ranks. Engines use it when the scores
     * differ.
     */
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
