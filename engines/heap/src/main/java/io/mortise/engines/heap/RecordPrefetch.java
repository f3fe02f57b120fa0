package io.mortise.engines.heap;

import static io.mortise.engines.heap.memory.LittleEndian.getShort;

import io.mortise.engines.heap.index.KeyPointer;
import io.mortise.engines.heap.memory.Slabs;

/**
 * Loads many records into the processor's cache at once, without locks. The processor overlaps only as many misses as
 * fit in its window of a few hundred instructions, so the first loop does nothing but load.
 */
final class RecordPrefetch {

    private static final int CACHE_LINE = 64;

    /** How much of every record is loaded before its length is known. */
    private static final int FIRST_BYTES = Slabs.READABLE_BYTES;

    /** How much of a longer record is loaded. Beyond that, the processor notices the sequential read by itself. */
    private static final int MOST_BYTES = 640;

    private RecordPrefetch() {}

    /** Returns a number that depends on all loads. A pointer may be {@link KeyPointer#NONE}, or out of date. */
    static int touch(Slabs memory, long[] pointers) {
        try {
            return touchStarts(memory.arrays(), pointers);
        } catch (IndexOutOfBoundsException slabDropped) {
            return 0;
        }
    }

    private static int touchStarts(byte[][] slabs, long[] pointers) {
        int loaded = 0;
        int longValues = 0;
        for (long pointer : pointers) {
            byte[] slab = slabs[Slabs.number(KeyPointer.address(pointer))];
            int first = Slabs.offset(pointer);
            loaded += slab[first + FIRST_BYTES - 1] + slab[first + CACHE_LINE - Long.BYTES];
            // A value of 128 bytes or more has the top bit of its length's low byte set, or any bit of the high byte.
            longValues |= slab[first + KeyRecord.VALUE_LENGTH] >> 7 | slab[first + KeyRecord.VALUE_LENGTH + 1];
        }
        return longValues == 0 ? loaded : loaded + touchRests(slabs, pointers);
    }

    private static int touchRests(byte[][] slabs, long[] pointers) {
        int loaded = 0;
        for (long pointer : pointers) {
            byte[] slab = slabs[Slabs.number(KeyPointer.address(pointer))];
            int first = Slabs.offset(pointer);
            int length = KeyRecord.HEADER
                    + Long.BYTES
                    + getShort(slab, first + KeyRecord.NAME_LENGTH)
                    + getShort(slab, first + KeyRecord.VALUE_LENGTH);
            for (int at = Math.min(length, MOST_BYTES) - 1; at >= FIRST_BYTES; at -= CACHE_LINE) {
                loaded += slab[first + at];
            }
        }
        return loaded;
    }
}
