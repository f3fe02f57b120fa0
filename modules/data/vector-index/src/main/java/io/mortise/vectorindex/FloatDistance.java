package io.mortise.vectorindex;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.mortise.api.bytes.Bytes;
import java.nio.ByteBuffer;

/**
 * The distance between vectors of floats, by any metric.
 *
 * <p>The JIT compiler keeps a sum of floats in order, so it would add them one at a time. Here each term is added to the one
 * 32 places before it. That loop becomes SIMD instructions, and leaves 32 partial sums at the end of the array.
 */
final class FloatDistance implements Distance {

    private static final int LANES = 32;

    private final Metric metric;

    /** Both arrays start with {@link #LANES} zeros. */
    private final float[] own;

    private final float[] terms;

    FloatDistance(VectorSpace space, Bytes encoded) {
        metric = space.metric();
        own = new float[LANES + space.dimensions()];
        terms = new float[own.length];
        copy(encoded, own);
    }

    @Override
    public float to(Bytes encoded) {
        copy(encoded, terms);
        if (metric == Metric.L2) {
            addSquaredDifferences(terms, own);
        } else {
            addProducts(terms, own);
        }
        float sum = 0;
        for (int index = terms.length - LANES; index < terms.length; index++) {
            sum += terms[index];
        }
        float distance = metric == Metric.L2 ? sum : 1 - sum;
        return !Float.isNaN(distance) ? distance : metric == Metric.COSINE ? 2 : Float.POSITIVE_INFINITY;
    }

    private static void addProducts(float[] terms, float[] own) {
        for (int index = LANES; index < terms.length; index++) {
            terms[index] = terms[index] * own[index] + terms[index - LANES];
        }
    }

    private static void addSquaredDifferences(float[] terms, float[] own) {
        for (int index = LANES; index < terms.length; index++) {
            float difference = terms[index] - own[index];
            terms[index] = difference * difference + terms[index - LANES];
        }
    }

    private static void copy(Bytes encoded, float[] target) {
        ByteBuffer.wrap(encoded.array(), encoded.offset(), encoded.length())
                .order(LITTLE_ENDIAN)
                .asFloatBuffer()
                .get(target, LANES, target.length - LANES);
    }
}
