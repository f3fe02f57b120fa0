package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.SortedMapValue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * RedisBloom's RDB format of a {@link TopK}.
 *
 * <pre>
 * | k | width | depth | decay | buckets | heap | item | item | ...      k items, each with a closing zero byte
 * heap:  | fingerprint: 4 | item's length: 4 | pointer: 8 | count: 4 | padding: 4 | ...
 * </pre>
 *
 * RedisBloom ignores the pointers and the padding. The first entry's padding carries the sketch's number of additions, so that a
 * replica goes on with the same {@link Decay} as its primary.
 */
final class TopKCodec implements RdbCodec {

    static final DataType TYPE = new DataType("TopK-TYPE", 1).withCodec(new TopKCodec());
    static final int ENTRY_BYTES = 24;

    private static final int LENGTH_OFFSET = 4;
    private static final int COUNT_OFFSET = 16;
    private static final int PADDING_OFFSET = 20;

    @Override
    public int encodingVersion() {
        return 0;
    }

    @Override
    public void write(SortedMapValue value, Output output) {
        TopK sketch = new TopK(value);
        TopK.Shape shape = sketch.shape();
        output.integer(shape.k());
        output.integer(shape.width());
        output.integer(shape.depth());
        output.float64(shape.decay());
        output.string(value, TopK.BUCKETS);
        ByteBuffer heap = LittleEndian.allocate(shape.k() * ENTRY_BYTES);
        for (int index = 0; index < shape.k(); index++) {
            TopKHeap.Entry entry = sketch.heap().get(index);
            heap.putInt(entry.fingerprint())
                    .putInt(entry.itemLength())
                    .putLong(0)
                    .putInt((int) entry.count())
                    .putInt(0);
        }
        output.string(LittleEndian.bytes(heap.putInt(PADDING_OFFSET, sketch.additions())));
        for (int index = 0; index < shape.k(); index++) {
            output.string(closed(sketch.heap().item(sketch.heap().get(index))));
        }
    }

    /** A lone zero byte means that there is no item, so the empty item gets two. */
    private static Bytes closed(@Nullable Bytes item) {
        return Bytes.wrap(item == null ? new byte[1] : Arrays.copyOf(item.toArray(), Math.max(2, item.length() + 1)));
    }

    @Override
    public void read(Input input, SortedMapValue value) {
        TopK.Shape shape = new TopK.Shape(
                Damage.unlessWithin(input.integer(), 1, Integer.MAX_VALUE, "k"),
                Damage.unlessWithin(input.integer(), 1, Integer.MAX_VALUE, "width"),
                Damage.unlessWithin(input.integer(), 1, Integer.MAX_VALUE, "depth"),
                input.float64());
        Damage.unless(shape.decay() > 0 && shape.decay() <= 1, "decay");
        value.put(TopK.BUCKETS, Damage.readArray(input, TopK.bucketBytes(shape.width(), shape.depth())));
        Bytes entries = Damage.readArray(input, (double) shape.k() * ENTRY_BYTES);
        TopKHeap heap = TopK.create(value, shape, LittleEndian.int32(entries, PADDING_OFFSET))
                .heap();
        for (int index = 0; index < shape.k(); index++) {
            int start = index * ENTRY_BYTES;
            long count = LittleEndian.unsigned32(entries, start + COUNT_OFFSET);
            Bytes item = input.string();
            Damage.unless(!item.isEmpty(), "item");
            if (item.length() > 1 || count > 0) {
                // RedisBloom cuts an item at its first zero byte, but keeps the whole length.
                int length = (int) Math.min(item.length() - 1, LittleEndian.unsigned32(entries, start + LENGTH_OFFSET));
                heap.set(index, heap.newEntry(item.slice(0, length), LittleEndian.int32(entries, start), count));
            }
        }
    }
}
