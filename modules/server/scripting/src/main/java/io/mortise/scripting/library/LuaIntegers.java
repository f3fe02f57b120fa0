package io.mortise.scripting.library;

import io.mortise.api.bytes.Bytes;
import io.mortise.lua.library.LuaBuffer;
import io.mortise.lua.number.Casts;
import java.nio.ByteOrder;

/** Reads and writes integers of any width. */
final class LuaIntegers {

    private LuaIntegers() {}

    /** The low eight bytes. */
    static long bits(Bytes bytes, ByteOrder order) {
        long bits = 0;
        for (int index = 0; index < bytes.length(); index++) {
            bits = bits << 8
                    | (bytes.at(order.equals(ByteOrder.BIG_ENDIAN) ? index : bytes.length() - 1 - index) & 0xff);
        }
        return bits;
    }

    static double signed(Bytes bytes, ByteOrder order) {
        int unused = Math.max(0, Long.SIZE - 8 * bytes.length());
        return (double) (bits(bytes, order) << unused >> unused);
    }

    static double unsigned(Bytes bytes, ByteOrder order) {
        return Casts.fromUnsigned(bits(bytes, order));
    }

    /** Adds the low bytes of the value, or zeros beyond its eight. */
    static void write(LuaBuffer output, long value, int width, ByteOrder order) {
        for (int index = 0; index < width; index++) {
            int place = order.equals(ByteOrder.LITTLE_ENDIAN) ? index : width - 1 - index;
            output.add(place < Long.BYTES ? (int) (value >>> (8 * place)) : 0);
        }
    }
}
