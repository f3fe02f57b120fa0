package io.mortise.core.store;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Redis Cluster's hash slot: the CRC-16/XMODEM of the key, or of what its first braces enclose.
 *
 * <p>Every keyed command pays for it, so both the search for a brace and the CRC take eight bytes a step. The CRC is
 * linear: that of eight bytes is the exclusive-or of each byte's CRC when followed by the right number of zeros.
 */
public final class HashSlot {

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final int POLYNOMIAL = 0x1021;
    private static final long EACH_BYTE = 0x0101010101010101L;

    /** At {@code 256 * n + b}, the CRC of byte {@code b} followed by {@code n} zeros. */
    private static final char[] TABLE = buildTable();

    private HashSlot() {}

    public static int of(Bytes name) {
        return mayHaveBrace(name) ? ofWhole(tagOrWhole(name)) : ofWhole(name);
    }

    private static int ofWhole(Bytes hashed) {
        return crc(hashed.array(), hashed.offset(), hashed.offset() + hashed.length()) & (Key.SLOTS - 1);
    }

    private static boolean mayHaveBrace(Bytes name) {
        if (name.length() < Long.BYTES) {
            return true;
        }
        int last = name.offset() + name.length() - Long.BYTES;
        long found = braces(name.array(), last);
        for (int position = name.offset(); position < last; position += Long.BYTES) {
            found |= braces(name.array(), position);
        }
        return found != 0;
    }

    /** Not zero if one of the eight bytes is an opening brace. */
    private static long braces(byte[] array, int position) {
        long zeroAtBrace = (long) WORD.get(array, position) ^ (EACH_BYTE * '{');
        return (zeroAtBrace - EACH_BYTE) & ~zeroAtBrace & (EACH_BYTE << 7);
    }

    private static Bytes tagOrWhole(Bytes name) {
        int open = name.indexOf('{', 0);
        int close = open < 0 ? -1 : name.indexOf('}', open + 1);
        return close > open + 1 ? name.slice(open + 1, close) : name;
    }

    private static int crc(byte[] array, int from, int to) {
        int crc = 0;
        int position = from;
        for (; position + Long.BYTES <= to; position += Long.BYTES) {
            long word = (long) WORD.get(array, position) ^ ((long) crc << 48);
            crc = 0;
            for (int zeros = 0; zeros < Long.BYTES; zeros++) {
                crc ^= TABLE[256 * zeros + ((int) (word >>> (8 * zeros)) & 0xFF)];
            }
        }
        for (; position < to; position++) {
            crc = (char) (crc << 8) ^ TABLE[((crc >>> 8) ^ array[position]) & 0xFF];
        }
        return crc;
    }

    private static char[] buildTable() {
        char[] table = new char[256 * Long.BYTES];
        for (int index = 0; index < table.length; index++) {
            int crc = index < 256 ? index << 8 : table[index - 256];
            for (int bit = 0; bit < 8; bit++) {
                crc = (crc & 0x8000) != 0 ? (crc << 1) ^ POLYNOMIAL : crc << 1;
            }
            table[index] = (char) crc;
        }
        return table;
    }
}
