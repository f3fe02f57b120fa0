package io.mortise.probabilistic;

import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.SortedMapValue;

/** RedisBloom's RDB format of a {@link CountMinSketch}: the width, the depth, the total and the counters. */
final class CountMinCodec implements RdbCodec {

    static final DataType TYPE = new DataType("CMSk-TYPE", 1).withCodec(new CountMinCodec());

    @Override
    public int encodingVersion() {
        return 0;
    }

    @Override
    public void write(SortedMapValue value, Output output) {
        CountMinSketch sketch = new CountMinSketch(value);
        output.integer(sketch.width());
        output.integer(sketch.depth());
        output.integer(sketch.total());
        output.string(value, CountMinSketch.COUNTERS);
    }

    @Override
    public void read(Input input, SortedMapValue value) {
        int width = Damage.unlessWithin(input.integer(), 1, Integer.MAX_VALUE, "width");
        int depth = Damage.unlessWithin(input.integer(), 1, Integer.MAX_VALUE, "depth");
        CountMinSketch.putHeader(value, width, depth, input.integer());
        value.put(CountMinSketch.COUNTERS, Damage.readArray(input, CountMinSketch.counterBytes(width, depth)));
    }
}
