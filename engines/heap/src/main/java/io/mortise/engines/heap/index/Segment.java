package io.mortise.engines.heap.index;

import java.util.Arrays;

/**
 * The pointers whose prefixes share their first {@code depth} bits, as an open-addressing table in order of prefix. It is a
 * bare array, so that a lookup passes through no further object.
 *
 * <pre>
 * | count | capacity, depth | slots that can be a home: capacity | overflow ... | always empty |
 * </pre>
 *
 * A prefix's home is the slot where probing starts: its remaining bits scaled to the capacity, which can be any number. A pointer lies at or
 * after its home, with no empty slot between. Probing never wraps: the array is lengthened instead, and its last slot
 * ends every probe, even one that races with a writer.
 */
final class Segment {

    static final int FIRST_SLOT = 2;
    static final int MIN_CAPACITY = 16;

    /** At least this many slots follow the last home. */
    static final int OVERFLOW = 4;

    private static final int COUNT = 0;
    private static final int SHAPE = 1;
    private static final int LONG_SEARCH = 32;

    // Loads, in percent. A segment is rebuilt to the middle one when it passes either of the others.
    private static final int MIN_LOAD = 35;
    private static final int FRESH_LOAD = 60;
    private static final int MAX_LOAD = 85;

    private Segment() {}

    static long[] empty(int capacity, int depth) {
        long[] segment = new long[FIRST_SLOT + capacity + OVERFLOW + capacity / 256];
        segment[SHAPE] = ((long) capacity << Integer.SIZE) | depth;
        return segment;
    }

    /** A segment of a range of pointers that are in order. */
    static long[] of(long[] pointers, int from, int to, int depth) {
        long[] segment = empty(Math.max(MIN_CAPACITY, (int) ((to - from) * 100L / FRESH_LOAD)), depth);
        int slot = 0;
        for (int index = from; index < to; index++) {
            slot = Math.max(slot + 1, home(segment, KeyPointer.prefix(pointers[index])));
            segment = withRoomAt(segment, slot);
            segment[slot] = pointers[index];
        }
        segment[COUNT] = (long) to - from;
        return segment;
    }

    /** The pointers of the segments, one after the other. */
    static long[] pointers(long[]... segments) {
        long[] pointers =
                new long[Arrays.stream(segments).mapToInt(Segment::count).sum()];
        int next = 0;
        for (long[] segment : segments) {
            for (int slot = FIRST_SLOT; slot < segment.length && next < pointers.length; slot++) {
                pointers[next] = segment[slot];
                next += segment[slot] == KeyPointer.NONE ? 0 : 1;
            }
        }
        return pointers;
    }

    static int count(long[] segment) {
        return (int) segment[COUNT];
    }

    static int depth(long[] segment) {
        return (int) segment[SHAPE];
    }

    static boolean isCrowded(long[] segment) {
        return count(segment) * 100L >= capacity(segment) * MAX_LOAD;
    }

    static boolean isSparse(long[] segment) {
        return capacity(segment) > 2 * MIN_CAPACITY && count(segment) * 100L < capacity(segment) * MIN_LOAD;
    }

    static int home(long[] segment, int prefix) {
        long fraction = Integer.toUnsignedLong(prefix << (KeyPointer.POSITION_SHIFT + depth(segment)));
        return FIRST_SLOT + (int) ((fraction * capacity(segment)) >>> Integer.SIZE);
    }

    /**
     * The slot of the first pointer with that prefix, or where it would go. Keys that arrive in the order of the walk, as
     * from another store, all have their homes at the front and form one long run, so a long search turns to bisecting.
     */
    static int seek(long[] segment, int prefix) {
        return seek(segment, home(segment, prefix), prefix);
    }

    static int seek(long[] segment, int home, int prefix) {
        // The first slots are counted without a branch, because the processor cannot predict how many there are.
        int slot = home
                + countIfPrecedes(segment[home], prefix)
                + countIfPrecedes(segment[home + 1], prefix)
                + countIfPrecedes(segment[home + 2], prefix)
                + countIfPrecedes(segment[home + 3], prefix);
        while (precedes(segment[slot], prefix)) {
            if (++slot - home == LONG_SEARCH) {
                return bisect(segment, slot, prefix);
            }
        }
        return slot;
    }

    /** The slot of a pointer that is there. */
    static int slotOf(long[] segment, long pointer) {
        int slot = seek(segment, KeyPointer.prefix(pointer));
        while (segment[slot] != pointer) {
            slot++;
        }
        return slot;
    }

    /** Adds a pointer, and returns the segment, which may be a longer copy. */
    static long[] add(long[] segment, long pointer) {
        int slot = seek(segment, KeyPointer.prefix(pointer));
        int gap = slot;
        while (segment[gap] != KeyPointer.NONE) {
            gap++;
        }
        long[] target = withRoomAt(segment, gap);
        System.arraycopy(target, slot, target, slot + 1, gap - slot);
        target[slot] = pointer;
        target[COUNT]++;
        return target;
    }

    static void remove(long[] segment, long pointer) {
        int slot = slotOf(segment, pointer);
        while (segment[slot + 1] != KeyPointer.NONE && home(segment, KeyPointer.prefix(segment[slot + 1])) <= slot) {
            segment[slot] = segment[slot + 1];
            slot++;
        }
        segment[slot] = KeyPointer.NONE;
        segment[COUNT]--;
    }

    private static boolean precedes(long pointer, int prefix) {
        return countIfPrecedes(pointer, prefix) != 0;
    }

    /** 1 for a pointer with a smaller prefix, else 0. Subtracting one gives an empty slot the largest prefix. */
    private static int countIfPrecedes(long pointer, int prefix) {
        return (KeyPointer.prefix(pointer - 1) - prefix) >>> (Integer.SIZE - 1);
    }

    /** From a prefix's home on, the pointers that precede it come first, with no empty slot among them. */
    private static int bisect(long[] segment, int from, int prefix) {
        int low = from;
        int high = segment.length - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (precedes(segment[middle], prefix)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static long capacity(long[] segment) {
        return segment[SHAPE] >>> Integer.SIZE;
    }

    private static long[] withRoomAt(long[] segment, int slot) {
        return slot < segment.length - 1 ? segment : Arrays.copyOf(segment, slot + OVERFLOW + slot / 128);
    }
}
