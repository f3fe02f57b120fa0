package io.mortise.json.tree;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Encodes one value, part by part. Start an array or object with {@link #begin}, add its items, and end it. A member is a
 * {@link #name} followed by a value.
 */
public final class ValueBuilder {

    /** A decimal has at most this many digits. A double keeps them all, so they are its shortest text. */
    private static final int MAX_DECIMAL_DIGITS = 15;

    /** A smaller double is printed with an exponent. */
    private static final int MAX_LEADING_ZEROS = 4;

    static final int MAX_SCALE = MAX_DECIMAL_DIGITS + MAX_LEADING_ZEROS;

    private final Blocks blocks;
    private final ByteBuilder out;

    /** A builder of a new document. */
    public ValueBuilder(int expectedLength, Limits limits) {
        this(new Blocks(null, limits), expectedLength);
    }

    /** A builder of a value for the document that has those blocks. */
    ValueBuilder(Blocks blocks, int expectedLength) {
        this.blocks = blocks;
        this.out = new ByteBuilder(Math.min(expectedLength, 4 * Encoding.MAX_BYTES) + 2 * Long.BYTES, blocks.limits);
    }

    /** Adds {@code null}. */
    public ValueBuilder nil() {
        out.add(Encoding.NULL);
        return this;
    }

    /** Adds a boolean. */
    public ValueBuilder bool(boolean value) {
        out.add(value ? Encoding.TRUE : Encoding.FALSE);
        return this;
    }

    /** Adds an integer. */
    public ValueBuilder integer(long value) {
        if (value >= 0 && value < Encoding.NULL - Encoding.SMALL_INTEGER) {
            out.add(Encoding.SMALL_INTEGER + (int) value);
        } else {
            out.add(Encoding.INTEGER + width(value) - 1).addNumber(value, width(value));
        }
        return this;
    }

    /** Adds the integer that the bits stand for when they are read without a sign. */
    public ValueBuilder unsigned(long bits) {
        if (bits >= 0) {
            return integer(bits);
        }
        out.add(Encoding.UNSIGNED).addNumber(bits, Long.BYTES);
        return this;
    }

    /** Adds a finite double. */
    public ValueBuilder number(double value) {
        out.add(Encoding.DOUBLE).addNumber(Double.doubleToRawLongBits(value), Long.BYTES);
        return this;
    }

    /** Adds the double {@code digits / 10^scale} in its short form, if it has one. Returns whether it did. */
    public boolean tryDecimal(long digits, int scale) {
        if (scale > 1 && digits % 10 == 0) {
            return tryDecimal(digits / 10, scale - 1);
        }
        int precision = Numbers.digitCount(Math.abs(digits));
        if (scale < 1 || precision > MAX_DECIMAL_DIGITS || scale - precision > MAX_LEADING_ZEROS) {
            return false;
        }
        out.add(Encoding.DECIMAL + width(digits) - 1).add(scale).addNumber(digits, width(digits));
        return true;
    }

    /** Adds a string, which must be valid UTF-8. */
    public ValueBuilder string(Bytes content) {
        if (content.length() <= LargeString.MAX_INLINE) {
            return name(content);
        }
        LargeString.create(blocks, content).encode(out);
        return this;
    }

    /** Adds a member's name, which must be valid UTF-8. */
    public ValueBuilder name(Bytes name) {
        if (name.length() < Encoding.SMALL_INTEGER) {
            out.add(name.length());
        } else {
            out.add(Encoding.STRING).addNumber(name.length(), Integer.BYTES);
        }
        out.add(name);
        return this;
    }

    /** Starts an array or object, and returns the handle for ending it. */
    public int begin() {
        return out.addNumber(0, Encoding.CONTAINER_HEADER).length();
    }

    /** Ends an array of that many elements. */
    public ValueBuilder endArray(int begun, int count) {
        return end(begun, count, false);
    }

    /** Ends an object of that many members. A repeated name keeps its first place and its last value. */
    public ValueBuilder endObject(int begun, int count) {
        return end(begun, mayRepeatNames(begun, count) ? dropRepeatedNames(begun, count) : count, true);
    }

    /** Adds a copy of a value of any document. */
    public ValueBuilder copy(Node value) {
        if (!value.kind().isContainer()) {
            if (value.isLarge()) {
                return string(value.asString());
            }
            out.add(value.encoded());
            return this;
        }
        int begun = begin();
        for (Node child = value.child(0); child != null; child = child.next()) {
            out.add(child.encodedName());
            copy(child);
        }
        return end(begun, value.size(), value.kind() == Kind.OBJECT);
    }

    /** Returns the finished value as a new document. */
    public Document toDocument() {
        return new Document(blocks, out.bytes());
    }

    /** The bytes of all values so far. */
    Bytes bytes() {
        return out.bytes();
    }

    /** Adds bytes that are already encoded. */
    ValueBuilder encoded(Bytes bytes) {
        out.add(bytes);
        return this;
    }

    private ValueBuilder end(int begun, int count, boolean named) {
        int length = out.length() - begun;
        int start = begun - Encoding.CONTAINER_HEADER;
        if (Encoding.fits(length, count)) {
            Encoding.putInt(out.array(), start, Encoding.containerHeader(named, count, length));
        } else {
            blocks.limits.requireRoom(1, length);
            Bytes items = Bytes.wrap(out.array(), begun, length).copy();
            out.truncate(start);
            out.add(new Container(blocks, named, items, count).encode());
        }
        return this;
    }

    /**
     * Puts the names into a small hash table. The hash has no seed, so a long search counts as a repeat: {@link
     * #dropRepeatedNames} is slower, but safe from chosen collisions.
     */
    private boolean mayRepeatNames(int begun, int count) {
        if (count < 2) {
            return false;
        }
        byte[] array = out.array();
        int shift = Integer.numberOfLeadingZeros(count) - 1;
        blocks.limits.requireRoom(1, 4L * Integer.BYTES * count);
        int[] starts = new int[1 << (Integer.SIZE - shift)];
        long probesLeft = 8L * count;
        for (int at = begun; at < out.length(); at = Encoding.skipItems(array, at, 1, true)) {
            Bytes name = Encoding.string(array, at);
            int slot = (name.hashCode() * 0x9E3779B9) >>> shift;
            for (; starts[slot] != 0; slot = (slot + 1) & (starts.length - 1)) {
                if (--probesLeft < 0 || Encoding.string(array, starts[slot]).equals(name)) {
                    return true;
                }
            }
            starts[slot] = at;
        }
        return false;
    }

    /** Returns how many members are left. */
    private int dropRepeatedNames(int begun, int count) {
        blocks.limits.requireRoom(2L * count, out.length() - begun);
        byte[] items = Arrays.copyOfRange(out.array(), begun, out.length());
        Map<Bytes, Bytes> members = new LinkedHashMap<>();
        for (int at = 0; at < items.length; at = Encoding.skipItems(items, at, 1, true)) {
            int value = Encoding.end(items, at);
            Bytes dropped = members.put(
                    Encoding.string(items, at), Bytes.wrap(items, value, Encoding.end(items, value) - value));
            if (dropped != null) {
                new Node(blocks, dropped).deleteBlocks();
            }
        }
        out.truncate(begun);
        members.forEach((name, value) -> name(name).encoded(value));
        return members.size();
    }

    /** The bytes that the number takes in two's complement. */
    private static int width(long value) {
        return (Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) / Byte.SIZE + 1;
    }
}
