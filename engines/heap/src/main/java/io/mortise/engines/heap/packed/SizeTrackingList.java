package io.mortise.engines.heap.packed;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.ListValue;
import io.mortise.engines.common.ListpackSize;
import io.mortise.engines.heap.large.LargeList;
import io.mortise.engines.heap.large.LargeValue;
import java.util.function.Predicate;

/** A large list that knows its {@link ListpackSize}, which decides when it is packed again. The size is computed on the
 * first request, which only comes for a short list. From then on, each change updates it. */
final class SizeTrackingList implements ListValue, LargeValue {

    private static final long UNKNOWN = -1;

    /** Dropping more elements than this forgets the listpack size, rather than reading them all. */
    private static final int MAX_MEASURED_DROP = 1024;

    private final LargeList list = new LargeList();
    private long listpackSize = UNKNOWN;

    long listpackSize() {
        if (listpackSize == UNKNOWN) {
            listpackSize = ListpackSize.EMPTY;
            adjustSize(End.LEFT, size(), 1);
        }
        return listpackSize;
    }

    @Override
    public long size() {
        return list.size();
    }

    @Override
    public void push(End end, Bytes element) {
        list.push(end, element);
        adjustSize(element, 1);
    }

    @Override
    public Bytes pop(End end) {
        Bytes element = list.pop(end);
        adjustSize(element, -1);
        return element;
    }

    @Override
    public void drop(End end, long count) {
        if (count > MAX_MEASURED_DROP) {
            listpackSize = UNKNOWN;
        }
        adjustSize(end, Math.min(count, size()), -1);
        list.drop(end, count);
    }

    @Override
    public Bytes get(long index) {
        return list.get(index);
    }

    @Override
    public void set(long index, Bytes element) {
        if (listpackSize != UNKNOWN) {
            listpackSize += ListpackSize.of(element) - ListpackSize.of(list.get(index));
        }
        list.set(index, element);
    }

    @Override
    public boolean insert(Bytes pivot, End side, Bytes element) {
        boolean inserted = list.insert(pivot, side, element);
        adjustSize(element, inserted ? 1 : 0);
        return inserted;
    }

    @Override
    public long remove(Bytes element, End from, long limit) {
        long removed = list.remove(element, from, limit);
        adjustSize(element, -removed);
        return removed;
    }

    @Override
    public void visit(long index, End towards, Predicate<Bytes> visitor) {
        list.visit(index, towards, visitor);
    }

    @Override
    public FrozenValue freeze() {
        return list.freeze();
    }

    @Override
    public long bytesUsed() {
        return list.bytesUsed();
    }

    private void adjustSize(Bytes element, long times) {
        if (listpackSize != UNKNOWN) {
            listpackSize += times * ListpackSize.of(element);
        }
    }

    /** Adds, or with a negative sign takes off, the listpack size of that many elements at one end. */
    private void adjustSize(End end, long count, int sign) {
        if (listpackSize != UNKNOWN && count > 0) {
            list.visit(end == End.LEFT ? count - 1 : size() - count, end, element -> {
                adjustSize(element, sign);
                return true;
            });
        }
    }
}
