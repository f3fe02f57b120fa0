package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The description of a {@link BloomFilter}, in the layout of {@code BF.SCANDUMP}'s first chunk.
 *
 * <pre>
 * | items: 8 | sub-filters: 4 | options: 4 | expansion: 4 | {@link SubFilter} | {@link SubFilter} | ...
 * </pre>
 */
record BloomHeader(int options, int expansion, List<SubFilter> subFilters) {

    static final int EXACT_SIZE = 1;
    static final int HASH_64 = 4;
    static final int NON_SCALING = 8;

    /** Each sub-filter halves the error rate, and a double cannot be halved this often. */
    static final int MAX_SUB_FILTERS = 2048;

    private static final int FIXED_BYTES = 20;

    /** Describes a new filter. If it scales, its sub-filters' error rates are a series that adds up to the given rate. */
    static BloomHeader sizedFor(long capacity, double errorRate, int expansion, boolean scaling) {
        SubFilter first = SubFilter.sizedFor((double) capacity, scaling ? errorRate / 2 : errorRate, false);
        return new BloomHeader(EXACT_SIZE | HASH_64 | (scaling ? 0 : NON_SCALING), expansion, List.of(first));
    }

    /** Reads a stored header. */
    static BloomHeader read(Bytes header) {
        return new BloomHeader(
                optionsOf(header),
                LittleEndian.int32(header, 16),
                IntStream.range(0, countOf(header))
                        .mapToObj(number -> subFilterOf(header, number))
                        .toList());
    }

    /** Reads a client's header, or throws if it is damaged. */
    static BloomHeader parse(Bytes header) {
        Damage.unless(header.length() > FIXED_BYTES, "length");
        int count = Damage.unlessWithin(countOf(header), 1, MAX_SUB_FILTERS, "number of sub-filters");
        Damage.unless(header.length() == offsetOf(count), "length");
        BloomHeader parsed = read(header).checked();
        Damage.unless(parsed.toBytes().equals(header), "total of items or bytes");
        return parsed;
    }

    static int countOf(Bytes header) {
        return LittleEndian.int32(header, 8);
    }

    static int optionsOf(Bytes header) {
        return LittleEndian.int32(header, 12);
    }

    static SubFilter subFilterOf(Bytes header, int number) {
        return SubFilter.read(header, offsetOf(number));
    }

    static int offsetOf(int subFilter) {
        return FIXED_BYTES + subFilter * SubFilter.BYTES;
    }

    /** Returns this header, or throws if it is damaged. */
    BloomHeader checked() {
        Damage.unless((options & ~(EXACT_SIZE | HASH_64 | NON_SCALING)) == 0, "set of options");
        Damage.unless(expansion >= 0, "expansion");
        subFilters.forEach(SubFilter::checked);
        return this;
    }

    Bytes toBytes() {
        ByteBuffer header = LittleEndian.allocate(offsetOf(subFilters.size()));
        header.putLong(items()).putInt(subFilters.size()).putInt(options).putInt(expansion);
        subFilters.forEach(subFilter -> subFilter.writeTo(header));
        return LittleEndian.bytes(header);
    }

    /** Describes the sub-filter that is to follow the newest one. */
    SubFilter next() {
        SubFilter newest = subFilters.get(subFilters.size() - 1);
        return SubFilter.sizedFor(
                (double) newest.capacity() * expansion, newest.errorRate() / 2, (options & EXACT_SIZE) == 0);
    }

    BloomHeader with(SubFilter added) {
        return new BloomHeader(
                options,
                expansion,
                Stream.concat(subFilters.stream(), Stream.of(added)).toList());
    }

    boolean isScaling() {
        return (options & NON_SCALING) == 0;
    }

    long items() {
        return subFilters.stream().mapToLong(SubFilter::items).sum();
    }
}
