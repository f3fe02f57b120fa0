package io.mortise.sortedsets;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedSetValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjDoubleConsumer;

/**
 * A range of ranks in a sorted set.
 *
 * @param first the lowest rank, which is meaningless if the range is empty
 * @param count the number of members
 */
record RankRange(long first, long count) {
    static final RankRange EMPTY = new RankRange(0, 0);

    /** Returns the ranks from {@code first}, inclusive, to {@code end}, exclusive. */
    static RankRange between(long first, long end) {
        return new RankRange(first, Math.max(0, end - first));
    }

    static RankRange all(SortedSetValue set) {
        return new RankRange(0, set.size());
    }

    /** Skips some members and keeps at most {@code limit}. A negative offset keeps none, a negative limit all. */
    RankRange page(long offset, long limit, Direction direction) {
        if (offset < 0 || offset >= count) {
            return EMPTY;
        }
        long kept = limit < 0 ? count - offset : Math.min(limit, count - offset);
        return new RankRange(direction == Direction.ASCENDING ? first + offset : first + count - offset - kept, kept);
    }

    /** Returns a request that consists of the given arguments, followed by this range's first and last rank. */
    List<Bytes> asRanks(Bytes... before) {
        List<Bytes> arguments = new ArrayList<>(List.of(before));
        arguments.add(Bytes.of(count > 0 ? first : 1));
        arguments.add(Bytes.of(count > 0 ? first + count - 1 : 0));
        return arguments;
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
