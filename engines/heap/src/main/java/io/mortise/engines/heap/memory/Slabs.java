package io.mortise.engines.heap.memory;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The memory of one store, shared by its partitions. It turns an address into an array and an offset without a lock.
 *
 * <pre>
 * address, 36 bits:  | slab number: 17 | offset in the slab, in units of 8 bytes: 19 |
 * </pre>
 *
 * No slab has the number 0, so no address is 0.
 */
public final class Slabs {

    public static final int ADDRESS_BITS = 36;

    static final int UNIT = 8;

    private static final int OFFSET_BITS = 19;
    private static final int MAX_SLABS = 1 << (ADDRESS_BITS - OFFSET_BITS);

    private final List<PagePool> pools = IntStream.of(256, 1024, 4096, Page.MAX_BYTES)
            .mapToObj(pageBytes -> new PagePool(this, pageBytes))
            .toList();
    private final BitSet numbersInUse = new BitSet();
    private volatile @Nullable Slab[] slabs = new Slab[4];

    /** The array of each slab, so that a lookup does not go through the {@link Slab}. */
    private volatile byte[] @Nullable [] arrays = new byte[4][];

    /** The array that holds an address in use. */
    public byte[] array(long address) {
        return requireNonNull(arrays[number(address)]);
    }

    /** Where the address lies in its array. */
    public static int offset(long address) {
        return ((int) address & ((1 << OFFSET_BITS) - 1)) * UNIT;
    }

    /**
     * Loads the cache lines of a run of at most 128 bytes, and returns a number that depends on them. The address may
     * be one that is no longer in use.
     */
    public int touch(long address, int length) {
        byte[] @Nullable [] known = arrays;
        int number = number(address);
        byte[] array = number < known.length ? known[number] : null;
        int first = offset(address);
        if (array == null || first + length > array.length) {
            return 0;
        }
        return array[first] + array[first + length / 2] + array[first + length - 1];
    }

    /** The bytes of all slabs, whether in use or not. */
    public synchronized long bytesReserved() {
        long total = 0;
        for (byte[] array : arrays) {
            total += array == null ? 0 : array.length;
        }
        return total;
    }

    static long address(int number, int offset) {
        return ((long) number << OFFSET_BITS) | (offset / UNIT);
    }

    Page page(long address) {
        return requireNonNull(slabs[number(address)]).pageAt(offset(address));
    }

    /** The pool of the smallest pages that have that many bytes, or else of the largest. */
    PagePool pool(long pageBytes) {
        int index = 0;
        while (index < pools.size() - 1 && pools.get(index).pageBytes() < pageBytes) {
            index++;
        }
        return pools.get(index);
    }

    synchronized Slab add(PagePool pool, int pageCount) {
        int number = numbersInUse.nextClearBit(1);
        if (number == MAX_SLABS) {
            throw new IllegalStateException("a database of the heap engine holds at most 512 GB of records");
        }
        if (number == slabs.length) {
            arrays = Arrays.copyOf(arrays, number * 2);
            slabs = Arrays.copyOf(slabs, number * 2);
        }
        Slab slab = new Slab(pool, number, pageCount);
        numbersInUse.set(number);
        slabs[number] = slab;
        arrays[number] = slab.array();
        return slab;
    }

    synchronized void remove(Slab slab) {
        numbersInUse.clear(slab.number());
        slabs[slab.number()] = null;
        arrays[slab.number()] = null;
    }

    private static int number(long address) {
        return (int) (address >>> OFFSET_BITS);
    }
}
