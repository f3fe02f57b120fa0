package io.mortise.engines.heap.index;

import io.mortise.engines.heap.memory.Slabs;

/**
 * What the key index holds for a key, in one word, so that it can order and move keys without reading their records.
 *
 * <pre>
 * | prefix, the top bits of the key's hash: 28 | address of the record: 36 |
 * </pre>
 */
public final class Link {

    /** No key. No address is 0. */
    public static final long NONE = 0;

    static final int PREFIX_BITS = Long.SIZE - Slabs.ADDRESS_BITS;

    /** A position in the key walk is a prefix, widened by this many bits. */
    static final int POSITION_SHIFT = Integer.SIZE - PREFIX_BITS;

    private static final long ADDRESS_MASK = (1L << Slabs.ADDRESS_BITS) - 1;

    private Link() {}

    /** The link to the address, for a key's hash or its former link. */
    public static long of(long hash, long address) {
        return (hash & ~ADDRESS_MASK) | address;
    }

    public static long address(long link) {
        return link & ADDRESS_MASK;
    }

    /** Where a hash or a link stands in the key walk. */
    public static long position(long hash) {
        return (long) prefix(hash) << POSITION_SHIFT;
    }

    /** The prefix of a hash or a link. */
    static int prefix(long hash) {
        return (int) (hash >>> Slabs.ADDRESS_BITS);
    }
}
