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
 * <p>Every keyed command pays for it, so both the search for a brace and the CRC take eight bytes a step, with no table.
 * The CRC is the remainder of the bytes times x^16, divided by the polynomial P = x^16 + x^12 + x^5 + 1. Since P has few
 * terms, a division is a few shifts: dividing by 1 + y is multiplying by (1 + y)(1 + y^2)(1 + y^4)..., and squaring a
 * polynomial doubles its exponents. Until the last step the divisor is P^4, whose remainders fill one {@code long}.
 */
public final class HashSlot {

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final int HAS_BRACE = -1;
    private static final long EACH_BYTE = 0x0101010101010101L;

    private HashSlot() {}

    public static int of(Bytes name) {
        int slot = slot(name.array(), name.offset(), name.length(), true);
        return slot != HAS_BRACE ? slot : ofTagOrWhole(name.array(), name.offset(), name.length());
    }

    private static int ofTagOrWhole(byte[] array, int offset, int length) {
        Bytes name = Bytes.wrap(array, offset, length);
        int open = name.indexOf('{', 0);
        int close = name.indexOf('}', open + 1);
        return close > open + 1
                ? slot(array, offset + open + 1, close - open - 1, false)
                : slot(array, offset, length, false);
    }

    /** The slot of all the bytes, or {@link #HAS_BRACE} if braces count and there is an opening one. */
    private static int slot(byte[] array, int offset, int length, boolean bracesCount) {
        if (length == 0) {
            return 0;
        }
        // Leading zeros do not change this CRC, so the first few bytes are taken as a whole word.
        int missing = -length & (Long.BYTES - 1);
        long remainder = firstWord(array, offset, length) >>> (Byte.SIZE * missing);
        long braces = braces(remainder);
        int end = offset + length;
        for (int position = offset + Long.BYTES - missing; position != end; position += Long.BYTES) {
            long word = (long) WORD.get(array, position);
            braces |= braces(word);
            long quotient = divideByFourthPower(remainder);
            remainder = word ^ (quotient << 48) ^ (quotient << 20) ^ quotient;
        }
        if ((braces & (EACH_BYTE << 7)) != 0 && bracesCount) {
            return HAS_BRACE;
        }
        remainder ^= (remainder >>> 4) ^ (remainder >>> 11) ^ (remainder >>> 16);
        remainder ^= (remainder >>> 8) ^ (remainder >>> 22) ^ (remainder >>> 32);
        int quotient = (int) divideByFourthPower(remainder);
        return ((quotient << 12) ^ (quotient << 5) ^ quotient) & (Key.SLOTS - 1);
    }

    /** The quotient of the word times x^64, divided by P^4 = x^64 + x^48 + x^20 + 1. */
    private static long divideByFourthPower(long word) {
        long partial = word ^ (word >>> 16) ^ (word >>> 44);
        return partial ^ (partial >>> 32);
    }

    /** The top bit of some byte of the result is set if one of the eight bytes is an opening brace. */
    private static long braces(long word) {
        long zeroAtBrace = word ^ (EACH_BYTE * '{');
        return (zeroAtBrace - EACH_BYTE) & ~zeroAtBrace;
    }

    /** Eight bytes from the offset on. Those past the end may be anything. */
    private static long firstWord(byte[] array, int offset, int length) {
        return offset <= array.length - Long.BYTES
                ? (long) WORD.get(array, offset)
                : (long) WORD.get(Arrays.copyOf(Arrays.copyOfRange(array, offset, offset + length), Long.BYTES), 0);
    }
}
