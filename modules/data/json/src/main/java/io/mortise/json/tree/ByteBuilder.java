package io.mortise.json.tree;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.CommandException;
import java.util.Arrays;

/** A byte array that grows at its end, within the {@link Limits}. */
public final class ByteBuilder {

    private final Limits limits;
    private byte[] array;
    private int length;

    /** An empty builder. */
    public ByteBuilder(int capacity, Limits limits) {
        this.array = new byte[capacity];
        this.limits = limits;
    }

    /** Returns the three parts in one new array. */
    static Bytes concat(Bytes first, Bytes second, Bytes third) {
        byte[] all = new byte[first.length() + second.length() + third.length()];
        first.copyTo(all, 0);
        second.copyTo(all, first.length());
        third.copyTo(all, first.length() + second.length());
        return Bytes.wrap(all);
    }

    /** Appends the lowest eight bits. */
    public ByteBuilder add(int oneByte) {
        reserve(1);
        array[length++] = (byte) oneByte;
        return this;
    }

    /** Appends the bytes. */
    public ByteBuilder add(Bytes bytes) {
        return add(bytes.array(), bytes.offset(), bytes.offset() + bytes.length());
    }

    /** Appends a range of the source. */
    public ByteBuilder add(byte[] source, int from, int to) {
        reserve(to - from);
        System.arraycopy(source, from, array, length, to - from);
        length += to - from;
        return this;
    }

    /** Appends a number in decimal digits. */
    public ByteBuilder addDigits(long number) {
        reserve(Numbers.MAX_DIGITS);
        length = Numbers.writeDigits(number, array, length);
        return this;
    }

    /** Appends the lowest {@code width} bytes of the number, the most significant first. */
    ByteBuilder addNumber(long number, int width) {
        reserve(Long.BYTES);
        Encoding.putLong(array, length, number << (Long.SIZE - width * Byte.SIZE));
        length += width;
        return this;
    }

    /** The number of bytes. */
    public int length() {
        return length;
    }

    /** Drops the bytes from that position on. */
    public void truncate(int newLength) {
        length = newLength;
    }

    /** A view of the bytes so far. */
    public Bytes bytes() {
        return Bytes.wrap(array, 0, length);
    }

    /** The backing array, until the next bytes are added. */
    byte[] array() {
        return array;
    }

    private void reserve(int more) {
        if (more > array.length - length) {
            grow((long) length + more);
        }
    }

    private void grow(long needed) {
        int limit = limits.maxLength();
        if (needed > limit) {
            throw new CommandException("ERR the JSON result would be longer than " + limit + " bytes");
        }
        int capacity = (int) Math.min(limit, Math.max(needed + Long.BYTES, 2L * array.length));
        limits.requireRoom(1, capacity);
        array = Arrays.copyOf(array, capacity);
    }
}
