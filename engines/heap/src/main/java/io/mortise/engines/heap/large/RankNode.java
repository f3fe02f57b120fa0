package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import java.util.Arrays;

/**
 * A node of a {@link RankTree}: a sorted run of entries, each an order and an item, side by side in one array.
 *
 * <pre>
 * | order | item | order | item | ...
 * </pre>
 *
 * The array grows and shrinks in steps, so a node that is half full does not take the room of a full one.
 */
abstract sealed class RankNode permits RankLeaf, RankBranch {

    static final int MAX_ENTRIES = 64;

    private static final int STEP = 8;
    private static final int GROUP = 8;
    private static final int ENTRIES_PER_LINE = 4;

    private final int generation;
    private long[] cells = {};
    private int count;

    RankNode(int generation) {
        this.generation = generation;
    }

    /** A node of the same kind, without entries. */
    abstract RankNode emptySibling(int newGeneration);

    /** The bytes that decide between equal orders. */
    abstract Bytes key(int index, RecordLog log);

    /** The number of records under this node. */
    abstract long size();

    final int generation() {
        return generation;
    }

    final int count() {
        return count;
    }

    final long order(int index) {
        return cells[2 * index];
    }

    final long item(int index) {
        return cells[2 * index + 1];
    }

    final void setItem(int index, long item) {
        cells[2 * index + 1] = item;
    }

    /** The index of the first entry, from {@code first} on, that is not below the given one, nor equal if so asked. */
    final int search(int first, long order, Bytes key, boolean orEqual, RecordLog log) {
        int low = Math.max(first, countBelow(order));
        int high = low;
        for (int step = 1; high < count && order(high) == order; step *= 2) {
            high = Math.min(count, high + step);
        }
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (order(middle) == order && key(middle, log).compareTo(key) < (orEqual ? 1 : 0)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /**
     * The number of entries with a lower order. It finds the group of eight and then the place in it, each by counting
     * with no branch, because the processor would guess a binary search's branches wrong half the time.
     */
    final int countBelow(long order) {
        if (count == 0) {
            return 0;
        }
        int group = Math.min(GROUP * countBelow(order, GROUP - 1, GROUP), count);
        int below = Math.min(group + countBelow(order, group, 1), count);
        while (below < count && order(below) < order) { // The counts have ignored the lowest bit.
            below++;
        }
        return below;
    }

    /** Loads the node's object, and returns a number that depends on it. */
    final int touchHeader() {
        return cells.length;
    }

    /** Loads all cache lines of the entries at once, and returns a number that depends on them. */
    long touchEntries() {
        long loaded = 0;
        for (int index = 0; index < count; index += ENTRIES_PER_LINE) {
            loaded += item(index);
        }
        return loaded;
    }

    final void insert(int index, long order, long item) {
        reserve(count + 1);
        copyEntries(index, this, index + 1, count - index);
        cells[2 * index] = order;
        setItem(index, item);
        count++;
    }

    /** Appends the entries of a node of the same kind, from the index on. */
    final void append(RankNode source, int from) {
        int length = source.count - from;
        reserve(count + length);
        source.copyEntries(from, this, count, length);
        count += length;
    }

    final void remove(int index, int length) {
        copyEntries(index + length, this, index, count - index - length);
        count -= length;
        clearReferences(count, count + length);
        if (cells.length / 2 - count > STEP + STEP / 2) {
            resize(capacityFor(count));
        }
    }

    void copyEntries(int from, RankNode target, int to, int length) {
        System.arraycopy(cells, 2 * from, target.cells, 2 * to, 2 * length);
    }

    void resize(int capacity) {
        cells = Arrays.copyOf(cells, 2 * capacity);
    }

    /** Clears the references in a range of unused entries, for the garbage collector. */
    void clearReferences(int from, int to) {}

    /** Samples seven entries, and counts those below the order. The last entry stands in for any past the end. */
    private int countBelow(long order, int first, int step) {
        long[] entries = cells;
        int last = count - 1;
        long below = 0;
        for (int sample = 0; sample < GROUP - 1; sample++) {
            below += ((entries[2 * Math.min(first + sample * step, last)] >> 1) - (order >> 1)) >>> (Long.SIZE - 1);
        }
        return (int) below;
    }

    private void reserve(int entries) {
        if (2 * entries > cells.length) {
            resize(capacityFor(entries));
        }
    }

    private static int capacityFor(int entries) {
        return Math.min((entries / STEP + 1) * STEP, MAX_ENTRIES);
    }
}
