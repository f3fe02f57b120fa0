package io.mortise.vectorsets;

import io.mortise.vectorindex.Metric;
import io.mortise.vectorindex.Quantization;
import io.mortise.vectorindex.VectorSpace;
import java.util.List;

/**
 * What the first {@code VADD} of a set fixes for all its elements.
 *
 * @param dimensions the number of components of a stored vector
 * @param inputDimensions the number of components before the {@link Projection}, or 0 for a set without one
 * @param m the graph's links for each node and level
 */
record Shape(int dimensions, int inputDimensions, Quantization quantization, int m) {

    static final int MAX_DIMENSIONS = 1 << 16;
    static final int DEFAULT_M = 16;
    static final int MIN_M = 4;
    static final int MAX_M = 4096;

    /** The quantizations by their numbers in RDB files, which the stored header uses too. */
    static final List<Quantization> QUANTIZATIONS =
            List.of(Quantization.FLOAT32, Quantization.INT8, Quantization.BINARY);

    VectorSpace space() {
        return new VectorSpace(dimensions, Metric.COSINE, quantization);
    }

    boolean isProjected() {
        return inputDimensions != 0;
    }

    int quantizationNumber() {
        return QUANTIZATIONS.indexOf(quantization);
    }

    /** The name in {@code VINFO} and {@code VEMB RAW}. */
    String quantizationName() {
        return switch (quantization) {
            case FLOAT32 -> "f32";
            case INT8 -> "int8";
            case BINARY -> "bin";
        };
    }
}
