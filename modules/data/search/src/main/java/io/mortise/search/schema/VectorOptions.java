package io.mortise.search.schema;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.search.text.ArgumentReader;
import io.mortise.vectorindex.Metric;
import io.mortise.vectorindex.Quantization;
import io.mortise.vectorindex.VectorSpace;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;

/**
 * The options of a vector field.
 *
 * @param isGraph whether the algorithm is {@code HNSW}, and not {@code FLAT}
 * @param metric {@code L2}, {@code IP} or {@code COSINE}
 */
public record VectorOptions(
        boolean isGraph, VectorType type, String metric, VectorSpace space, int m, int efConstruction, int efRuntime) {

    /** Redis has 10, with which a search misses many of the nearest vectors. */
    private static final int DEFAULT_EF_RUNTIME = 200;

    private static final int MAX_DIMENSIONS = 32_768;

    /** The most candidates that an insertion or a query may ask to keep track of. */
    public static final int MAX_EF = 1 << 16;

    static VectorOptions parse(ArgumentReader outer) {
        boolean isGraph = switch (outer.keyword()) {
            case "HNSW" -> true;
            case "FLAT" -> false;
            case "SVS-VAMANA" -> throw outer.unsupported();
            default -> throw outer.bad("The vector algorithm must be FLAT or HNSW");
        };
        ArgumentReader reader = outer.group();
        VectorType type = null;
        String metric = null;
        int dimensions = 0;
        int m = 16;
        int efConstruction = 200;
        int efRuntime = DEFAULT_EF_RUNTIME;
        while (reader.hasNext()) {
            switch (reader.keyword()) {
                case "TYPE" -> type = type(reader);
                case "DIM" -> dimensions = reader.integer(1, MAX_DIMENSIONS);
                case "DISTANCE_METRIC" -> metric = reader.text().toUpperCase(Locale.ROOT);
                case "M" -> m = reader.integer(1, 512);
                case "EF_CONSTRUCTION" -> efConstruction = reader.integer(1, MAX_EF);
                case "EF_RUNTIME" -> efRuntime = reader.integer(1, MAX_EF);
                case "INITIAL_CAP", "BLOCK_SIZE", "EPSILON" -> reader.number(0, Double.MAX_VALUE);
                default -> throw reader.unknown();
            }
        }
        if (type == null || metric == null || dimensions == 0) {
            throw new CommandException(
                    "Missing mandatory parameter: a vector field needs TYPE, DIM and DISTANCE_METRIC");
        }
        VectorSpace space = new VectorSpace(dimensions, metric(metric), Quantization.FLOAT32);
        return new VectorOptions(isGraph, type, metric, space, m, efConstruction, efRuntime);
    }

    /** Converts a client's bytes into the form in which vectors are compared. */
    public Bytes encode(Bytes blob) {
        int expected = space.dimensions() * type.width();
        if (blob.length() != expected) {
            throw new CommandException(
                    "Vector blob size (" + blob.length() + ") does not match index's expected size (" + expected + ")");
        }
        ByteBuffer input =
                ByteBuffer.wrap(blob.array(), blob.offset(), expected).order(ByteOrder.LITTLE_ENDIAN);
        float[] components = new float[space.dimensions()];
        for (int index = 0; index < components.length; index++) {
            components[index] = type.read(input);
        }
        return encode(components);
    }

    Bytes encode(float[] components) {
        if (components.length != space.dimensions()) {
            throw new CommandException(
                    "The vector has " + components.length + " dimensions, not " + space.dimensions());
        }
        for (float component : components) {
            if (!Float.isFinite(component)) {
                throw new CommandException("A component of the vector is not a finite 32-bit number");
            }
        }
        return space.encode(components);
    }

    private static VectorType type(ArgumentReader reader) {
        String name = reader.text();
        return Arrays.stream(VectorType.values())
                .filter(type -> type.name().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(() -> reader.bad("Expected one of " + Arrays.toString(VectorType.values())));
    }

    private static Metric metric(String name) {
        return switch (name) {
            case "L2" -> Metric.L2;
            case "IP" -> Metric.INNER_PRODUCT;
            case "COSINE" -> Metric.COSINE;
            default -> throw new CommandException("Bad arguments for DISTANCE_METRIC: Expected L2, IP or COSINE");
        };
    }
}
