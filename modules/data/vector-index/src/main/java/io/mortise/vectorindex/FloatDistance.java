package io.mortise.vectorindex;

import io.mortise.api.bytes.Bytes;

/** The distance between vectors of floats, by any metric. */
final class FloatDistance implements Distance {

    private final Metric metric;
    private final float[] own;

    FloatDistance(VectorSpace space, Bytes encoded) {
        metric = space.metric();
        own = new float[space.dimensions()];
        for (int index = 0; index < own.length; index++) {
            own[index] = LittleEndian.floatAt(encoded, index * Float.BYTES);
        }
    }

    @Override
    public float to(Bytes encoded) {
        float sum = 0;
        for (int index = 0; index < own.length; index++) {
            float other = LittleEndian.floatAt(encoded, index * Float.BYTES);
            sum += metric == Metric.L2 ? (other - own[index]) * (other - own[index]) : other * own[index];
        }
        float distance = metric == Metric.L2 ? sum : 1 - sum;
        return !Float.isNaN(distance) ? distance : metric == Metric.COSINE ? 2 : Float.POSITIVE_INFINITY;
    }
}
