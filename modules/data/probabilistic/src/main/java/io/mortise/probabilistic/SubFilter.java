package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import java.nio.ByteBuffer;

/**
 * The description of one plain Bloom filter within a {@link BloomFilter}.
 *
 * <pre>
 * | bytes: 8 | bits: 8 | items: 8 | error rate: 8 | bits per item: 8 | probes: 4 | capacity: 8 | log2 of the bits: 1 |
 * </pre>
 *
 * @param log2Bits 0, except in a filter from an old RedisBloom, which rounded the number of bits up to a power of two
 */
record SubFilter(long bits, long items, double errorRate, double bitsPerItem, int probes, long capacity, int log2Bits) {

    static final int BYTES = 53;
    static final int ITEMS_OFFSET = 16;

    /** Enough for the smallest error rate that a double holds. */
    static final int MAX_PROBES = 2048;

    // RedisBloom rounds both constants to 15 digits, and the stored sizes depend on that.
    private static final double LN_2 = 0.693147180559945;
    private static final double LN_2_SQUARED = 0.480453013918201;

    /** Describes an empty sub-filter, which may be far too large to store. */
    static SubFilter sizedFor(double capacity, double errorRate, boolean powerOfTwo) {
        double bitsPerItem = -Math.log(errorRate) / LN_2_SQUARED;
        double needed = capacity * bitsPerItem;
        int log2Bits = powerOfTwo ? Math.max(0, Math.getExponent(needed) + 1) : 0;
        double bits = powerOfTwo ? Math.scalb(1.0, log2Bits) : Math.max(1, Math.floor(needed));
        double spareItems = powerOfTwo ? Math.floor(Math.floor(bits - needed) / bitsPerItem) : 0;
        long wholeWords = (long) (Math.ceil(bits / Long.SIZE) * Long.SIZE);
        return new SubFilter(
                wholeWords,
                0,
                errorRate,
                bitsPerItem,
                probesFor(bitsPerItem),
                (long) (capacity + spareItems),
                log2Bits);
    }

    static SubFilter read(Bytes header, int start) {
        return new SubFilter(
                LittleEndian.int64(header, start + 8),
                LittleEndian.int64(header, start + ITEMS_OFFSET),
                LittleEndian.float64(header, start + 24),
                LittleEndian.float64(header, start + 32),
                LittleEndian.int32(header, start + 40),
                LittleEndian.int64(header, start + 44),
                header.at(start + 52));
    }

    void writeTo(ByteBuffer header) {
        header.putLong(bytes())
                .putLong(bits)
                .putLong(items)
                .putDouble(errorRate)
                .putDouble(bitsPerItem);
        header.putInt(probes).putLong(capacity).put((byte) log2Bits);
    }

    /** Returns this description, or throws if it is damaged. */
    SubFilter checked() {
        Damage.unless(bits > 0 && bits % Byte.SIZE == 0, "number of bits");
        Damage.unless(log2Bits >= 0 && log2Bits < Long.SIZE - 1 && 1L << log2Bits <= bits, "number of bits");
        Damage.unless(errorRate > 0 && errorRate < 1, "error rate");
        Damage.unless(probes > 0 && probes <= MAX_PROBES && probes == probesFor(bitsPerItem), "number of hashes");
        Damage.unless(capacity > 0 && items >= 0, "number of items");
        return this;
    }

    long bytes() {
        return bits / Byte.SIZE;
    }

    boolean isFull() {
        return items >= capacity;
    }

    /** The numbers of the bits that an item's two hashes select. */
    long[] probedBits(long start, long step) {
        long[] probed = new long[probes];
        for (int probe = 0; probe < probes; probe++) {
            long hash = start + probe * step;
            probed[probe] = log2Bits > 0 ? hash & ((1L << log2Bits) - 1) : Long.remainderUnsigned(hash, bits);
        }
        return probed;
    }

    private static int probesFor(double bitsPerItem) {
        return (int) Math.ceil(LN_2 * bitsPerItem);
    }
}
