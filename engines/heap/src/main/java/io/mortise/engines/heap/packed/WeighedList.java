package io.mortise.engines.heap.packed;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.ListValue;
import io.mortise.engines.heap.large.LargeList;
import io.mortise.engines.heap.large.LargeValue;
import java.util.function.Predicate;

/**
 * A large list that can tell its {@link Weight}, by which it is packed again. The weight is counted when it is first
 * asked for, which happens only to a short list, and from then on follows the changes.
 */
final class WeighedList implements ListValue, LargeValue {

    private static final long UNKNOWN = -1;

    /** Dropping more elements than this forgets the weight, rather than reading them all. */
    private static final int MAX_WEIGHED_DROP = 1024;

    private final LargeList list = new LargeList();
    private long weight = UNKNOWN;

    long weight() {
        if (weight == UNKNOWN) {
            weight = Weight.EMPTY;
            reweigh(End.LEFT, size(), 1);
        }
        return weight;
    }

    @Override
    public long size() {
        return list.size();
    }

    @Override
    public void push(End end, Bytes element) {
        list.push(end, element);
        reweigh(element, 1);
    }

    @Override
    public Bytes pop(End end) {
        Bytes element = list.pop(end);
        reweigh(element, -1);
        return element;
    }

    @Override
    public void drop(End end, long count) {
        if (count > MAX_WEIGHED_DROP) {
            weight = UNKNOWN;
        }
        reweigh(end, Math.min(count, size()), -1);
        list.drop(end, count);
    }

    @Override
    public Bytes get(long index) {
        return list.get(index);
    }

    @Override
    public void set(long index, Bytes element) {
        if (weight != UNKNOWN) {
            weight += Weight.of(element) - Weight.of(list.get(index));
        }
        list.set(index, element);
    }

    @Override
    public boolean insert(Bytes pivot, End side, Bytes element) {
        boolean inserted = list.insert(pivot, side, element);
        reweigh(element, inserted ? 1 : 0);
        return inserted;
    }

    @Override
    public long remove(Bytes element, End from, long limit) {
        long removed = list.remove(element, from, limit);
        reweigh(element, -removed);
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

    private void reweigh(Bytes element, long times) {
        if (weight != UNKNOWN) {
            weight += times * Weight.of(element);
        }
    }

    /** Adds, or with a negative sign takes off, the weight of that many elements at one end. */
    private void reweigh(End end, long count, int sign) {
        if (weight != UNKNOWN && count > 0) {
            list.visit(end == End.LEFT ? count - 1 : size() - count, end, element -> {
                reweigh(element, sign);
                return true;
            });
        }
    }
}
