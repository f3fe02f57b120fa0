package io.mortise.vectorindex;

import io.mortise.api.bytes.Bytes;

/**
 * The cosine distance between vectors of signed bytes.
 *
 * <p>The JIT compiler turns a loop on ints into SIMD instructions, but not a loop that widens bytes. So the loop reads four
 * bytes as one int, and gets two products from each multiplication:
 *
 * <pre>
 * (a + b·2¹⁶) · (d + c·2¹⁶) = a·d + (a·c + b·d)·2¹⁶   modulo 2³²
 * </pre>
 *
 * The upper half, rounded, is {@code a·c + b·d}, which fits in 16 bits. On Java 25 this is as fast as the incubating Vector
 * API, and it needs no flag.
 */
final class Int8Distance implements Distance {

    private static final int SIGN_BITS = 0x80808080;
    private static final int LOW_BYTES = 0x00ff00ff;
    private static final int HALF = 0x8000;

    private final VectorSpace space;
    private final float unit;

    /** For each four components, the first and third with their places exchanged; likewise the second and fourth. */
    private final int[] evenPairs;

    private final int[] oddPairs;

    Int8Distance(VectorSpace space, Bytes encoded) {
        this.space = space;
        this.unit = space.range(encoded) / VectorSpace.INT8_LIMIT;
        int words = (space.dimensions() + Integer.BYTES - 1) / Integer.BYTES;
        evenPairs = new int[words];
        oddPairs = new int[words];
        byte[] array = encoded.array();
        int offset = encoded.offset();
        for (int index = 0; index < words; index++) {
            evenPairs[index] = (int) LittleEndian.INT.get(array, offset + Integer.BYTES * index);
        }
        // The last word may reach into the norm. Zeros here cancel those bytes of the other vector too.
        evenPairs[words - 1] &= -1 >>> (Byte.SIZE * (Integer.BYTES * words - space.dimensions()));
        for (int index = 0; index < words; index++) {
            int exchanged = evenPairs[index] << Short.SIZE | evenPairs[index] >>> Short.SIZE;
            evenPairs[index] = pair(exchanged);
            oddPairs[index] = pair(exchanged >>> Byte.SIZE);
        }
    }

    @Override
    public float to(Bytes encoded) {
        float cosine = dotProduct(encoded.array(), encoded.offset(), evenPairs, oddPairs)
                * (unit * (space.range(encoded) / VectorSpace.INT8_LIMIT));
        return cosine >= 1 ? 0 : cosine > -1 ? 1 - cosine : 2;
    }

    private static int dotProduct(byte[] array, int offset, int[] evenPairs, int[] oddPairs) {
        int sum = 0;
        for (int index = 0; index < evenPairs.length; index++) {
            int word = (int) LittleEndian.INT.get(array, offset + Integer.BYTES * index);
            sum += ((pair(word) * evenPairs[index] + HALF) >> Short.SIZE)
                    + ((pair(word >>> Byte.SIZE) * oddPairs[index] + HALF) >> Short.SIZE);
        }
        return sum;
    }

    /** Returns {@code a + b·2¹⁶} for the word's first and third signed bytes. */
    private static int pair(int word) {
        return ((word ^ SIGN_BITS) & LOW_BYTES) - (SIGN_BITS & LOW_BYTES);
    }
}
