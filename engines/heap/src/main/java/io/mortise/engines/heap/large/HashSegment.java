package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;

/**
 * One part of a {@link HashIndex}: a small table with linear probing, which never fills up.
 *
 * <pre>
 * slot:  | tag:28 | address:36 |      0 if empty
 * </pre>
 *
 * The tag is part of the key's hash, and never 0. Its high bits choose the slot where probing starts, so a table is
 * rebuilt without reading a record, and a probe reads hardly any record but the right one.
 */
final class HashSegment {

    static final int TAG_BITS = Long.SIZE - RecordLog.ADDRESS_BITS;
    static final long EMPTY = 0;

    private static final long ADDRESS_MASK = (1L << RecordLog.ADDRESS_BITS) - 1;

    private final int generation;
    private final long[] slots;
    private int count;

    /** An empty segment that will be about two thirds full with that many entries. */
    HashSegment(int generation, int expected) {
        this(generation, new long[expected + expected / 2 + 4], 0);
    }

    private HashSegment(int generation, long[] slots, int count) {
        this.generation = generation;
        this.slots = slots;
        this.count = count;
    }

    static long entry(int tag, long address) {
        return (long) tag << RecordLog.ADDRESS_BITS | address;
    }

    static int tag(long entry) {
        return (int) (entry >>> RecordLog.ADDRESS_BITS);
    }

    static long address(long entry) {
        return entry & ADDRESS_MASK;
    }

    HashSegment copy(int newGeneration) {
        return new HashSegment(newGeneration, slots.clone(), count);
    }

    int generation() {
        return generation;
    }

    int count() {
        return count;
    }

    int capacity() {
        return slots.length;
    }

    long entryAt(int slot) {
        return slots[slot];
    }

    boolean isCrowded() {
        return count * 6L >= slots.length * 5L - 6;
    }

    boolean isSparse() {
        return count * 3L + 8 < slots.length;
    }

    /** The address of the key's record, or {@link HashIndex#ABSENT}. */
    long find(int tag, Bytes key, RecordLog log) {
        for (int slot = home(tag); slots[slot] != EMPTY; slot = next(slot)) {
            if (tag(slots[slot]) == tag && key.equals(log.key(address(slots[slot])))) {
                return address(slots[slot]);
            }
        }
        return HashIndex.ABSENT;
    }

    long entryAtHome(int tag) {
        return slots[home(tag)];
    }

    /** The first entry with the tag, or {@link #EMPTY}. It reads no record. */
    long firstWith(int tag) {
        int slot = home(tag);
        while (slots[slot] != EMPTY && tag(slots[slot]) != tag) {
            slot = next(slot);
        }
        return slots[slot];
    }

    void add(long entry) {
        slots[probe(tag(entry), EMPTY)] = entry;
        count++;
    }

    /** Adds those entries of the other segment whose tag has the wanted bits under the mask. */
    void addAll(HashSegment other, int mask, int wanted) {
        for (long entry : other.slots) {
            if (entry != EMPTY && (tag(entry) & mask) == wanted) {
                add(entry);
            }
        }
    }

    void replace(long entry, long replacement) {
        slots[probe(tag(entry), entry)] = replacement;
    }

    /** Removes an entry, and moves up those that had probed past it, so that no tombstone is needed. */
    void remove(long entry) {
        int hole = probe(tag(entry), entry);
        for (int slot = next(hole); slots[slot] != EMPTY; slot = next(slot)) {
            if (distance(home(tag(slots[slot])), slot) >= distance(hole, slot)) {
                slots[hole] = slots[slot];
                hole = slot;
            }
        }
        slots[hole] = EMPTY;
        count--;
    }

    private int probe(int tag, long wanted) {
        int slot = home(tag);
        while (slots[slot] != wanted) {
            slot = next(slot);
        }
        return slot;
    }

    private int home(int tag) {
        return (int) (((long) tag * slots.length) >>> TAG_BITS);
    }

    private int next(int slot) {
        return slot + 1 == slots.length ? 0 : slot + 1;
    }

    private int distance(int from, int to) {
        return to >= from ? to - from : to - from + slots.length;
    }
}
