package io.mortise.sortedsets;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedSetValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjDoubleConsumer;

/**
 * Neighbouring members of a sorted set.
 *
 * @param first the lowest of their ranks
 * @param count how many there are; if none, {@code first} means nothing
 */
record Span(long first, long count) {
    static final Span EMPTY = new Span(0, 0);

    /** The ranks from {@code first} up to, and without, {@code end}. */
    static Span between(long first, long end) {
        return new Span(first, Math.max(0, end - first));
    }

    static Span all(SortedSetValue set) {
        return new Span(0, set.size());
    }

    /** Skips some members and keeps at most {@code limit}. A negative offset keeps none, a negative limit all. */
    Span page(long offset, long limit, Direction direction) {
        if (offset < 0 || offset >= count) {
            return EMPTY;
        }
        long kept = limit < 0 ? count - offset : Math.min(limit, count - offset);
        return new Span(direction == Direction.ASCENDING ? first + offset : first + count - offset - kept, kept);
    }

    /** The words of a request that names these members by their first and last rank. */
    List<Bytes> asRanks(Bytes... before) {
        List<Bytes> words = new ArrayList<>(List.of(before));
        words.add(Bytes.of(count > 0 ? first : 1));
        words.add(Bytes.of(count > 0 ? first + count - 1 : 0));
        return words;
    }

    void visit(SortedSetValue set, Direction direction, ObjDoubleConsumer<Bytes> visitor) {
        if (count > 0) {
            boolean descending = direction == Direction.DESCENDING;
            set.visit(descending ? first + count - 1 : first, count, descending, visitor);
        }
    }

    void removeFrom(SortedSetValue set) {
        if (count > 0) {
            set.removeRange(first, count);
        }
    }
}
