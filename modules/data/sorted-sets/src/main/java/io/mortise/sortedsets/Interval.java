package io.mortise.sortedsets;

import io.mortise.api.command.Arguments;
import io.mortise.api.value.SortedSetValue;

/** A range as a request gives it. It is read before the key, since a bad range is reported before a wrong type. */
@FunctionalInterface
interface Interval {
    /** The members of the set that lie within the range. */
    Span in(SortedSetValue set);

    /** Reads two inclusive ranks, which count in the direction, or from its far end if they are negative. */
    static Interval ofRanks(Arguments arguments, int startPosition, int stopPosition, Direction direction) {
        long start = arguments.integer(startPosition);
        long stop = arguments.integer(stopPosition);
        return set -> {
            long size = set.size();
            long first = start < 0 ? Math.max(0, size + start) : start;
            long last = stop < 0 ? size + stop : Math.min(stop, size - 1);
            return first > last ? Span.EMPTY : Span.all(set).page(first, last - first + 1, direction);
        };
    }

    /** Reads two scores, each of which is excluded if {@code (} precedes it. */
    static Interval ofScores(Arguments arguments, int minPosition, int maxPosition) {
        return between(Bound.ofScore(arguments.bytes(minPosition)), Bound.ofScore(arguments.bytes(maxPosition)));
    }

    /** Reads two of {@code [included}, {@code (excluded}, {@code -} and {@code +}. */
    static Interval ofNames(Arguments arguments, int minPosition, int maxPosition) {
        return between(Bound.ofName(arguments.bytes(minPosition)), Bound.ofName(arguments.bytes(maxPosition)));
    }

    private static Interval between(Bound min, Bound max) {
        return set -> Span.between(min.cut(set, false), max.cut(set, true));
    }
}
