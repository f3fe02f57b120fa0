package io.mortise.lua.runtime;

import org.jspecify.annotations.Nullable;

/**
 * Counts a table's keys, to choose the sizes with which it is rebuilt. The array gets the largest power of two for which
 * more than half of it is in use. The other keys go to the hash part.
 */
final class TableSizes {
    private static final int MAX_ARRAY_BITS = 26;

    /** At n, the number of integer keys above 2^(n-1) and up to 2^n. */
    private int @Nullable [] integersByBits;

    private int keys;
    private int arraySize;
    private int keysInArray;

    /** The least power of two that is no less than the count, or 0. */
    static int roundUp(int count) {
        return count <= 1 ? count : Integer.highestOneBit(count - 1) << 1;
    }

    void add(Object key) {
        addIndex(key instanceof Double number && number.intValue() == number ? number.intValue() : 0);
    }

    void addIndex(int index) {
        keys++;
        if (index >= 1 && index <= 1 << MAX_ARRAY_BITS) {
            if (integersByBits == null) {
                integersByBits = new int[MAX_ARRAY_BITS + 1];
            }
            integersByBits[Integer.SIZE - Integer.numberOfLeadingZeros(index - 1)]++;
        }
    }

    /** Ends the count, and returns the size of the array. */
    int chooseArraySize() {
        int integers = 0;
        for (int bits = 0; integersByBits != null && bits <= MAX_ARRAY_BITS && (1 << bits) / 2 < keys; bits++) {
            integers += integersByBits[bits];
            if (integers > (1 << bits) / 2) {
                arraySize = 1 << bits;
                keysInArray = integers;
            }
        }
        return arraySize;
    }

    /** The number of slots for the keys that the chosen array does not take. */
    int slotCount() {
        return roundUp(keys - keysInArray);
    }
}
