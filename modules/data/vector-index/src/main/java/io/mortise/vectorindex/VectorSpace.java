package io.mortise.vectorindex;

import io.mortise.api.bytes.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Encodes and compares vectors of one length.
 *
 * <pre>
 * encoded vector:  | components | norm: 4 | range: 4 |
 * </pre>
 *
 * For the cosine, the components are divided by the vector's length, which is kept as the <em>norm</em>. For other metrics the
 * norm is 1. The <em>range</em> is the magnitude that 127 stands for in {@link Quantization#INT8}, and otherwise 0. Every
 * step rounds as in Redis's vector sets, so that a replica stores the same bytes as its primary.
 *
 * @param quantization {@link Quantization#FLOAT32}, unless the metric is the cosine
 */
public record VectorSpace(int dimensions, Metric metric, Quantization quantization) {

    static final float INT8_LIMIT = 127;

    private static final int TRAILER_BYTES = 2 * Float.BYTES;

    /** Checks the arguments. */
    public VectorSpace {
        if (dimensions < 1 || (metric != Metric.COSINE && quantization != Quantization.FLOAT32)) {
            throw new IllegalArgumentException(
                    "No vector space has " + dimensions + " dimensions, " + metric + " and " + quantization);
        }
    }

    /** The length of a vector's stored components. */
    public int componentBytes() {
        return switch (quantization) {
            case FLOAT32 -> dimensions * Float.BYTES;
            case INT8 -> dimensions;
            case BINARY -> (dimensions + Long.SIZE - 1) / Long.SIZE * Long.BYTES;
        };
    }

    /** The length of an encoded vector. */
    public int encodedBytes() {
        return componentBytes() + TRAILER_BYTES;
    }

    /** Encodes a vector, which must have this space's dimensions. */
    public Bytes encode(float[] vector) {
        if (vector.length != dimensions) {
            throw new IllegalArgumentException("The vector has " + vector.length + " dimensions, not " + dimensions);
        }
        float norm = metric == Metric.COSINE ? lengthOrOne(vector) : 1;
        float[] scaled = new float[dimensions];
        for (int index = 0; index < dimensions; index++) {
            scaled[index] = vector[index] / norm;
        }
        byte[] encoded = new byte[encodedBytes()];
        float range = quantization == Quantization.INT8 ? largestMagnitude(scaled) : 0;
        switch (quantization) {
            case FLOAT32 ->
                ByteBuffer.wrap(encoded)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .asFloatBuffer()
                        .put(scaled);
            case INT8 -> writeBytes(scaled, range, encoded);
            case BINARY -> writeSigns(scaled, encoded);
        }
        return withTrailer(encoded, norm, range);
    }

    /** Puts an encoded vector together from its parts. */
    public Bytes assemble(Bytes components, float norm, float range) {
        if (components.length() != componentBytes()) {
            throw new IllegalArgumentException("a vector has the wrong length");
        }
        byte[] encoded = new byte[encodedBytes()];
        components.copyTo(encoded, 0);
        return withTrailer(encoded, norm, range);
    }

    /** Returns the vector that was encoded, as nearly as the quantization allows. A binary one has only 1 and -1. */
    public float[] decode(Bytes encoded) {
        float norm = norm(encoded);
        float range = range(encoded);
        float[] vector = new float[dimensions];
        for (int index = 0; index < dimensions; index++) {
            vector[index] = switch (quantization) {
                case FLOAT32 -> LittleEndian.floatAt(encoded, index * Float.BYTES) * norm;
                case INT8 -> encoded.at(index) * range / INT8_LIMIT * norm;
                case BINARY -> (encoded.at(index / Byte.SIZE) >> (index % Byte.SIZE) & 1) != 0 ? 1 : -1;
            };
        }
        return vector;
    }

    /** The stored components of an encoded vector. */
    public Bytes components(Bytes encoded) {
        return encoded.slice(0, componentBytes());
    }

    /** The norm of an encoded vector. */
    public float norm(Bytes encoded) {
        return LittleEndian.floatAt(encoded, encoded.length() - TRAILER_BYTES);
    }

    /** The range of an encoded vector. */
    public float range(Bytes encoded) {
        return LittleEndian.floatAt(encoded, encoded.length() - Float.BYTES);
    }

    /** Prepares an encoded vector for comparing with many others. The result keeps no reference to it. */
    public Distance distanceFrom(Bytes encoded) {
        return switch (quantization) {
            case FLOAT32 -> new FloatDistance(this, encoded);
            case INT8 -> new Int8Distance(this, encoded);
            case BINARY -> new BinaryDistance(this, encoded);
        };
    }

    private Bytes withTrailer(byte[] encoded, float norm, float range) {
        LittleEndian.FLOAT.set(encoded, componentBytes(), norm);
        LittleEndian.FLOAT.set(encoded, componentBytes() + Float.BYTES, range);
        return Bytes.wrap(encoded);
    }

    /** The squares are summed four at a time, since the order of the additions decides the last bit. */
    private static float lengthOrOne(float[] vector) {
        int grouped = vector.length - vector.length % 4;
        float total = 0;
        float group = 0;
        for (int index = 0; index < vector.length; index++) {
            group += vector[index] * vector[index];
            if (index % 4 == 3 || index >= grouped) {
                total += group;
                group = 0;
            }
        }
        return total == 0 ? 1 : (float) Math.sqrt(total);
    }

    /** Ignores NaN. */
    private static float largestMagnitude(float[] vector) {
        float largest = 0;
        for (float component : vector) {
            largest = Math.abs(component) > largest ? Math.abs(component) : largest;
        }
        return largest;
    }

    /** Rounds halves away from zero. */
    private static void writeBytes(float[] vector, float range, byte[] target) {
        float scale = range == 0 ? 0 : INT8_LIMIT / range;
        for (int index = 0; index < vector.length; index++) {
            float scaled = vector[index] * scale;
            target[index] = Float.isFinite(scaled) ? (byte) (scaled + (double) Math.copySign(0.5f, scaled)) : 0;
        }
    }

    private static void writeSigns(float[] vector, byte[] target) {
        for (int index = 0; index < vector.length; index++) {
            target[index / Byte.SIZE] |= (byte) (vector[index] > 0 ? 1 << (index % Byte.SIZE) : 0);
        }
    }
}
