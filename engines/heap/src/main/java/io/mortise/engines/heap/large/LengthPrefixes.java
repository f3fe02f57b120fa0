package io.mortise.engines.heap.large;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Lengths in packed bytes, which can be read from either side.
 *
 * <pre>
 * below 255:  | length:1 |
 * otherwise:  | 255 | length:4 | 255 |
 * </pre>
 */
final class LengthPrefixes {

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int ESCAPE = 255;
    private static final int ESCAPED_WIDTH = Integer.BYTES + 2;

    private LengthPrefixes() {}

    /** How many bytes the length itself takes. */
    static int width(int length) {
        return length < ESCAPE ? 1 : ESCAPED_WIDTH;
    }

    /** The length that starts at the position. */
    static int read(byte[] array, int position) {
        int first = Byte.toUnsignedInt(array[position]);
        return first < ESCAPE ? first : (int) INT.get(array, position + 1);
    }

    /** The length that ends just before the position. */
    static int readBefore(byte[] array, int position) {
        int last = Byte.toUnsignedInt(array[position - 1]);
        return last < ESCAPE ? last : read(array, position - ESCAPED_WIDTH);
    }

    /** Writes the length, and returns the position after it. */
    static int write(byte[] array, int position, int length) {
        if (length < ESCAPE) {
            array[position] = (byte) length;
            return position + 1;
        }
        array[position] = (byte) ESCAPE;
        INT.set(array, position + 1, length);
        array[position + ESCAPED_WIDTH - 1] = (byte) ESCAPE;
        return position + ESCAPED_WIDTH;
    }
}
