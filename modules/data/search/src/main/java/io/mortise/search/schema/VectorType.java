package io.mortise.search.schema;

import java.nio.ByteBuffer;

/** The type of a vector's components in a hash's field or a query's parameter. They are little-endian. */
public enum VectorType {
    FLOAT32(4),
    FLOAT64(8),
    FLOAT16(2),
    BFLOAT16(2),
    INT8(1),
    UINT8(1);

    private final int width;

    VectorType(int width) {
        this.width = width;
    }

    int width() {
        return width;
    }

    float read(ByteBuffer input) {
        return switch (this) {
            case FLOAT32 -> input.getFloat();
            case FLOAT64 -> (float) input.getDouble();
            case FLOAT16 -> halfToFloat(input.getShort());
            case BFLOAT16 -> Float.intBitsToFloat(input.getShort() << 16);
            case INT8 -> input.get();
            case UINT8 -> Byte.toUnsignedInt(input.get());
        };
    }

    private static float halfToFloat(short bits) {
        int exponent = (bits >> 10) & 0x1f;
        int fraction = bits & 0x3ff;
        float magnitude = exponent == 0x1f
                ? Float.POSITIVE_INFINITY
                : Math.scalb((float) (exponent == 0 ? fraction : fraction | 0x400), Math.max(exponent, 1) - 25);
        return bits < 0 ? -magnitude : magnitude;
    }
}
