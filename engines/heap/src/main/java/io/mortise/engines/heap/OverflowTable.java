package io.mortise.engines.heap;

import static java.util.Objects.requireNonNull;

import io.mortise.engines.heap.large.LargeValue;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Holds the names and values that do not fit in a partition's records. Each is an {@link OverflowBytes} or a {@link
 * LargeValue}, and its record refers to it by number. {@link #bytesUsed()} measures only the objects that were accessed
 * since its last call, because no other object can have changed. */
final class OverflowTable {

    private static final int NONE = -1;

    private @Nullable Object[] objects = new Object[0];

    /** For a number in use, its object's size when last measured; for a vacant one, the next vacant number. */
    private long[] sizeOrNextVacant = new long[0];

    private final BitSet possiblyChanged = new BitSet(0);
    private int firstVacant = NONE;
    private int neverUsed;
    private int size;
    private long measuredBytes;

    int size() {
        return size;
    }

    int add(Object object) {
        int number = claimNumber();
        objects[number] = object;
        sizeOrNextVacant[number] = 0;
        possiblyChanged.set(number);
        size++;
        return number;
    }

    Object get(int number) {
        possiblyChanged.set(number);
        return requireNonNull(objects[number]);
    }

    void remove(int number) {
        measuredBytes -= sizeOrNextVacant[number];
        objects[number] = null;
        sizeOrNextVacant[number] = firstVacant;
        firstVacant = number;
        size--;
    }

    long bytesUsed() {
        for (int number = possiblyChanged.nextSetBit(0); number >= 0; number = possiblyChanged.nextSetBit(number + 1)) {
            Object object = objects[number];
            if (object != null) {
                long bytes = bytesOf(object);
                measuredBytes += bytes - sizeOrNextVacant[number];
                sizeOrNextVacant[number] = bytes;
            }
        }
        possiblyChanged.clear();
        return measuredBytes;
    }

    static long bytesOf(Object object) {
        return object instanceof OverflowBytes overflowBytes
                ? overflowBytes.bytesUsed()
                : ((LargeValue) object).bytesUsed();
    }

    private int claimNumber() {
        if (firstVacant != NONE) {
            int number = firstVacant;
            firstVacant = (int) sizeOrNextVacant[number];
            return number;
        }
        if (neverUsed == objects.length) {
            int capacity = neverUsed + neverUsed / 2 + 2;
            sizeOrNextVacant = Arrays.copyOf(sizeOrNextVacant, capacity);
            objects = Arrays.copyOf(objects, capacity);
        }
        return neverUsed++;
    }
}
