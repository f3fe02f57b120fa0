package io.mortise.sortedsets;

import io.mortise.api.command.Arguments;
import io.mortise.api.value.SortedSetValue;

/**
 * A parsed range, not yet applied to a set. It is parsed before the key is opened, because Redis reports a bad range
 * before a wrong type.
 */
@FunctionalInterface
interface RangeSpec {
    /** The members of the set that lie within the range. */
    RankRange in(SortedSetValue set);

    /** Parses two inclusive ranks that count in the given direction. A negative rank counts from the opposite end. */
    static RangeSpec ofRanks(Arguments arguments, int startPosition, int stopPosition, Direction direction) {
        long start = arguments.integer(startPosition);
        long stop = arguments.integer(stopPosition);
        return set -> {
            long size = set.size();
            long first = start < 0 ? Math.max(0, size + start) : start;
            long last = stop < 0 ? size + stop : Math.min(stop, size - 1);
            return first > last ? RankRange.EMPTY : RankRange.all(set).page(first, last - first + 1, direction);
        };
    }

    /** Reads two scores, each of which is excluded if {@code (} precedes it. */
    static RangeSpec ofScores(Arguments arguments, int minPosition, int maxPosition) {
        return between(
                RangeBound.ofScore(arguments.bytes(minPosition)), RangeBound.ofScore(arguments.bytes(maxPosition)));
    }

    /** Parses two lexicographic bounds. Each is {@code [inclusive}, {@code (exclusive}, {@code -} or {@code +}. */
    static RangeSpec ofLex(Arguments arguments, int minPosition, int maxPosition) {
        return between(RangeBound.ofLex(arguments.bytes(minPosition)), RangeBound.ofLex(arguments.bytes(maxPosition)));
    }

    private static RangeSpec between(RangeBound min, RangeBound max) {
        return set -> RankRange.between(min.toRank(set, false), max.toRank(set, true));
    }
}
