package io.mortise.vectorsets;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedMapValue;
import java.nio.ByteBuffer;

/**
 * The matrix by which {@code REDUCE} shortens vectors. It is stored as Redis saves it: one row of little-endian floats for
 * each dimension of the result.
 */
record Projection(SortedMapValue map, Shape shape) {

    static final Bytes FIELD = Bytes.of("p");

    static long matrixBytes(Shape shape) {
        return (long) shape.dimensions() * shape.inputDimensions() * Float.BYTES;
    }

    /** Stores the first rows of a Walsh-Hadamard matrix, scaled to keep lengths. Redis derives the same from a {@code VADD}. */
    void create() {
        float magnitude = (float) (1 / Math.sqrt(shape.inputDimensions()));
        for (int row = 0; row < shape.dimensions(); row++) {
            ByteBuffer weights = ByteBuffer.allocate(rowBytes()).order(LITTLE_ENDIAN);
            for (int column = 0; weights.hasRemaining(); column++) {
                weights.putFloat(Integer.bitCount(row & column) % 2 == 0 ? magnitude : -magnitude);
            }
            map.write(FIELD, row * rowBytes(), Bytes.wrap(weights.array()));
        }
    }

    float[] apply(float[] vector) {
        float[] reduced = new float[shape.dimensions()];
        for (int row = 0; row < reduced.length; row++) {
            float[] weights = VectorArgument.floats(map.read(FIELD, row * rowBytes(), rowBytes()));
            float sum = 0;
            for (int column = 0; column < vector.length; column++) {
                sum += weights[column] * vector[column];
            }
            reduced[row] = sum;
        }
        return reduced;
    }

    private int rowBytes() {
        return shape.inputDimensions() * Float.BYTES;
    }
}
