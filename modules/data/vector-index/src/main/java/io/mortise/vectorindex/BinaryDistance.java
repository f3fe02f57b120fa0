package io.mortise.vectorindex;

import io.mortise.api.bytes.Bytes;

/** The cosine distance between vectors of signs, which is twice the share of the bits that differ. */
final class BinaryDistance implements Distance {

    private final int dimensions;
    private final long[] words;

    BinaryDistance(VectorSpace space, Bytes encoded) {
        dimensions = space.dimensions();
        words = new long[space.componentBytes() / Long.BYTES];
        for (int index = 0; index < words.length; index++) {
            words[index] = word(encoded, index);
        }
    }

    @Override
    public float to(Bytes encoded) {
        int different = 0;
        for (int index = 0; index < words.length; index++) {
            different += Long.bitCount(words[index] ^ word(encoded, index));
        }
        return different * 2f / dimensions;
    }

    private static long word(Bytes encoded, int index) {
        return (long) LittleEndian.LONG.get(encoded.array(), encoded.offset() + index * Long.BYTES);
    }
}
