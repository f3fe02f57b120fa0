package io.mortise.engines.heap.memory;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The sizes that slots come in: every multiple of 8 up to 256 bytes, then steps of about an eighth, each as wide as it
 * can be without fewer slots fitting a page.
 */
final class SizeClasses {

    private static final int FINE_LIMIT = 256;

    private static final int[] SIZES = IntStream.iterate(
                    Slabs.UNIT, size -> size < Arena.MAX_SLOT_BYTES * 9 / 8, SizeClasses::next)
            .toArray();

    private static final int[] CLASS_BY_UNITS = IntStream.rangeClosed(0, Arena.MAX_SLOT_BYTES / Slabs.UNIT)
            .map(units -> Arrays.binarySearch(SIZES, units * Slabs.UNIT))
            .map(found -> found < 0 ? -found - 1 : found)
            .toArray();

    private SizeClasses() {}

    /** The number of the smallest class that holds that many bytes. */
    static int of(int bytes) {
        return CLASS_BY_UNITS[(bytes + Slabs.UNIT - 1) / Slabs.UNIT];
    }

    static int slotBytes(int sizeClass) {
        return SIZES[sizeClass];
    }

    private static int next(int size) {
        if (size < FINE_LIMIT) {
            return size + Slabs.UNIT;
        }
        int slotsInPage = Page.MAX_BYTES / (size + size / 10);
        return Page.MAX_BYTES / slotsInPage / Slabs.UNIT * Slabs.UNIT;
    }
}
