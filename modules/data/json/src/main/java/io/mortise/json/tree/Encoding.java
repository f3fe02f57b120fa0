package io.mortise.json.tree;

import io.mortise.api.bytes.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The bytes of a value. The first byte is a tag, and all numbers are big-endian.
 *
 * <pre>
 * short string    | length, below 0x80 | UTF-8 |
 * small integer   | 0x80 + value, below 64 |
 * constant        | NULL |   | FALSE |   | TRUE |
 * string          | STRING | length: 4 | UTF-8 |
 * integer         | INTEGER + n - 1 | two's complement: n |
 * decimal         | DECIMAL + n - 1 | scale: 1 | digits: n |       a double with few digits, worth digits / 10^scale
 * other numbers   | DOUBLE | bits: 8 |   | UNSIGNED | bits: 8 |
 * container       | ARRAY or OBJECT | count: 1 | length: 2 | items |
 *
 * large string    | LARGE_STRING | id: 8 | length: 4 |                 see LargeString
 * large array     | LARGE_ARRAY  | id: 8 | count: 4 | height: 1 |      see ItemTree
 * large object    | LARGE_OBJECT | id: 8 | count: 4 | height: 1 | NameIndex: 17 |
 * </pre>
 *
 * An <em>item</em> is an array's element, or a member's name followed by its value. A large value only refers to its
 * content, which lies in {@link Blocks} of its own. So no value is longer than about {@link #MAX_BYTES}, and a change
 * rewrites no more than that on each level of the document.
 */
final class Encoding {

    /** The most bytes of items in a container or a block, unless a single item is longer. */
    static final int MAX_BYTES = 2048;

    /** The most items in a container or a block. It bounds the linear search for an item. */
    static final int MAX_ITEMS = 128;

    static final int SMALL_INTEGER = 0x80;
    static final int NULL = 0xC0;
    static final int FALSE = 0xC1;
    static final int TRUE = 0xC2;
    static final int STRING = 0xC3;
    static final int DOUBLE = 0xC4;
    static final int UNSIGNED = 0xC5;
    static final int ARRAY = 0xC6;
    static final int OBJECT = 0xC7;
    static final int LARGE_STRING = 0xC8;
    static final int LARGE_ARRAY = 0xC9;
    static final int LARGE_OBJECT = 0xCA;
    static final int INTEGER = 0xD0;
    static final int DECIMAL = 0xD8;

    static final int CONTAINER_HEADER = 4;
    static final int STRING_HEADER = 5;

    // Where the parts of a large value are, counted from its tag.
    static final int ID_OFFSET = 1;
    static final int SIZE_OFFSET = 9;
    static final int HEIGHT_OFFSET = 13;
    static final int INDEX_OFFSET = 14;

    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    private static final Kind[] KINDS = new Kind[256];

    /** The length of a value with each tag, or 0 if its header has the length. */
    private static final byte[] WIDTHS = new byte[256];

    static {
        Arrays.fill(KINDS, 0, SMALL_INTEGER, Kind.STRING);
        for (int tag = SMALL_INTEGER; tag < NULL; tag++) {
            define(tag, Kind.INTEGER, 1);
        }
        for (int extra = 0; extra < Long.BYTES; extra++) {
            define(INTEGER + extra, Kind.INTEGER, 2 + extra);
            define(DECIMAL + extra, Kind.DOUBLE, 3 + extra);
        }
        define(NULL, Kind.NULL, 1);
        define(FALSE, Kind.BOOLEAN, 1);
        define(TRUE, Kind.BOOLEAN, 1);
        define(STRING, Kind.STRING, 0);
        define(DOUBLE, Kind.DOUBLE, 1 + Long.BYTES);
        define(UNSIGNED, Kind.UNSIGNED, 1 + Long.BYTES);
        define(ARRAY, Kind.ARRAY, 0);
        define(OBJECT, Kind.OBJECT, 0);
        define(LARGE_STRING, Kind.STRING, HEIGHT_OFFSET);
        define(LARGE_ARRAY, Kind.ARRAY, INDEX_OFFSET);
        define(LARGE_OBJECT, Kind.OBJECT, INDEX_OFFSET + NameIndex.REFERENCE_BYTES);
    }

    private Encoding() {}

    static Kind kind(int tag) {
        return KINDS[tag];
    }

    /** Whether that many items fit in a container, or in one block. */
    static boolean fits(int bytes, int items) {
        return bytes <= MAX_BYTES && items <= MAX_ITEMS;
    }

    /** The position after the value that starts at {@code at}. */
    static int end(byte[] array, int at) {
        int tag = array[at];
        if (tag >= 0) {
            return at + 1 + tag;
        }
        int width = WIDTHS[tag & 0xff];
        if (width != 0) {
            return at + width;
        }
        return (tag & 0xff) == STRING
                ? at + STRING_HEADER + getInt(array, at + 1)
                : at + CONTAINER_HEADER + (getInt(array, at) & 0xffff);
    }

    /** The position after that many items. */
    static int skipItems(byte[] array, int at, int items, boolean named) {
        int next = at;
        for (int values = named ? 2 * items : items; values > 0; values--) {
            next = end(array, next);
        }
        return next;
    }

    /** Returns the items with those from index {@code from} up to index {@code to} replaced. */
    static Bytes spliceItems(Bytes items, int from, int to, Bytes inserted, boolean named) {
        int start = skipItems(items.array(), items.offset(), from, named);
        int end = skipItems(items.array(), start, to - from, named);
        return splice(items, start - items.offset(), end - items.offset(), inserted);
    }

    /** Returns the bytes with a range replaced. */
    static Bytes splice(Bytes bytes, int start, int end, Bytes inserted) {
        return ByteBuilder.concat(bytes.slice(0, start), inserted, bytes.slice(end, bytes.length()));
    }

    /** The content of a name, or of a string that is not large. */
    static Bytes string(byte[] array, int at) {
        boolean isShort = array[at] >= 0;
        return Bytes.wrap(array, at + (isShort ? 1 : STRING_HEADER), isShort ? array[at] : getInt(array, at + 1));
    }

    /** The first four bytes of a container that is not large. */
    static int containerHeader(boolean named, int count, int length) {
        return (named ? OBJECT : ARRAY) << 24 | count << 16 | length;
    }

    /** Reads a signed number of that many bytes. */
    static long getSigned(byte[] array, int at, int width) {
        long number = array[at];
        for (int index = 1; index < width; index++) {
            number = number << Byte.SIZE | (array[at + index] & 0xff);
        }
        return number;
    }

    static int getInt(byte[] array, int at) {
        return (int) INT.get(array, at);
    }

    static long getLong(byte[] array, int at) {
        return (long) LONG.get(array, at);
    }

    static void putInt(byte[] array, int at, int number) {
        INT.set(array, at, number);
    }

    static void putLong(byte[] array, int at, long number) {
        LONG.set(array, at, number);
    }

    private static void define(int tag, Kind kind, int width) {
        KINDS[tag] = kind;
        WIDTHS[tag] = (byte) width;
    }
}
