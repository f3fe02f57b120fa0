package io.mortise.api.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A read-only view of a range of a byte array. Views are compared byte by byte, as unsigned numbers.
 *
 * <p>A view does not own its array. A request's argument never changes, but keeping it also keeps the other arguments
 * in its array in memory. A view of stored data is valid only until its key is written or the command ends. Call
 * {@link #copy()} on any view that you keep beyond the command.
 */
public final class Bytes implements Comparable<Bytes> {

    /** The empty byte string. */
    public static final Bytes EMPTY = wrap(new byte[0]);

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final byte[] array;
    private final int offset;
    private final int length;

    private Bytes(byte[] array, int offset, int length) {
        this.array = array;
        this.offset = offset;
        this.length = length;
    }

    /** A view of the whole array. */
    public static Bytes wrap(byte[] array) {
        return new Bytes(array, 0, array.length);
    }

    /** A view of part of the array. */
    public static Bytes wrap(byte[] array, int offset, int length) {
        return new Bytes(array, offset, length);
    }

    /** The text in UTF-8. */
    public static Bytes of(String text) {
        return wrap(text.getBytes(StandardCharsets.UTF_8));
    }

    /** The number in decimal digits. */
    public static Bytes of(long number) {
        byte[] digits = new byte[Numbers.digitCount(number)];
        Numbers.writeDigits(number, digits, 0);
        return wrap(digits);
    }

    /** The backing array, which must not be changed. */
    public byte[] array() {
        return array;
    }

    /** Where the view starts in {@link #array()}. */
    public int offset() {
        return offset;
    }

    /** The number of bytes. */
    public int length() {
        return length;
    }

    /** Whether the length is 0. */
    public boolean isEmpty() {
        return length == 0;
    }

    /** The byte at the index. */
    public byte at(int index) {
        return array[offset + Objects.checkIndex(index, length)];
    }

    /** Returns a view from index {@code from}, inclusive, to index {@code to}, exclusive. */
    public Bytes slice(int from, int to) {
        Objects.checkFromToIndex(from, to, length);
        return new Bytes(array, offset + from, to - from);
    }

    /** Returns the same bytes in a new array, so that they are safe to keep. */
    public Bytes copy() {
        return wrap(toArray());
    }

    /** A new array of the bytes. */
    public byte[] toArray() {
        return Arrays.copyOfRange(array, offset, offset + length);
    }

    /** Copies the bytes into the target, starting at the position. */
    public void copyTo(byte[] target, int position) {
        System.arraycopy(array, offset, target, position, length);
    }

    /** Returns the first index of the wanted byte at or after {@code from}, or -1. */
    public int indexOf(int wanted, int from) {
        for (int index = from; index < length; index++) {
            if (array[offset + index] == (byte) wanted) {
                return index;
            }
        }
        return -1;
    }

    /** Returns whether these bytes start with the prefix. */
    public boolean startsWith(Bytes prefix) {
        return prefix.length <= length && prefix.equalsRange(array, offset, prefix.length);
    }

    /** Returns whether these bytes equal the ASCII text, ignoring case. */
    public boolean is(String word) {
        if (word.length() != length) {
            return false;
        }
        for (int index = 0; index < length; index++) {
            if (lowerCase(array[offset + index]) != lowerCase(word.charAt(index))) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether these bytes equal a range of another array. */
    public boolean equalsRange(byte[] other, int otherOffset, int otherLength) {
        if (length != otherLength) {
            return false;
        }
        if (length < Long.BYTES || length > 4 * Long.BYTES) {
            return Arrays.equals(array, offset, offset + length, other, otherOffset, otherOffset + length);
        }
        // Most keys have such a length. Two or four overlapping words cover them, for less than the library's call
        // costs.
        int last = length - Long.BYTES;
        long differences = difference(0, other, otherOffset) | difference(last, other, otherOffset);
        if (last > Long.BYTES) {
            differences |=
                    difference(Long.BYTES, other, otherOffset) | difference(last - Long.BYTES, other, otherOffset);
        }
        return differences == 0;
    }

    /** Compares these bytes with a range of another array. */
    public int compareToRange(byte[] other, int otherOffset, int otherLength) {
        return Arrays.compareUnsigned(array, offset, offset + length, other, otherOffset, otherOffset + otherLength);
    }

    @Override
    public int compareTo(Bytes other) {
        return compareToRange(other.array, other.offset, other.length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bytes that && equalsRange(that.array, that.offset, that.length);
    }

    /**
     * The hash has no secret seed. Deliberate collisions are harmless, because {@code HashMap} sorts colliding
     * {@code Comparable} keys into a tree.
     */
    @Override
    public int hashCode() {
        int hash = 1;
        for (int index = offset; index < offset + length; index++) {
            hash = 31 * hash + array[index];
        }
        return hash;
    }

    /** Returns whether the bytes are valid UTF-8, so that {@link #toString} loses nothing. */
    public boolean isUtf8() {
        return equals(of(toString()));
    }

    /** Decodes the bytes as UTF-8. Use it for messages and settings, and not for keys or values. */
    @Override
    public String toString() {
        return new String(array, offset, length, StandardCharsets.UTF_8);
    }

    /** Returns 0 if the eight bytes from the index on equal those at the same index of the other range. */
    private long difference(int index, byte[] other, int otherOffset) {
        return (long) WORD.get(array, offset + index) ^ (long) WORD.get(other, otherOffset + index);
    }

    static int lowerCase(int character) {
        return character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character;
    }
}
