package io.mortise.arrays;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.SortedMapValue;
import java.util.ArrayList;
import java.util.List;

/** Reads and writes the fields that {@link RdbCodec#ARRAY} describes. */
final class ArrayCodec implements RdbCodec {

    @Override
    public int encodingVersion() {
        return 0;
    }

    @Override
    public void write(SortedMapValue value, Output output) {
        SparseArray array = new SparseArray(value);
        output.integer(array.count());
        output.integer(array.nextInsertIndex());
        array.visit(0, Indexes.LIMIT - 1, (index, element) -> {
            output.integer(index);
            output.string(element);
            return true;
        });
    }

    /** Consecutive elements of one slice are stored together. */
    @Override
    public void read(Input input, SortedMapValue value) {
        SparseArray array = new SparseArray(value);
        long count = input.integer();
        if (count <= 0) {
            throw new IllegalArgumentException("its count is out of range");
        }
        array.setNextInsertIndex(input.integer());
        List<Bytes> run = new ArrayList<>();
        long end = 0;
        for (long read = 0; read < count; read++) {
            long index = input.integer();
            if (Indexes.isBelow(index, end) || index == Indexes.LIMIT) {
                throw new IllegalArgumentException("an index is out of order or out of range");
            }
            if (index != end || Slice.slotOf(index) == 0) {
                array.set(end - run.size(), run);
                run.clear();
            }
            run.add(input.string());
            end = index + 1;
        }
        array.set(end - run.size(), run);
        array.finish();
    }
}
