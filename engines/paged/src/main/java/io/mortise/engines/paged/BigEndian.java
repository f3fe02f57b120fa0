package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StreamId;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Converts between numbers and big-endian bytes, which sort in the same order as the unsigned numbers. */
final class BigEndian {

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private BigEndian() {}

    static Bytes pack(long... numbers) {
        return prefix(Bytes.EMPTY, numbers);
    }

    static Bytes pack(StreamId id) {
        return pack(id.millis(), id.sequence());
    }

    /** The numbers, then the bytes. */
    static Bytes prefix(Bytes rest, long... numbers) {
        byte[] array = new byte[numbers.length * Long.BYTES + rest.length()];
        for (int index = 0; index < numbers.length; index++) {
            setLong(array, index * Long.BYTES, numbers[index]);
        }
        rest.copyTo(array, numbers.length * Long.BYTES);
        return Bytes.wrap(array);
    }

    /** One of the packed numbers, counting from 0. */
    static long number(Bytes packed, int index) {
        return getLong(packed.array(), packed.offset() + index * Long.BYTES);
    }

    /** The stream id made of that number and the next. */
    static StreamId streamId(Bytes packed, int index) {
        return new StreamId(number(packed, index), number(packed, index + 1));
    }

    /** The bytes after that many numbers. */
    static Bytes rest(Bytes packed, int numbers) {
        return packed.slice(numbers * Long.BYTES, packed.length());
    }

    static long getLong(byte[] array, int position) {
        return (long) LONGS.get(array, position);
    }

    static void setLong(byte[] array, int position, long number) {
        LONGS.set(array, position, number);
    }

    static ByteBuffer buffer(Bytes bytes) {
        return ByteBuffer.wrap(bytes.array(), bytes.offset(), bytes.length());
    }

    static ByteBuffer put(ByteBuffer target, Bytes bytes) {
        return target.put(bytes.array(), bytes.offset(), bytes.length());
    }

    /** A view of the buffer's next bytes, which it then skips. */
    static Bytes take(ByteBuffer source, int length) {
        Bytes taken = Bytes.wrap(source.array(), source.arrayOffset() + source.position(), length);
        source.position(source.position() + length);
        return taken;
    }
}
