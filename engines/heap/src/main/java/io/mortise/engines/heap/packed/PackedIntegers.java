package io.mortise.engines.heap.packed;

import static io.mortise.engines.heap.memory.LittleEndian.getInt;
import static io.mortise.engines.heap.memory.LittleEndian.getLong;
import static io.mortise.engines.heap.memory.LittleEndian.getShort;
import static io.mortise.engines.heap.memory.LittleEndian.putInt;
import static io.mortise.engines.heap.memory.LittleEndian.putLong;
import static io.mortise.engines.heap.memory.LittleEndian.putShort;
import static io.mortise.engines.heap.packed.PackedCollection.COUNT_BYTES;

import io.mortise.api.bytes.Bytes;

/**
 * The members of a set of integers, in ascending order. Each takes 2, 4 or 8 bytes, as the widest so far needed; the
 * width follows from the count and the length.
 *
 * <pre>
 * | count | number | number | ...
 * </pre>
 *
 * An instance caches the position of the payload, so it must not be used after a change.
 */
final class PackedIntegers {

    private final Payload payload;
    private final byte[] array;
    private final int first;
    private final int count;
    private final int width;

    PackedIntegers(Payload payload) {
        this.payload = payload;
        array = payload.array();
        first = payload.start() + COUNT_BYTES;
        count = getInt(array, payload.start());
        width = count == 0 ? Short.BYTES : (payload.length() - COUNT_BYTES) / count;
    }

    long get(int index) {
        int at = first + index * width;
        return switch (width) {
            case Short.BYTES -> getShort(array, at);
            case Integer.BYTES -> getInt(array, at);
            default -> getLong(array, at);
        };
    }

    /** The number's index, or the complement of the index that it would have. */
    int search(long number) {
        int low = 0;
        int high = count;
        while (low < high) {
            int middle = (low + high) >>> 1;
            long found = get(middle);
            if (found == number) {
                return middle;
            } else if (found < number) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return ~low;
    }

    void insert(int index, long number) {
        int needed = number == (short) number ? Short.BYTES : number == (int) number ? Integer.BYTES : Long.BYTES;
        if (needed > width) {
            widenAndInsert(needed, index, number);
        } else {
            int at = first + index * width;
            int gap = payload.splice(at, at, width);
            write(payload.array(), gap, width, number);
        }
        putInt(payload.array(), payload.start(), count + 1);
    }

    void remove(int index) {
        int at = first + index * width;
        payload.splice(at, at + width, 0);
        putInt(payload.array(), payload.start(), count - 1);
    }

    private void widenAndInsert(int newWidth, int index, long number) {
        byte[] wider = new byte[COUNT_BYTES + (count + 1) * newWidth];
        for (int old = 0; old < count; old++) {
            write(wider, COUNT_BYTES + (old < index ? old : old + 1) * newWidth, newWidth, get(old));
        }
        write(wider, COUNT_BYTES + index * newWidth, newWidth, number);
        payload.setPacked(ValueFormat.INTEGER_SET, Bytes.wrap(wider));
    }

    private static void write(byte[] target, int at, int width, long number) {
        switch (width) {
            case Short.BYTES -> putShort(target, at, (int) number);
            case Integer.BYTES -> putInt(target, at, (int) number);
            default -> putLong(target, at, number);
        }
    }
}
