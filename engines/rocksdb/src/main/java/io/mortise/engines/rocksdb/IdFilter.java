package io.mortise.engines.rocksdb;

import com.carrotsearch.hppc.BitMixer;

/** A Bloom filter of record ids. All bits of an id lie in one word. One thread adds ids, and any thread may test them. */
final class IdFilter {

    private static final int BITS_SET_PER_ID = 4;
    private static final int BIT_INDEX_WIDTH = 6;

    private final long[] words;

    IdFilter(long bytes) {
        words = new long[Math.toIntExact(bytes / Long.BYTES)];
    }

    void add(long id) {
        long hash = BitMixer.mix64(id);
        words[wordOf(hash)] |= bitsOf(hash);
    }

    boolean mayContain(long id) {
        long hash = BitMixer.mix64(id);
        return (~words[wordOf(hash)] & bitsOf(hash)) == 0;
    }

    private int wordOf(long hash) {
        return (int) (((hash >>> Integer.SIZE) * words.length) >>> Integer.SIZE);
    }

    private static long bitsOf(long hash) {
        long bits = 0;
        for (int bit = 0; bit < BITS_SET_PER_ID; bit++) {
            bits |= 1L << (hash >>> (bit * BIT_INDEX_WIDTH));
        }
        return bits;
    }
}
