package io.mortise.engines.paged;

import io.mortise.api.engine.Entry;

/**
 * The usage of a partition's keys that were read since they were last written, so that a read writes no record. The
 * table has a fixed size; a key that is pushed out of it falls back to the usage in its record, and so looks older.
 *
 * <pre>
 * slot:  | part of the record's mixed id: 39 bits | 1 | usage: 24 bits |
 * </pre>
 */
final class UsageCache {

    private static final int SLOTS_PER_STORE = 1 << 16;
    private static final int WAYS = 8;
    private static final long TAKEN = Entry.MAX_USAGE + 1L;
    private static final int TAG_SHIFT = 25;

    private final long[] slots;
    private int evictions;

    UsageCache(int partitions) {
        slots = new long[Math.max(SLOTS_PER_STORE / partitions, WAYS)];
    }

    int get(long id, int fallback) {
        int slot = find(id, tag(id));
        return slot < 0 ? fallback : (int) slots[slot] & Entry.MAX_USAGE;
    }

    /** Loads the key's slots, and returns a number that depends on them. It needs no lock. */
    long touch(long id) {
        return slots[bucket(id)] + slots[bucket(id) + WAYS - 1];
    }

    /** Like {@link #get}, and forgets the key. */
    int take(long id, int fallback) {
        int slot = find(id, tag(id));
        if (slot < 0) {
            return fallback;
        }
        int usage = (int) slots[slot] & Entry.MAX_USAGE;
        slots[slot] = 0;
        return usage;
    }

    void put(long id, int usage) {
        int slot = find(id, tag(id));
        if (slot < 0) {
            slot = find(id, 0);
        }
        if (slot < 0) {
            slot = bucket(id) + (evictions++ & (WAYS - 1));
        }
        slots[slot] = tag(id) | usage;
    }

    private int find(long id, long tag) {
        int first = bucket(id);
        for (int slot = first; slot < first + WAYS; slot++) {
            if ((slots[slot] & -TAKEN) == tag) {
                return slot;
            }
        }
        return -1;
    }

    private int bucket(long id) {
        return (int) (mix(id) >>> 40) & (slots.length - WAYS);
    }

    private static long tag(long id) {
        return mix(id) << TAG_SHIFT | TAKEN;
    }

    private static long mix(long id) {
        return id * 0x9E3779B97F4A7C15L;
    }
}
