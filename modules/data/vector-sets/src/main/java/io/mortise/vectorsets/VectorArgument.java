package io.mortise.vectorsets;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import java.nio.ByteBuffer;

/** Parses a vector in a request: {@code FP32 blob}, or {@code VALUES count number...}. */
final class VectorArgument {

    static final String INVALID = "ERR invalid vector specification";

    private VectorArgument() {}

    static float[] parse(Arguments arguments, Options options) {
        if (options.accept("FP32", 1)) {
            Bytes blob = arguments.bytes(options.next());
            if (!blob.isEmpty()
                    && blob.length() % Float.BYTES == 0
                    && blob.length() / Float.BYTES <= Shape.MAX_DIMENSIONS) {
                return floats(blob);
            }
        } else if (options.accept("VALUES", 1)) {
            int countAt = options.next();
            int most = Math.min(options.remaining(), Shape.MAX_DIMENSIONS);
            float[] vector = new float[(int) arguments.integerIn(countAt, 1, most, INVALID)];
            for (int index = 0; index < vector.length; index++) {
                vector[index] = (float) arguments.decimal(options.next(), INVALID);
            }
            return vector;
        }
        throw new CommandException(INVALID);
    }

    static float[] floats(Bytes littleEndian) {
        float[] floats = new float[littleEndian.length() / Float.BYTES];
        ByteBuffer.wrap(littleEndian.array(), littleEndian.offset(), littleEndian.length())
                .order(LITTLE_ENDIAN)
                .asFloatBuffer()
                .get(floats);
        return floats;
    }

    static CommandException wrongDimensions(float[] vector, Shape shape) {
        return new CommandException(
                "ERR Vector dimension mismatch - got " + vector.length + " but set has " + shape.dimensions());
    }

    /** Refuses a vector that the set's projection cannot take. */
    static void requireProjectable(float[] vector, Shape shape) {
        if (vector.length != shape.inputDimensions()) {
            throw new CommandException("ERR Input dimension mismatch for projection - got " + vector.length
                    + " but projection expects " + shape.inputDimensions());
        }
    }
}
