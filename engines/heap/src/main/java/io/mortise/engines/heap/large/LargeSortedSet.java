package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.SortedSetValue;
import java.util.function.LongConsumer;
import java.util.function.ObjDoubleConsumer;

/** A sorted set as an {@link ElementTable} whose numbers are the bits of the scores. */
public final class LargeSortedSet extends TableValue implements SortedSetValue {

    public LargeSortedSet(Hasher hasher) {
        this(new ElementTable(hasher, LargeSortedSet::order));
    }

    private LargeSortedSet(ElementTable table) {
        super(table);
    }

    @Override
    public double score(Bytes member) {
        return scoreAt(table.find(member));
    }

    @Override
    public double put(Bytes member, double score) {
        int tag = table.tag(member);
        long address = table.find(tag, member);
        double before = scoreAt(address);
        if (address == ElementTable.ABSENT) {
            table.add(tag, member, Bytes.EMPTY, Double.doubleToRawLongBits(score));
        } else if (before != score) {
            table.update(tag, address, Bytes.EMPTY, Double.doubleToRawLongBits(score));
        }
        return before;
    }

    @Override
    public long rank(Bytes member) {
        long address = table.find(member);
        return address == ElementTable.ABSENT ? -1 : table.countBelow(order(table.number(address)), member, false);
    }

    @Override
    public long countBelow(double score, boolean orEqual) {
        long order = order(Double.doubleToRawLongBits(score));
        return table.countBelow(orEqual ? order + 1 : order, Bytes.EMPTY, false);
    }

    @Override
    public long countBelow(Bytes member, boolean orEqual) {
        if (isEmpty()) {
            return 0;
        }
        long lowest = order(table.number(table.atRank(0)));
        return lowest == order(table.number(table.atRank(size() - 1)))
                ? table.countBelow(lowest, member, orEqual)
                : bisect(member, orEqual);
    }

    @Override
    public void visit(long rank, long count, boolean descending, ObjDoubleConsumer<Bytes> visitor) {
        table.visitRanks(rank, count, descending, byAddress(visitor));
    }

    @Override
    public void removeRange(long rank, long count) {
        table.removeRanks(rank, count);
    }

    @Override
    public long scan(long cursor, int count, ObjDoubleConsumer<Bytes> visitor) {
        return table.scan(cursor, count, byAddress(visitor));
    }

    @Override
    public FrozenValue freeze() {
        return table.freeze(LargeSortedSet::new);
    }

    /** A number that sorts as the score does: its sign and magnitude in two's complement, which has only one zero. */
    private static long order(long scoreBits) {
        return scoreBits < 0 ? -(scoreBits & Long.MAX_VALUE) : scoreBits;
    }

    private double scoreAt(long address) {
        return address == ElementTable.ABSENT ? Double.NaN : Double.longBitsToDouble(table.number(address));
    }

    private LongConsumer byAddress(ObjDoubleConsumer<Bytes> visitor) {
        return address -> visitor.accept(table.key(address), scoreAt(address));
    }
}
