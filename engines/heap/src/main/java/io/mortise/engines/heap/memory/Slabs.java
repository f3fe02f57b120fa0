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

    /** This many bytes can be read at any address, even at 0 or at the end of a slab. */
    public static final int READABLE_BYTES = 88;

    static final int UNIT = 8;
    private static final byte[] NO_SLAB = new byte[READABLE_BYTES];

    private static final int OFFSET_BITS = 19;
    private static final int MAX_SLABS = 1 << (ADDRESS_BITS - OFFSET_BITS);

    private final List<PagePool> pools = IntStream.of(256, 1024, 4096, Page.MAX_BYTES)
            .mapToObj(pageBytes -> new PagePool(this, pageBytes))
            .toList();
    private final BitSet numbersInUse = new BitSet();
    private volatile @Nullable Slab[] slabs = new Slab[4];

    /** The array of each slab, so that a lookup does not go through the {@link Slab}. */
    private volatile byte[][] arrays = {NO_SLAB, NO_SLAB, NO_SLAB, NO_SLAB};

    /** The array that holds an address in use. */
    public byte[] array(long address) {
        return arrays[number(address)];
    }

    /** Where the address lies in its array. */
    public static int offset(long address) {
        return ((int) address & ((1 << OFFSET_BITS) - 1)) * UNIT;
    }

    /** The arrays of the slabs as they are now, for a reader without a lock.  */
    public byte[][] arrays() {
        return arrays;
    }

    /** The bytes of all slabs, whether in use or not. */
    public synchronized long bytesReserved() {
        long total = 0;
        for (byte[] array : arrays) {
            total += array.length - READABLE_BYTES;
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
            byte[][] longer = Arrays.copyOf(arrays, number * 2);
            Arrays.fill(longer, number, longer.length, NO_SLAB);
            arrays = longer;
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
        arrays[slab.number()] = NO_SLAB;
    }

    /** Which of the {@link #arrays()} holds the address. */
    public static int number(long address) {
        return (int) (address >>> OFFSET_BITS);
    }
}
