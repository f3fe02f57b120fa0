package io.mortise.probabilistic;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedMapValue;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The k most frequent items of a {@link TopK}, as a binary heap with the lowest count at its root. The heap always has k
 * entries, of which those without an item are all zeros. Each item is a field of its own, so entries move without it.
 *
 * <pre>
 * array 1      | fingerprint: 4 | count: 4 | number of the item's array: 4 | item's length: 4 | ...
 * array 2...   | item |
 * </pre>
 */
final class TopKHeap {

    static final int ARRAY = 1;
    static final int ENTRY_BYTES = 16;
    static final int ABSENT = -1;

    private static final Bytes ENTRIES = Fields.array(ARRAY);

    private final SortedMapValue map;
    private final int size;

    TopKHeap(SortedMapValue map, int size) {
        this.map = map;
        this.size = size;
    }

    Entry get(int index) {
        Bytes entry = map.read(ENTRIES, index * ENTRY_BYTES, ENTRY_BYTES);
        return new Entry(
                LittleEndian.int32(entry, 0),
                LittleEndian.unsigned32(entry, 4),
                LittleEndian.int32(entry, 8),
                LittleEndian.int32(entry, 12));
    }

    void set(int index, Entry entry) {
        ByteBuffer bytes =
                LittleEndian.allocate(ENTRY_BYTES).putInt(entry.fingerprint).putInt((int) entry.count);
        map.write(
                ENTRIES,
                index * ENTRY_BYTES,
                LittleEndian.bytes(bytes.putInt(entry.itemArray).putInt(entry.itemLength)));
    }

    /** Returns a view of the entry's item, or null if it has none. */
    @Nullable
    Bytes item(Entry entry) {
        return entry.hasItem() ? map.get(Fields.array(entry.itemArray)) : null;
    }

    /** Stores an item in a new array, and returns its entry. */
    Entry newEntry(Bytes item, int fingerprint, long count) {
        return store((int) map.size() - 1, item, fingerprint, count);
    }

    /** Returns the index of the item's entry, or {@link #ABSENT}. */
    int indexOf(Bytes item, int fingerprint) {
        for (int first = 0, count; first < size; first += count) {
            count = Math.min(Fields.BLOCK_BYTES / ENTRY_BYTES, size - first);
            Bytes block = map.read(ENTRIES, first * ENTRY_BYTES, count * ENTRY_BYTES);
            for (int index = 0; index < count; index++) {
                if (LittleEndian.int32(block, index * ENTRY_BYTES) == fingerprint
                        && item.equals(item(get(first + index)))) {
                    return first + index;
                }
            }
        }
        return ABSENT;
    }

    /** Gives the item that count, if need be in the place of the root's item. Returns the item that has left, or null. */
    @Nullable
    Bytes offer(Bytes item, int fingerprint, long count) {
        int index = indexOf(item, fingerprint);
        if (index != ABSENT) {
            sink(index, new Entry(fingerprint, count, get(index).itemArray, item.length()));
            return null;
        }
        Entry root = get(0);
        Bytes expelled = root.hasItem() ? requireNonNull(item(root)).copy() : null;
        sink(0, root.hasItem() ? store(root.itemArray, item, fingerprint, count) : newEntry(item, fingerprint, count));
        return expelled;
    }

    /** The entries with a count, from the highest count down. */
    List<Entry> ranking() {
        return IntStream.range(0, size)
                .mapToObj(this::get)
                .filter(entry -> entry.count > 0)
                .sorted(Comparator.comparingLong(Entry::count).reversed())
                .toList();
    }

    private Entry store(int array, Bytes item, int fingerprint, long count) {
        map.put(Fields.array(array), item);
        return new Entry(fingerprint, count, array, item.length());
    }

    /**
     * Puts the entry at the index or below it. As in RedisBloom, it passes an equal count only in its first step, which
     * decides the order of items with the same count.
     */
    private void sink(int start, Entry entry) {
        int hole = start;
        for (int child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
            Entry lower = get(child);
            if (child + 1 < size && get(child + 1).count < lower.count) {
                lower = get(++child);
            }
            if (lower.count > entry.count || (lower.count == entry.count && hole != start)) {
                break;
            }
            set(hole, lower);
            hole = child;
        }
        set(hole, entry);
    }

    /** One place in the heap. Its {@code itemArray} is 0 if it has no item. */
    record Entry(int fingerprint, long count, int itemArray, int itemLength) {

        boolean hasItem() {
            return itemArray != 0;
        }
    }
}
