package io.mortise.vectorindex;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.mortise.api.bytes.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Reads numbers from any offset of a byte array. */
final class LittleEndian {

    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
    static final VarHandle FLOAT = MethodHandles.byteArrayViewVarHandle(float[].class, LITTLE_ENDIAN);

    private LittleEndian() {}

    static int intAt(Bytes bytes, int offset) {
        return (int) INT.get(bytes.array(), bytes.offset() + offset);
    }

    static float floatAt(Bytes bytes, int offset) {
        return (float) FLOAT.get(bytes.array(), bytes.offset() + offset);
    }
}
