package io.mortise.probabilistic;

import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.SortedMapValue;
import java.util.ArrayList;
import java.util.List;

/**
 * RedisBloom's RDB format of a {@link BloomFilter}. The versions before 4 have no expansion.
 *
 * <pre>
 * | items | sub-filters | options | expansion |
 * | capacity | error rate | probes | bits per item | bits | log2 of the bits | array | items |   for each sub-filter
 * </pre>
 */
final class BloomCodec implements RdbCodec {

    static final DataType TYPE = new DataType("MBbloom--", 1).withCodec(new BloomCodec());

    @Override
    public int encodingVersion() {
        return 4;
    }

    @Override
    public boolean reads(int encodingVersion) {
        return encodingVersion >= 2 && encodingVersion <= encodingVersion();
    }

    @Override
    public void write(SortedMapValue value, Output output) {
        BloomHeader header = BloomHeader.read(Fields.header(value));
        output.integer(header.items());
        output.integer(header.subFilters().size());
        output.integer(header.options());
        output.integer(header.expansion());
        int number = 0;
        for (SubFilter subFilter : header.subFilters()) {
            output.integer(subFilter.capacity());
            output.float64(subFilter.errorRate());
            output.integer(subFilter.probes());
            output.float64(subFilter.bitsPerItem());
            output.integer(subFilter.bits());
            output.integer(subFilter.log2Bits());
            output.string(value, Fields.array(number++));
            output.integer(subFilter.items());
        }
    }

    @Override
    public void read(Input input, SortedMapValue value) {
        long items = input.integer();
        int count = Damage.unlessWithin(input.integer(), 1, BloomHeader.MAX_SUB_FILTERS, "number of sub-filters");
        int options = Damage.unlessWithin(input.integer(), 0, Integer.MAX_VALUE, "set of options");
        int expansion = input.encodingVersion() < 4
                ? 2
                : Damage.unlessWithin(input.integer(), 0, Integer.MAX_VALUE, "expansion");
        List<SubFilter> subFilters = new ArrayList<>();
        for (int number = 0; number < count; number++) {
            long capacity = input.integer();
            double errorRate = input.float64();
            int probes = Damage.unlessWithin(input.integer(), 1, SubFilter.MAX_PROBES, "number of hashes");
            double bitsPerItem = input.float64();
            long bits = input.integer();
            int log2Bits = Damage.unlessWithin(input.integer(), 0, Long.SIZE, "number of bits");
            value.put(Fields.array(number), Damage.readArray(input, (double) bits / Byte.SIZE));
            subFilters.add(new SubFilter(bits, input.integer(), errorRate, bitsPerItem, probes, capacity, log2Bits));
        }
        BloomHeader header = new BloomHeader(options, expansion, subFilters).checked();
        Damage.unless(header.items() == items, "number of items");
        value.put(Fields.HEADER, header.toBytes());
    }
}
