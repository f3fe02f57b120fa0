package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.SortedMapValue;
import java.util.List;

/**
 * A scalable Bloom filter, after Almeida and others. When the newest {@link SubFilter} is full, a larger one follows, with
 * half its error rate. The key's map has a {@link BloomHeader}, and an array of bits for each sub-filter.
 *
 * <p>An item has two hashes, a and b, and its probe number i tests the bit (a + i * b) modulo the number of bits. Adding an
 * item updates only its sub-filter's count, so the total in the stored header is out of date.
 */
final class BloomFilter implements Membership {

    private static final int SEED_32 = 0x9747b28c;

    // The sizes of RedisBloom's structures, which BF.INFO includes.
    private static final int FILTER_OVERHEAD = 32;
    private static final int SUB_FILTER_OVERHEAD = 64;

    private final Call call;
    private final SortedMapValue map;

    BloomFilter(Call call, SortedMapValue map) {
        this.call = call;
        this.map = map;
    }

    /** Fills the empty map with a filter whose bits are all 0. */
    void create(BloomHeader header) {
        List<SubFilter> subFilters = header.subFilters();
        Commands.requireRoom(
                call,
                subFilters.stream().mapToDouble(each -> (double) each.bytes()).toArray());
        map.put(Fields.HEADER, header.toBytes());
        for (int number = 0; number < subFilters.size(); number++) {
            Fields.allocate(map, number, subFilters.get(number).bytes());
        }
    }

    BloomHeader header() {
        return BloomHeader.read(Fields.header(map));
    }

    @Override
    public boolean contains(Bytes item) {
        Bytes header = Fields.header(map);
        long start = firstHash(header, item);
        return isInOldest(BloomHeader.countOf(header), header, start, secondHash(header, item, start));
    }

    @Override
    public boolean add(Bytes item) {
        Bytes header = Fields.header(map);
        long start = firstHash(header, item);
        long step = secondHash(header, item, start);
        int newest = BloomHeader.countOf(header) - 1;
        SubFilter target = BloomHeader.subFilterOf(header, newest);
        if (isInOldest(target.isFull() ? newest + 1 : newest, header, start, step)) {
            return false;
        }
        if (target.isFull() && call.isRepeat() && !header().isScaling()) {
            return false; // A Redis primary also sends the items that its full filter has refused.
        }
        return target.isFull() ? insert(newest + 1, grow(), start, step) : insert(newest, target, start, step);
    }

    @Override
    public Summary summary() {
        BloomHeader header = header();
        List<SubFilter> subFilters = header.subFilters();
        return new Summary(
                subFilters.stream().mapToLong(SubFilter::capacity).sum(),
                FILTER_OVERHEAD
                        + subFilters.stream()
                                .mapToLong(each -> SUB_FILTER_OVERHEAD + each.bytes())
                                .sum(),
                subFilters.size(),
                header.items(),
                header.isScaling() ? header.expansion() : null);
    }

    /** Searches the oldest {@code count} sub-filters. The newest of them has the most items, so it goes first. */
    private boolean isInOldest(int count, Bytes header, long start, long step) {
        for (int number = count - 1; number >= 0; number--) {
            if (map.hasBits(
                    Fields.array(number),
                    BloomHeader.subFilterOf(header, number).probedBits(start, step))) {
                return true;
            }
        }
        return false;
    }

    /** Sets the item's bits, and returns whether one of them was 0. */
    private boolean insert(int number, SubFilter subFilter, long start, long step) {
        long[] bits = subFilter.probedBits(start, step);
        if (map.hasBits(Fields.array(number), bits)) {
            return false;
        }
        map.setBits(Fields.array(number), bits);
        map.write(
                Fields.HEADER,
                BloomHeader.offsetOf(number) + SubFilter.ITEMS_OFFSET,
                LittleEndian.ofLong(subFilter.items() + 1));
        return true;
    }

    private SubFilter grow() {
        BloomHeader header = header();
        if (!header.isScaling() || header.expansion() == 0) {
            throw new CommandException("ERR non scaling filter is full");
        }
        SubFilter added = header.next();
        if (added.errorRate() == 0 || header.subFilters().size() == BloomHeader.MAX_SUB_FILTERS) {
            throw new CommandException("ERR the filter is full: it cannot have more sub-filters");
        }
        Commands.requireRoom(call, (double) added.bytes());
        Fields.allocate(map, header.subFilters().size(), added.bytes());
        map.put(Fields.HEADER, header.with(added).toBytes());
        return added;
    }

    private static long firstHash(Bytes header, Bytes item) {
        return hasWideHashes(header)
                ? Murmur2.hash64(item, Murmur2.MULTIPLIER_64)
                : Integer.toUnsignedLong(Murmur2.hash32(item, SEED_32));
    }

    private static long secondHash(Bytes header, Bytes item, long first) {
        return hasWideHashes(header)
                ? Murmur2.hash64(item, first)
                : Integer.toUnsignedLong(Murmur2.hash32(item, (int) first));
    }

    /** Only a filter from an old RedisBloom has hashes of 32 bits. */
    private static boolean hasWideHashes(Bytes header) {
        return (BloomHeader.optionsOf(header) & BloomHeader.HASH_64) != 0;
    }
}
