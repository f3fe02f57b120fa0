package io.mortise.arrays;

import io.mortise.api.bytes.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of 32 consecutive positions of an array.
 *
 * <pre>
 * | a code for each slot: 32 | the short values, in order | unused room |
 * code:  0 for an empty slot, 255 for a long value, which is stored elsewhere, or else the value's length plus 1
 * </pre>
 */
final class Slice {

    static final int SHIFT = 5;
    static final int SLOTS = 1 << SHIFT;
    static final int EMPTY_SLOT = 0;
    static final int LONG_VALUE = 255;
    static final Bytes EMPTY = Bytes.wrap(new byte[SLOTS]);

    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private static final long EVEN_BYTES = 0x00ff00ff00ff00ffL;
    private static final long LOW_BITS = 0x7f7f7f7f7f7f7f7fL;

    private Slice() {}

    static int slotOf(long index) {
        return (int) index & (SLOTS - 1);
    }

    static int code(Bytes slice, int slot) {
        return slice.array()[slice.offset() + slot] & 0xff;
    }

    static int codeFor(@Nullable Bytes value) {
        return value == null ? EMPTY_SLOT : Math.min(value.length(), LONG_VALUE - 1) + 1;
    }

    /** How many bytes a slot with that code has among the short values. */
    static int length(int code) {
        return Math.max(0, ((code + 1) & 0xff) - 2); // Without a branch: the code 255 wraps around.
    }

    /** Where the slot's value starts. */
    static int offset(Bytes slice, int slot) {
        return SLOTS + length(slice, 0, slot);
    }

    /** How many slots are filled, from one slot up to but not including another. */
    static int count(Bytes slice, int from, int to) {
        int count = 0;
        for (int first = 0; first < SLOTS; first += Long.BYTES) {
            count += countFilled(codes(slice, first, from, to));
        }
        return count;
    }

    /**
     * Returns a copy with other values in the slots from {@code first} on. A null value empties its slot. The copy has no
     * unused room.
     */
    static Bytes with(Bytes slice, int first, List<? extends @Nullable Bytes> values) {
        int after = first + values.size();
        int start = offset(slice, first);
        int end = start + length(slice, first, after);
        int tail = length(slice, after, SLOTS);
        int length = start + tail;
        for (int next = 0; next < values.size(); next++) {
            length += length(codeFor(values.get(next)));
        }
        byte[] changed = new byte[length];
        System.arraycopy(slice.array(), slice.offset(), changed, 0, start);
        System.arraycopy(slice.array(), slice.offset() + end, changed, length - tail, tail);
        for (int next = 0, offset = start; next < values.size(); next++) {
            Bytes value = values.get(next);
            int code = codeFor(value);
            changed[first + next] = (byte) code;
            if (value != null && code != LONG_VALUE) {
                value.copyTo(changed, offset);
                offset += value.length();
            }
        }
        return Bytes.wrap(changed);
    }

    /** Adds up eight codes at a time, less 1 for each filled slot, and less the rest for each long value. */
    private static int length(Bytes slice, int from, int to) {
        int length = 0;
        for (int first = 0; first < SLOTS; first += Long.BYTES) {
            long codes = codes(slice, first, from, to);
            long pairs = (codes & EVEN_BYTES) + (codes >>> Byte.SIZE & EVEN_BYTES);
            int longValues = Long.BYTES - countFilled(~codes);
            length += (int) ((pairs * 0x0001000100010001L) >>> 48) - countFilled(codes) - (LONG_VALUE - 1) * longValues;
        }
        return length;
    }

    /** The eight codes from the first slot on, with 0 for the slots outside the range. */
    private static long codes(Bytes slice, int first, int from, int to) {
        return (long) LONG.get(slice.array(), slice.offset() + first) & lowBytes(to - first) & ~lowBytes(from - first);
    }

    /** A mask of that many bytes. It is shifted twice, because a shift by 64 would do nothing. */
    private static long lowBytes(int count) {
        int halfShift = Math.max(0, Math.min(count, Long.BYTES)) * (Byte.SIZE / 2);
        return ~(-1L << halfShift << halfShift);
    }

    /** How many of the eight bytes are not 0. */
    private static int countFilled(long codes) {
        return Long.bitCount((((codes & LOW_BITS) + LOW_BITS) | codes) & ~LOW_BITS);
    }
}
