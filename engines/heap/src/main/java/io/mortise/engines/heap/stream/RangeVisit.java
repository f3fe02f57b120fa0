package io.mortise.engines.heap.stream;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StreamId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** One visit to a range of entries, as it goes from block to block. */
final class RangeVisit {
    final StreamId low;
    final StreamId high;

    /** The fields of the current entry. */
    final List<Bytes> fields = new ArrayList<>();

    private final long limit;
    private final BiConsumer<StreamId, List<Bytes>> visitor;
    private long visited;

    RangeVisit(StreamId low, StreamId high, long limit, BiConsumer<StreamId, List<Bytes>> visitor) {
        this.low = low;
        this.high = high;
        this.limit = limit;
        this.visitor = visitor;
    }

    /** Passes the current entry to the visitor, and tells whether more are wanted. */
    boolean accept(StreamId id) {
        visitor.accept(id, fields);
        return ++visited < limit;
    }

    long visited() {
        return visited;
    }
}
