package io.mortise.rdb;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Redis's CRC-64: the Jones polynomial, reflected, starting from zero and not inverted at the end. That makes it linear,
 * so the effect of changing one byte can be worked out without the rest of the data.
 */
final class Crc64 {

    private static final long POLYNOMIAL = 0x95AC9329AC4BC9B5L;
    private static final int SLICES = 16;

    /** The polynomial 1. Bits are reflected, so a shift to the right multiplies by x. */
    private static final long ONE = Long.MIN_VALUE;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** At {@code 256 * n + b}, the checksum of the byte b followed by n zeros. */
    private static final long[] TABLE = table();

    private Crc64() {}

    static long update(long checksum, byte[] data, int from, int to) {
        long crc = checksum;
        int position = from;
        for (; position <= to - SLICES; position += SLICES) {
            crc = slice((long) WORDS.get(data, position + Long.BYTES), 0)
                    ^ slice(crc ^ (long) WORDS.get(data, position), Long.BYTES);
        }
        for (; position < to; position++) {
            crc = TABLE[(int) (crc ^ data[position]) & 0xFF] ^ (crc >>> 8);
        }
        return crc;
    }

    /** The checksum after the given bits were flipped in one byte, which that many bytes follow. */
    static long flip(long checksum, int bits, long following) {
        long difference = TABLE[bits];
        long power = ONE >>> Byte.SIZE;
        for (long rest = following; rest != 0; rest >>>= 1) {
            if ((rest & 1) != 0) {
                difference = multiply(difference, power);
            }
            power = multiply(power, power);
        }
        return checksum ^ difference;
    }

    /** The checksum of eight bytes followed by that many zeros. */
    private static long slice(long word, int zeros) {
        return entry(zeros + 7, word)
                ^ entry(zeros + 6, word >>> 8)
                ^ entry(zeros + 5, word >>> 16)
                ^ entry(zeros + 4, word >>> 24)
                ^ entry(zeros + 3, word >>> 32)
                ^ entry(zeros + 2, word >>> 40)
                ^ entry(zeros + 1, word >>> 48)
                ^ entry(zeros, word >>> 56);
    }

    private static long entry(int zeros, long lowByte) {
        return TABLE[256 * zeros + ((int) lowByte & 0xFF)];
    }

    private static long multiply(long left, long right) {
        long product = 0;
        long term = right;
        for (long bit = ONE; bit != 0; bit >>>= 1) {
            product ^= (left & bit) != 0 ? term : 0;
            term = timesX(term);
        }
        return product;
    }

    private static long timesX(long value) {
        return (value >>> 1) ^ (-(value & 1) & POLYNOMIAL);
    }

    private static long[] table() {
        long[] table = new long[256 * SLICES];
        for (int index = 0; index < table.length; index++) {
            long crc = index < 256 ? index : table[index - 256];
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                crc = timesX(crc);
            }
            table[index] = crc;
        }
        return table;
    }
}
