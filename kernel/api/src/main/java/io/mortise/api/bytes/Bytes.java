package io.mortise.api.bytes;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A read-only view of a run of bytes, ordered as unsigned.
 *
 * <p>A view does not own its array. A request's arguments never change, but share an array with their neighbours; a
 * view of stored data is valid only until its key is next written or the command ends. Take a {@link #copy()} of
 * whatever is kept for longer.
 */
public final class Bytes implements Comparable<Bytes> {

    /** No bytes. */
    public static final Bytes EMPTY = wrap(new byte[0]);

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

    /** A view from {@code from} up to, and without, {@code to}. */
    public Bytes slice(int from, int to) {
        Objects.checkFromToIndex(from, to, length);
        return new Bytes(array, offset + from, to - from);
    }

    /** The same bytes in an array of their own. */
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

    /** The index of the first such byte at or after {@code from}, or -1. */
    public int indexOf(int wanted, int from) {
        for (int index = from; index < length; index++) {
            if (array[offset + index] == (byte) wanted) {
                return index;
            }
        }
        return -1;
    }

    /** Whether these bytes begin with those. */
    public boolean startsWith(Bytes prefix) {
        return prefix.length <= length && prefix.equalsRange(array, offset, prefix.length);
    }

    /** Whether this is the ASCII word, in either letter case. */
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

    /** Whether this equals a run of another array. */
    public boolean equalsRange(byte[] other, int otherOffset, int otherLength) {
        return Arrays.equals(array, offset, offset + length, other, otherOffset, otherOffset + otherLength);
    }

    /** Compares this with a run of another array. */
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

    /** Not seeded: the JDK's hash maps stay logarithmic under chosen collisions, because this class is comparable. */
    @Override
    public int hashCode() {
        int hash = 1;
        for (int index = offset; index < offset + length; index++) {
            hash = 31 * hash + array[index];
        }
        return hash;
    }

    /** Whether {@link #toString} loses nothing. */
    public boolean isUtf8() {
        return equals(of(toString()));
    }

    /** The bytes read as UTF-8, for messages and settings. */
    @Override
    public String toString() {
        return new String(array, offset, length, StandardCharsets.UTF_8);
    }

    static int lowerCase(int character) {
        return character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character;
    }
}
