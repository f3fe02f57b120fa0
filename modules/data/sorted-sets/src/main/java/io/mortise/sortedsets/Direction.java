package io.mortise.sortedsets;

import io.mortise.api.value.SortedSetValue;

/** The order in which a command counts and returns members. */
enum Direction {
    /** From the lowest score. */
    ASCENDING,
    /** From the highest score. */
    DESCENDING;

    /** Counts a rank in this direction. */
    long rank(long ascendingRank, SortedSetValue set) {
        return this == ASCENDING ? ascendingRank : set.size() - 1 - ascendingRank;
    }
}
