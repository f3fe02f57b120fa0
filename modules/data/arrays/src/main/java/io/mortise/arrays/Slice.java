package io.mortise.arrays;

import io.mortise.api.bytes.Bytes;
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
        for (int slot = from; slot < to; slot++) {
            count += Math.min(code(slice, slot), 1);
        }
        return count;
    }

    /**
     * Returns a copy with other values in the slots from {@code first} on. A null value empties its slot. The copy has no
     * unused room, but its array has some, filled with zeros.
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
        byte[] changed = new byte[length + length / 4];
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
        return Bytes.wrap(changed, 0, length);
    }

    private static int length(Bytes slice, int from, int to) {
        int length = 0;
        for (int slot = from; slot < to; slot++) {
            length += length(code(slice, slot));
        }
        return length;
    }
}
