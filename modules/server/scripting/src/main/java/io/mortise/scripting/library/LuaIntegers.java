package io.mortise.scripting.library;

import io.mortise.api.bytes.Bytes;
import java.nio.ByteOrder;

/** Reads integers of any width as Lua's numbers. */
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
        long bits = bits(bytes, order);
        return bits >= 0 ? (double) bits : 2.0 * (double) (bits >>> 1 | (bits & 1));
    }
}
