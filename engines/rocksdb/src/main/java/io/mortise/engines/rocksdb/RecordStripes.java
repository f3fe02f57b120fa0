package io.mortise.engines.rocksdb;

import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All stripes of one store, and the size of its records. Thread-safe. */
final class RecordStripes {

    private static final int BITS = 6;
    private static final int COUNT = 1 << BITS;

    private final List<RecordStripe> stripes;
    private final LongAdder bytesUsed = new LongAdder();

    RecordStripes(HeapBudget budget) {
        stripes = Stream.generate(() -> new RecordStripe(budget)).limit(COUNT).toList();
    }

    /** Keys are striped by their leading bits, so that a range of them lies in few stripes. Pages take turns. */
    static int indexOf(long id) {
        return (int) (id < 0 ? id >>> (Long.SIZE - 1 - BITS) : id) & (COUNT - 1);
    }

    /** What a record counts for: its bytes and its id. */
    static long sizeOf(byte @Nullable [] record) {
        return record == null || record.length == 0 ? 0 : Long.BYTES + record.length;
    }

    /** The last id of the stripe that has this key's id. */
    static long lastOfStripe(long id) {
        return id | -1L >>> (1 + BITS);
    }

    RecordStripe of(long id) {
        return stripes.get(indexOf(id));
    }

    long bytesUsed() {
        return bytesUsed.sum();
    }

    void addBytesUsed(long bytes) {
        bytesUsed.add(bytes);
    }

    /** Each stripe's open changes, by its index. */
    List<Changes> freeze() {
        return stripes.stream().map(RecordStripe::freeze).toList();
    }

    void written(List<Changes> batch) {
        for (int index = 0; index < COUNT; index++) {
            stripes.get(index).written(batch.get(index));
        }
    }

    void ageCache() {
        stripes.forEach(RecordStripe::age);
    }
}
