package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedMapValue;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The HeavyKeeper sketch, after Gong and others, with a {@link TopKHeap} of its most frequent items. An item has one bucket in
 * each row. A bucket counts one item, which it knows by a fingerprint. Other items {@linkplain Decay lower} that count, and take
 * the bucket over at 0.
 *
 * <pre>
 * header   | k: 4 | width: 4 | depth: 4 | decay: 8 | additions: 4 |
 * array 0  | fingerprint: 4 | count: 4 | ...      row after row
 * </pre>
 *
 * The number of additions wraps around, and only seeds the decay.
 */
final class TopK {

    static final Bytes BUCKETS = Fields.array(0);

    private static final int FINGERPRINT_SEED = 1919;
    private static final int ADDITIONS_OFFSET = 20;
    private static final long MAX_COUNT = 0xffff_ffffL;

    private final SortedMapValue map;
    private final Shape shape;
    private final TopKHeap heap;

    /** Opens an existing sketch. */
    TopK(SortedMapValue map) {
        Bytes header = Fields.header(map);
        this.map = map;
        shape = new Shape(
                LittleEndian.int32(header, 0),
                LittleEndian.int32(header, 4),
                LittleEndian.int32(header, 8),
                LittleEndian.float64(header, 12));
        heap = new TopKHeap(map, shape.k);
    }

    /** Adds the header and an empty heap to a map that has only its buckets. */
    static TopK create(SortedMapValue map, Shape shape, int additions) {
        ByteBuffer header =
                LittleEndian.allocate(24).putInt(shape.k).putInt(shape.width).putInt(shape.depth);
        map.put(Fields.HEADER, LittleEndian.bytes(header.putDouble(shape.decay).putInt(additions)));
        Fields.allocate(map, TopKHeap.ARRAY, (long) shape.k * TopKHeap.ENTRY_BYTES);
        return new TopK(map);
    }

    static double bucketBytes(long width, long depth) {
        return (double) width * (double) depth * Long.BYTES;
    }

    Shape shape() {
        return shape;
    }

    TopKHeap heap() {
        return heap;
    }

    int additions() {
        return LittleEndian.int32(Fields.header(map), ADDITIONS_OFFSET);
    }

    /** Counts the item, and returns the item that it pushes out of the top k, or null. */
    @Nullable
    Bytes add(Bytes item, long amount) {
        int fingerprint = fingerprint(item);
        int additions = additions();
        map.write(Fields.HEADER, ADDITIONS_OFFSET, LittleEndian.ofInt(additions + 1));
        Decay decay = new Decay(shape.decay, pack(additions, fingerprint));
        long count = 0;
        for (int row = 0; row < shape.depth; row++) {
            int offset = offsetOf(item, row);
            long old = bucketAt(offset);
            long bucket = added(old, fingerprint, amount, decay);
            if (bucket != old) {
                map.write(BUCKETS, offset, LittleEndian.ofLong(bucket));
            }
            count = Math.max(count, countOf(bucket, fingerprint));
        }
        return count >= heap.get(0).count() ? heap.offer(item, fingerprint, count) : null;
    }

    boolean contains(Bytes item) {
        return heap.indexOf(item, fingerprint(item)) != TopKHeap.ABSENT;
    }

    /** The highest count in the item's buckets. It is 0 for an item in the heap whose buckets have decayed below the root. */
    long count(Bytes item) {
        int fingerprint = fingerprint(item);
        long count = 0;
        for (int row = 0; row < shape.depth; row++) {
            count = Math.max(count, countOf(bucketAt(offsetOf(item, row)), fingerprint));
        }
        return count > 0 && count < heap.get(0).count() && contains(item) ? 0 : count;
    }

    /** Returns the bucket as it is after the item has come to it {@code amount} times. */
    private static long added(long bucket, int fingerprint, long amount, Decay decay) {
        int owner = (int) bucket;
        long count = bucket >>> Integer.SIZE;
        if (count == 0 || owner == fingerprint) {
            return pack(fingerprint, Math.min(MAX_COUNT, count + amount));
        }
        for (long trials = amount; trials > 0; ) {
            long used = decay.firstSuccess(count, trials);
            if (used > trials) {
                break;
            }
            trials -= used;
            if (--count == 0) {
                return pack(fingerprint, trials + 1); // The trial that has emptied the bucket counts too.
            }
        }
        return pack(owner, count);
    }

    private static long pack(int low, long high) {
        return (high << Integer.SIZE) | Integer.toUnsignedLong(low);
    }

    private static long countOf(long bucket, int fingerprint) {
        return (int) bucket == fingerprint ? bucket >>> Integer.SIZE : 0;
    }

    private static int fingerprint(Bytes item) {
        return Murmur2.hash32(item, FINGERPRINT_SEED);
    }

    private int offsetOf(Bytes item, int row) {
        return Murmur2.cell(item, row, shape.width) * Long.BYTES;
    }

    private long bucketAt(int offset) {
        return LittleEndian.int64(map.read(BUCKETS, offset, Long.BYTES), 0);
    }

    /** What {@code TOPK.RESERVE} sets. */
    record Shape(int k, int width, int depth, double decay) {}
}
