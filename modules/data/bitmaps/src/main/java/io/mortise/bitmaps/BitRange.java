package io.mortise.bitmaps;

/** A range of bits from {@code from}, inclusive, to {@code to}, exclusive. */
record BitRange(long from, long to) {
    /**
     * The bits of a string between two indexes, both included. A negative index counts from the end, and one before the
     * start stands for the start.
     *
     * @param unit the number of bits that an index counts
     * @param size the string's length in bytes
     */
    static BitRange between(long start, long end, int unit, long size) {
        long units = size * Byte.SIZE / unit;
        long first = Math.min(start < 0 ? Math.max(units + start, 0) : start, units);
        long last = Math.min(end < 0 ? Math.max(units + end, 0) : end, units - 1);
        return new BitRange(first * unit, (last + 1) * unit);
    }

    boolean isEmpty() {
        return from >= to;
    }
}
