package io.mortise.probabilistic;

import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.SortedMapValue;
import java.util.stream.LongStream;

/**
 * RedisBloom's RDB format of a {@link CuckooFilter}.
 *
 * <pre>
 * | sub-filters | buckets | items | deletes | bucket size | iterations | expansion |
 * | buckets | array |   for each sub-filter
 * </pre>
 */
final class CuckooCodec implements RdbCodec {

    static final DataType TYPE = new DataType("MBbloomCF", 1).withCodec(new CuckooCodec());

    @Override
    public int encodingVersion() {
        return 4;
    }

    @Override
    public void write(SortedMapValue value, Output output) {
        CuckooHeader header = CuckooHeader.read(Fields.header(value));
        LongStream.of(
                        header.subFilters(),
                        header.buckets(),
                        header.items(),
                        header.deletes(),
                        header.bucketSize(),
                        header.maxIterations(),
                        header.expansion())
                .forEach(output::integer);
        for (int number = 0; number < header.subFilters(); number++) {
            output.integer(header.bucketsOf(number));
            output.string(value, Fields.array(number));
        }
    }

    @Override
    public void read(Input input, SortedMapValue value) {
        int subFilters = Damage.unlessWithin(input.integer(), 1, CuckooHeader.MAX_SUB_FILTERS, "number of sub-filters");
        long buckets = input.integer();
        long items = input.integer();
        long deletes = input.integer();
        int bucketSize = Damage.unlessWithin(input.integer(), 1, CuckooHeader.MAX_BUCKET_SIZE, "bucket size");
        int maxIterations =
                Damage.unlessWithin(input.integer(), 1, CuckooHeader.MAX_ITERATIONS, "number of iterations");
        int expansion = Damage.unlessWithin(input.integer(), 0, CuckooHeader.MAX_EXPANSION, "expansion");
        CuckooHeader header =
                new CuckooHeader(items, buckets, deletes, subFilters, bucketSize, maxIterations, expansion).checked();
        value.put(Fields.HEADER, header.toBytes());
        for (int number = 0; number < subFilters; number++) {
            Damage.unless((double) input.integer() * bucketSize == header.bytesOf(number), "number of buckets");
            value.put(Fields.array(number), Damage.readArray(input, header.bytesOf(number)));
        }
    }
}
