package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads and writes the numbers in stored bytes. */
final class LittleEndian {

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private LittleEndian() {}

    static int int32(Bytes bytes, int offset) {
        return (int) INTS.get(bytes.array(), bytes.offset() + offset);
    }

    static long unsigned32(Bytes bytes, int offset) {
        return Integer.toUnsignedLong(int32(bytes, offset));
    }

    static long int64(Bytes bytes, int offset) {
        return (long) LONGS.get(bytes.array(), bytes.offset() + offset);
    }

    static double float64(Bytes bytes, int offset) {
        return Double.longBitsToDouble(int64(bytes, offset));
    }

    static Bytes ofInt(int number) {
        byte[] bytes = new byte[Integer.BYTES];
        INTS.set(bytes, 0, number);
        return Bytes.wrap(bytes);
    }

    static Bytes ofLong(long number) {
        byte[] bytes = new byte[Long.BYTES];
        LONGS.set(bytes, 0, number);
        return Bytes.wrap(bytes);
    }

    static ByteBuffer allocate(int length) {
        return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns all bytes of a buffer from {@link #allocate}. */
    static Bytes bytes(ByteBuffer buffer) {
        return Bytes.wrap(buffer.array(), buffer.arrayOffset(), buffer.capacity());
    }

    /** Returns a buffer for reading the bytes, which it shares. */
    static ByteBuffer view(Bytes bytes) {
        return ByteBuffer.wrap(bytes.array(), bytes.offset(), bytes.length())
                .slice()
                .order(ByteOrder.LITTLE_ENDIAN);
    }
}
