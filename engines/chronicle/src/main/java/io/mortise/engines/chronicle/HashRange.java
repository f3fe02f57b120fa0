package io.mortise.engines.chronicle;

/** The keys whose {@linkplain #position positions} start with the same {@code depth} bits, which are {@code prefix}. */
record HashRange(int prefix, int depth) {

    static final HashRange ALL = new HashRange(0, 0);

    private static final int BITS = 31;

    /**
     * The first {@code depth} bits of a key's position. Positions are twice as dense at the start as at the end. Evenly
     * spread, they would fill all segments at the same moment, and the files would double in one burst.
     */
    static int position(long key, int depth) {
        long even = key >>> (Long.SIZE - BITS);
        long skewed = (((even * even) >>> BITS) + 2 * even) / 3;
        return (int) (skewed >>> (BITS - depth));
    }

    boolean contains(long key) {
        return position(key, depth) == prefix;
    }

    HashRange lowerHalf() {
        return new HashRange(2 * prefix, depth + 1);
    }

    HashRange upperHalf() {
        return new HashRange(2 * prefix + 1, depth + 1);
    }
}
