package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The layout of one element of a hash, set or sorted set.
 *
 * <pre>
 * | flags:1 | number:8 | length | key | length | value |
 *             optional                  optional
 * </pre>
 *
 * The number is a field's expiry time or the bits of a member's score. An empty value is left out.
 */
final class ElementRecords {

    /** Stands for a number that is left out. As a time it means never, and as a score it is NaN. */
    static final long NO_NUMBER = -1;

    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int DEAD = 1;
    private static final int HAS_VALUE = 2;

    /** The flag is also the width of the number. */
    private static final int HAS_NUMBER = Long.BYTES;

    private ElementRecords() {}

    static int sizeFor(Bytes key, Bytes value, long number) {
        int fixed = number == NO_NUMBER ? 1 : 1 + Long.BYTES;
        return Math.addExact(fixed + runSize(key.length()), value.isEmpty() ? 0 : runSize(value.length()));
    }

    static void write(byte[] page, int start, Bytes key, Bytes value, long number) {
        page[start] = (byte) ((number == NO_NUMBER ? 0 : HAS_NUMBER) | (value.isEmpty() ? 0 : HAS_VALUE));
        if (number != NO_NUMBER) {
            LONG.set(page, start + 1, number);
        }
        int keyEnd = writeRun(page, keyStart(page, start), key);
        if (!value.isEmpty()) {
            writeRun(page, keyEnd, value);
        }
    }

    /** Changes the value and number if the new ones take exactly the same room, and tells whether they do. */
    static boolean overwrite(byte[] page, int start, Bytes value, long number) {
        boolean hasNumber = (page[start] & HAS_NUMBER) != 0;
        Bytes old = value(page, start);
        if (hasNumber != (number != NO_NUMBER) || old.length() != value.length()) {
            return false;
        }
        if (hasNumber) {
            LONG.set(page, start + 1, number);
        }
        if (!value.isEmpty()) {
            value.copyTo(page, old.offset());
        }
        return true;
    }

    static int size(byte[] page, int start) {
        int keyEnd = runEnd(page, keyStart(page, start));
        return ((page[start] & HAS_VALUE) == 0 ? keyEnd : runEnd(page, keyEnd)) - start;
    }

    static Bytes key(byte[] page, int start) {
        return run(page, keyStart(page, start));
    }

    static Bytes value(byte[] page, int start) {
        return (page[start] & HAS_VALUE) == 0 ? Bytes.EMPTY : run(page, runEnd(page, keyStart(page, start)));
    }

    static long number(byte[] page, int start) {
        return (page[start] & HAS_NUMBER) == 0 ? NO_NUMBER : (long) LONG.get(page, start + 1);
    }

    static boolean isDead(byte[] page, int start) {
        return (page[start] & DEAD) != 0;
    }

    /** Only compaction reads this flag, so it may be set while a frozen view reads the record. */
    static void markDead(byte[] page, int start) {
        page[start] |= DEAD;
    }

    private static int keyStart(byte[] page, int start) {
        return start + 1 + (page[start] & HAS_NUMBER);
    }

    private static int runSize(int length) {
        return LengthPrefixes.width(length) + length;
    }

    private static int runEnd(byte[] page, int position) {
        return position + runSize(LengthPrefixes.read(page, position));
    }

    private static Bytes run(byte[] page, int position) {
        int length = LengthPrefixes.read(page, position);
        return Bytes.wrap(page, position + LengthPrefixes.width(length), length);
    }

    private static int writeRun(byte[] page, int position, Bytes bytes) {
        int content = LengthPrefixes.write(page, position, bytes.length());
        bytes.copyTo(page, content);
        return content + bytes.length();
    }
}
