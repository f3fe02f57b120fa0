package io.mortise.json.text;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Scans UTF-8 text eight bytes at a time. */
public final class Utf8 {

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = ONES << 7;
    private static final long QUOTES = '"' * ONES;
    private static final long BACKSLASHES = '\\' * ONES;
    private static final long SPACES = ' ' * ONES;

    private Utf8() {}

    /** Returns the bytes if they are valid UTF-8, and otherwise throws. */
    public static Bytes check(Bytes text) {
        if (!isAscii(text) && !text.isUtf8()) {
            throw new CommandException("ERR Couldn't parse as UTF-8 string");
        }
        return text;
    }

    /** The position of the first quote, backslash or control character in the range, or else {@code to}. */
    static int plainEnd(byte[] array, int from, int to) {
        int at = from;
        for (; at < to && at <= array.length - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORD.get(array, at);
            // A subtraction sets the high bit of the first byte that is zero, or below a space.
            long hits =
                    (((word ^ QUOTES) - ONES) | ((word ^ BACKSLASHES) - ONES) | (word - SPACES)) & ~word & HIGH_BITS;
            if (hits != 0) {
                return Math.min(to, at + Long.numberOfTrailingZeros(hits) / Byte.SIZE);
            }
        }
        while (at < to && array[at] != '"' && array[at] != '\\' && (array[at] & 0xff) >= ' ') {
            at++;
        }
        return Math.min(at, to);
    }

    private static boolean isAscii(Bytes text) {
        int end = text.offset() + text.length();
        int at = text.offset();
        long all = 0;
        for (; at <= end - Long.BYTES; at += Long.BYTES) {
            all |= (long) WORD.get(text.array(), at);
        }
        for (; at < end; at++) {
            all |= text.array()[at];
        }
        return (all & HIGH_BITS) == 0;
    }
}
