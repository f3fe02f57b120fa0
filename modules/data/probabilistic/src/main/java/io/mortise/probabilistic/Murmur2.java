package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;

/** Austin Appleby's MurmurHash2 and MurmurHash64A. The libraries that have them take neither a range nor a 64-bit seed. */
final class Murmur2 {

    static final int MULTIPLIER_32 = 0x5bd1e995;
    static final long MULTIPLIER_64 = 0xc6a4a7935bd1e995L;

    private Murmur2() {}

    static int hash32(Bytes item, int seed) {
        int hash = seed ^ item.length();
        int whole = item.length() & -Integer.BYTES;
        for (int offset = 0; offset < whole; offset += Integer.BYTES) {
            int word = LittleEndian.int32(item, offset) * MULTIPLIER_32;
            hash = (hash * MULTIPLIER_32) ^ ((word ^ (word >>> 24)) * MULTIPLIER_32);
        }
        if (whole < item.length()) {
            hash = (hash ^ (int) tail(item, whole)) * MULTIPLIER_32;
        }
        hash = (hash ^ (hash >>> 13)) * MULTIPLIER_32;
        return hash ^ (hash >>> 15);
    }

    static long hash64(Bytes item, long seed) {
        long hash = seed ^ (item.length() * MULTIPLIER_64);
        int whole = item.length() & -Long.BYTES;
        for (int offset = 0; offset < whole; offset += Long.BYTES) {
            hash = (hash ^ (mix(LittleEndian.int64(item, offset) * MULTIPLIER_64) * MULTIPLIER_64)) * MULTIPLIER_64;
        }
        if (whole < item.length()) {
            hash = (hash ^ tail(item, whole)) * MULTIPLIER_64;
        }
        return mix(mix(hash) * MULTIPLIER_64);
    }

    /** The cell of an item in a sketch whose rows follow each other. Each row's number is its seed. */
    static int cell(Bytes item, int row, int width) {
        return row * width + Integer.remainderUnsigned(hash32(item, row), width);
    }

    private static long mix(long word) {
        return word ^ (word >>> 47);
    }

    private static long tail(Bytes item, int from) {
        long word = 0;
        for (int index = item.length() - 1; index >= from; index--) {
            word = (word << Byte.SIZE) | (item.at(index) & 0xff);
        }
        return word;
    }
}
