package io.mortise.engines.heap.stream;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StreamId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** One visit to a range of entries, as it goes from block to block. */
final class Walk {
    final StreamId low;
    final StreamId high;

    /** The fields of the entry at hand. */
    final List<Bytes> fields = new ArrayList<>();

    private final long limit;
    private final BiConsumer<StreamId, List<Bytes>> visitor;
    private long visited;

    Walk(StreamId low, StreamId high, long limit, BiConsumer<StreamId, List<Bytes>> visitor) {
        this.low = low;
        this.high = high;
        this.limit = limit;
        this.visitor = visitor;
    }

    /** Shows the entry at hand to the visitor, and tells whether more are wanted. */
    boolean accept(StreamId id) {
        visitor.accept(id, fields);
        return ++visited < limit;
    }

    long visited() {
        return visited;
    }
}
