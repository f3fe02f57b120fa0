package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/** A Bloom filter in either of its stored forms. */
sealed interface Membership permits BloomFilter, StringBloomFilter {

    /** Whether the item may have been added. */
    boolean contains(Bytes item);

    /** Adds the item, and returns whether it is new. It throws, with nothing changed, if the filter is full. */
    boolean add(Bytes item);

    Summary summary();

    /**
     * What {@code BF.INFO} tells.
     *
     * @param expansion null if the filter does not grow
     */
    record Summary(
            long capacity,
            long bytes,
            int subFilters,
            long items,
            @Nullable Integer expansion) {}
}
