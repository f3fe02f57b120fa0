package io.mortise.search.index;

import io.mortise.api.keyspace.Key;
import java.util.BitSet;

/** How many documents an index has in each hash slot. */
final class SlotCounts {

    static final long BYTES = (long) Key.SLOTS * Integer.BYTES;

    private final int[] counts = new int[Key.SLOTS];
    private final BitSet occupied = new BitSet();

    void add(int slot, int change) {
        counts[slot] += change;
        occupied.set(slot, counts[slot] > 0);
    }

    BitSet occupied() {
        return occupied;
    }
}
