package io.mortise.engines.heap.packed;

import static io.mortise.engines.heap.memory.LittleEndian.getInt;
import static io.mortise.engines.heap.memory.LittleEndian.putInt;

import io.mortise.api.bytes.Bytes;

/** A byte string with its length in front. Packed collections are made of these.
 *
 * <pre>
 * under 255 bytes:  | length: 1 | bytes |
 * longer:           | 255 | length: 4 | bytes |
 * </pre> */
final class PrefixedBytes {

    private static final int LONG = 255;
    private static final int LONG_PREFIX = 1 + Integer.BYTES;

    private PrefixedBytes() {}

    /** How many bytes the prefix for that length takes. */
    static int prefix(int length) {
        return length < LONG ? 1 : LONG_PREFIX;
    }

    static int size(Bytes text) {
        return prefix(text.length()) + text.length();
    }

    static int length(byte[] array, int at) {
        int first = Byte.toUnsignedInt(array[at]);
        return first < LONG ? first : getInt(array, at + 1);
    }

    /** The offset after the text. */
    static int skip(byte[] array, int at) {
        int length = length(array, at);
        return at + prefix(length) + length;
    }

    static Bytes read(byte[] array, int at) {
        int length = length(array, at);
        return Bytes.wrap(array, at + prefix(length), length);
    }

    /** Looks at the last byte first, since the members of one collection tend to start alike. */
    static boolean matches(byte[] array, int at, Bytes wanted) {
        int length = length(array, at);
        if (length != wanted.length()) {
            return false;
        }
        int start = at + prefix(length);
        return length == 0
                || (array[start + length - 1] == wanted.at(length - 1) && wanted.equalsRange(array, start, length));
    }

    /** Writes the text, and returns the offset after it. */
    static int write(byte[] array, int at, Bytes text) {
        array[at] = (byte) Math.min(text.length(), LONG);
        if (text.length() >= LONG) {
            putInt(array, at + 1, text.length());
        }
        text.copyTo(array, at + prefix(text.length()));
        return at + size(text);
    }

    /** Writes a length in mirror image, to be read from its end, and returns the offset after it. */
    static int writeTrailer(byte[] array, int at, int length) {
        if (length >= LONG) {
            putInt(array, at, length);
        }
        int end = at + prefix(length);
        array[end - 1] = (byte) Math.min(length, LONG);
        return end;
    }

    /** The length in the trailer that ends at the offset. */
    static int trailer(byte[] array, int end) {
        int last = Byte.toUnsignedInt(array[end - 1]);
        return last < LONG ? last : getInt(array, end - LONG_PREFIX);
    }
}
