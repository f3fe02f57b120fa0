package io.mortise.persistence.aof;

import io.mortise.api.bytes.Bytes;
import java.util.Arrays;

/**
 * The checksum annotation that ends each write to an AOF. Redis skips it, as it does every line that
 * starts with {@code #}.
 *
 * <pre>
 * #CRC32C 00000000000004d2 89abcdef \r\n
 *         |                '- of all bytes between the previous seal, or the first command, and this one
 *         '- the offset of the '#' in the file
 * </pre>
 *
 * The offset tells a seal from a value that looks like one, where damage has made the framing useless.
 */
public final class Seal {
    /** The bytes in a seal. */
    public static final int LENGTH = 35;

    static final Bytes TAG = Bytes.of("#CRC32C ");
    private static final Bytes DIGITS = Bytes.of("0123456789abcdef");
    private static final int PLACE_LENGTH = TAG.length() + 16;

    private Seal() {}

    /** The seal to write at an offset, after bytes with that checksum. */
    public static byte[] of(long offset, long checksum) {
        byte[] seal = new byte[LENGTH];
        TAG.copyTo(seal, 0);
        putHex(offset, seal, TAG.length(), PLACE_LENGTH);
        seal[PLACE_LENGTH] = ' ';
        putHex(checksum, seal, PLACE_LENGTH + 1, LENGTH - 2);
        seal[LENGTH - 2] = '\r';
        seal[LENGTH - 1] = '\n';
        return seal;
    }

    /** Whether a seal, with any checksum, was written at this offset of the file, which is that index of the bytes. */
    static boolean standsAt(long offset, byte[] bytes, int index) {
        return Bytes.wrap(bytes, index, PLACE_LENGTH).startsWith(TAG)
                && Arrays.equals(bytes, index, index + PLACE_LENGTH, of(offset, 0), 0, PLACE_LENGTH);
    }

    private static void putHex(long number, byte[] target, int from, int to) {
        long rest = number;
        for (int index = to - 1; index >= from; index--, rest >>>= 4) {
            target[index] = DIGITS.at((int) rest & 15);
        }
    }
}
