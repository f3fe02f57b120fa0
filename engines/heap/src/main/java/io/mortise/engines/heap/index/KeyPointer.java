package io.mortise.engines.heap.index;

import io.mortise.engines.heap.memory.Slabs;

/**
 * The address of a key's record, tagged with part of the key's hash. The key index holds one for each key, and can order
 * and move them without reading a record.
 *
 * <pre>
 * | prefix, the top bits of the key's hash: 28 | address of the record: 36 |
 * </pre>
 */
public final class KeyPointer {

    /** No key. No address is 0. */
    public static final long NONE = 0;

    static final int PREFIX_BITS = Long.SIZE - Slabs.ADDRESS_BITS;

    /** A position in the key walk is a prefix, widened by this many bits. */
    static final int POSITION_SHIFT = Integer.SIZE - PREFIX_BITS;

    private static final long ADDRESS_MASK = (1L << Slabs.ADDRESS_BITS) - 1;

    private KeyPointer() {}

    /** The pointer to the address, for a key's hash or its former pointer. */
    public static long of(long hash, long address) {
        return (hash & ~ADDRESS_MASK) | address;
    }

    public static long address(long pointer) {
        return pointer & ADDRESS_MASK;
    }

    /** Where a hash or a pointer stands in the key walk. */
    public static long position(long hash) {
        return (long) prefix(hash) << POSITION_SHIFT;
    }

    /** The prefix of a hash or a pointer. */
    static int prefix(long hash) {
        return (int) (hash >>> Slabs.ADDRESS_BITS);
    }
}
