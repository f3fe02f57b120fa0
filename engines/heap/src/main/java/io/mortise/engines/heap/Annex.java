package io.mortise.engines.heap;

import static java.util.Objects.requireNonNull;

import io.mortise.engines.heap.large.LargeValue;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * What a partition's records refer to by number, because it does not fit in them: each a {@link Spill} or a {@link
 * LargeValue}. To total their sizes, it measures again only those that were handed out since the last time.
 */
final class Annex {

    private static final int NONE = -1;

    private @Nullable Object[] objects = new Object[0];

    /** For a number in use, its object's size when last measured; for a vacant one, the next vacant number. */
    private long[] notes = new long[0];

    private final BitSet handedOut = new BitSet(0);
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
        notes[number] = 0;
        handedOut.set(number);
        size++;
        return number;
    }

    Object get(int number) {
        handedOut.set(number);
        return requireNonNull(objects[number]);
    }

    void remove(int number) {
        measuredBytes -= notes[number];
        objects[number] = null;
        notes[number] = firstVacant;
        firstVacant = number;
        size--;
    }

    long bytesUsed() {
        for (int number = handedOut.nextSetBit(0); number >= 0; number = handedOut.nextSetBit(number + 1)) {
            Object object = objects[number];
            if (object != null) {
                long bytes = bytesOf(object);
                measuredBytes += bytes - notes[number];
                notes[number] = bytes;
            }
        }
        handedOut.clear();
        return measuredBytes;
    }

    static long bytesOf(Object object) {
        return object instanceof Spill spill ? spill.bytesUsed() : ((LargeValue) object).bytesUsed();
    }

    private int claimNumber() {
        if (firstVacant != NONE) {
            int number = firstVacant;
            firstVacant = (int) notes[number];
            return number;
        }
        if (neverUsed == objects.length) {
            int capacity = neverUsed + neverUsed / 2 + 2;
            notes = Arrays.copyOf(notes, capacity);
            objects = Arrays.copyOf(objects, capacity);
        }
        return neverUsed++;
    }
}
