package io.mortise.core.store;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Redis Cluster's hash slot: the CRC-16/XMODEM of the key, or of what its first braces enclose.
 *
 * <p>Every keyed command pays for it, so both the search for a brace and the CRC take eight bytes a step. The CRC is
 * linear: that of eight bytes is the exclusive-or of each byte's CRC when followed by the right number of zeros.
 */
public final class HashSlot {

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final int POLYNOMIAL = 0x1021;
    private static final int HAS_BRACE = 1 << 16;
    private static final long EACH_BYTE = 0x0101010101010101L;

    /** At {@code 256 * n + b}, the CRC of byte {@code b} followed by {@code n} zeros. */
    private static final char[] TABLE = buildTable();

    private HashSlot() {}

    public static int of(Bytes name) {
        int crc = crc(name);
        return (crc < HAS_BRACE ? crc : crc(tagOrWhole(name))) & (Key.SLOTS - 1);
    }

    private static Bytes tagOrWhole(Bytes name) {
        int open = name.indexOf('{', 0);
        int close = open < 0 ? -1 : name.indexOf('}', open + 1);
        return close > open + 1 ? name.slice(open + 1, close) : name;
    }

    /** The CRC, plus {@link #HAS_BRACE} if there is an opening brace among the bytes. */
    private static int crc(Bytes bytes) {
        if (bytes.isEmpty()) {
            return 0;
        }
        int end = bytes.offset() + bytes.length();
        int head = (bytes.length() - 1) % Long.BYTES + 1;
        // Leading zeros do not change this CRC, so the first few bytes are taken as a whole word.
        long word = firstWord(bytes) >>> (Byte.SIZE * (Long.BYTES - head));
        long braces = braces(word);
        int crc = crc(word);
        for (int position = bytes.offset() + head; position != end; position += Long.BYTES) {
            word = (long) WORD.get(bytes.array(), position);
            braces |= braces(word);
            crc = crc(word ^ ((long) crc << 48));
        }
        return braces == 0 ? crc : crc + HAS_BRACE;
    }

    private static int crc(long word) {
        int crc = 0;
        for (int zeros = 0; zeros < Long.BYTES; zeros++) {
            crc ^= TABLE[256 * zeros + ((int) (word >>> (Byte.SIZE * zeros)) & 0xFF)];
        }
        return crc;
    }

    /** Not zero if one of the eight bytes is an opening brace. */
    private static long braces(long word) {
        long zeroAtBrace = word ^ (EACH_BYTE * '{');
        return (zeroAtBrace - EACH_BYTE) & ~zeroAtBrace & (EACH_BYTE << 7);
    }

    /** Eight bytes from the start on. Those past the end may be anything. */
    private static long firstWord(Bytes bytes) {
        return bytes.offset() + Long.BYTES <= bytes.array().length
                ? (long) WORD.get(bytes.array(), bytes.offset())
                : (long) WORD.get(Arrays.copyOf(bytes.toArray(), Long.BYTES), 0);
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
