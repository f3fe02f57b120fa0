package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import java.util.List;

/** What the values that are an {@link ElementTable} have in common. */
abstract class TableValue implements LargeValue {

    final ElementTable table;

    TableValue(ElementTable table) {
        this.table = table;
    }

    /** Removes an element, and tells whether it was there. */
    public boolean remove(Bytes key) {
        return table.remove(key);
    }

    @Override
    public void prefetch(List<Bytes> elements) {
        table.prefetch(elements);
    }

    @Override
    public long size() {
        return table.size();
    }

    @Override
    public long bytesUsed() {
        return table.bytesUsed();
    }

    @Override
    public void checkInvariants() {
        table.checkInvariants();
    }
}
