package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import java.nio.ByteBuffer;

/**
 * The description of a {@link CuckooFilter}, in the layout of {@code CF.SCANDUMP}'s first chunk.
 *
 * <pre>
 * | items: 8 | buckets: 8 | deletes: 8 | sub-filters: 8 | bucket size: 2 | iterations: 2 | expansion: 2 |
 * </pre>
 *
 * @param buckets of the first sub-filter; a power of two
 * @param deletes since the last compaction
 * @param expansion 0 or a power of two
 */
record CuckooHeader(
        long items, long buckets, long deletes, int subFilters, int bucketSize, int maxIterations, int expansion) {

    static final int BYTES = 38;
    static final int MAX_BUCKET_SIZE = 255;
    static final int MAX_ITERATIONS = 65_535;
    static final int MAX_EXPANSION = 32_768;
    static final int MAX_SUB_FILTERS = 65_535;

    static CuckooHeader sizedFor(long capacity, long bucketSize, long maxIterations, long expansion) {
        return new CuckooHeader(
                0, powerOfTwoFrom(capacity / bucketSize), 0, 1, (int) bucketSize, (int) maxIterations, (int)
                        powerOfTwoFrom(expansion));
    }

    static CuckooHeader read(Bytes header) {
        ByteBuffer fields = LittleEndian.view(header);
        return new CuckooHeader(
                fields.getLong(),
                fields.getLong(),
                fields.getLong(),
                Damage.unlessWithin(fields.getLong(), 1, MAX_SUB_FILTERS, "number of sub-filters"),
                fields.getChar(),
                fields.getChar(),
                fields.getChar());
    }

    /** Returns this header, or throws if it is damaged. */
    CuckooHeader checked() {
        Damage.unless(buckets > 0 && Long.bitCount(buckets) == 1, "number of buckets");
        Damage.unlessWithin(bucketSize, 1, MAX_BUCKET_SIZE, "bucket size");
        Damage.unlessWithin(maxIterations, 1, MAX_ITERATIONS, "number of iterations");
        Damage.unless(expansion == 0 ? subFilters == 1 : Integer.bitCount(expansion) == 1, "expansion");
        return this;
    }

    Bytes toBytes() {
        ByteBuffer header = LittleEndian.allocate(BYTES)
                .putLong(items)
                .putLong(buckets)
                .putLong(deletes)
                .putLong(subFilters);
        header.putChar((char) bucketSize).putChar((char) maxIterations).putChar((char) expansion);
        return LittleEndian.bytes(header);
    }

    CuckooHeader withCounts(long newItems, long newDeletes, int newSubFilters) {
        return new CuckooHeader(newItems, buckets, newDeletes, newSubFilters, bucketSize, maxIterations, expansion);
    }

    /** The number of a stored sub-filter's buckets. */
    int bucketsOf(int subFilter) {
        return (int) buckets << doublings(subFilter);
    }

    /** The size of a sub-filter, which may be far too large to store. */
    double bytesOf(int subFilter) {
        return Math.scalb((double) buckets * bucketSize, doublings(subFilter));
    }

    private int doublings(int subFilter) {
        return subFilter * Integer.numberOfTrailingZeros(expansion);
    }

    /** Rounds up, and leaves 0 as it is. */
    private static long powerOfTwoFrom(long number) {
        return number <= 1 ? number : Long.highestOneBit(number - 1) << 1;
    }
}
