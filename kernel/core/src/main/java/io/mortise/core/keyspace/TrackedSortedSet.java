package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.JournalCommand;
import java.util.function.ObjDoubleConsumer;

/** See {@link TrackedValue}. */
final class TrackedSortedSet extends TrackedValue<SortedSetValue> implements SortedSetValue {

    TrackedSortedSet(OpenKey key) {
        super(key, ValueType.SORTED_SET);
    }

    @Override
    public double score(Bytes member) {
        SortedSetValue set = stored();
        return set == null ? Double.NaN : set.score(member);
    }

    @Override
    public double put(Bytes member, double score) {
        double before = writable().put(member, score);
        key.grew(member.length());
        if (before != score && key.changed()) {
            key.merge(JournalCommand.ZADD).add(Doubles.format(score)).add(member);
        }
        return before;
    }

    @Override
    public boolean remove(Bytes member) {
        boolean removed = stored() != null && writable().remove(member);
        if (removed && key.changed()) {
            key.merge(JournalCommand.ZREM).add(member);
        }
        return removed;
    }

    @Override
    public long rank(Bytes member) {
        return stored() == null ? -1 : present().rank(member);
    }

    @Override
    public long countBelow(double score, boolean orEqual) {
        return stored() == null ? 0 : present().countBelow(score, orEqual);
    }

    @Override
    public long countBelow(Bytes member, boolean orEqual) {
        return stored() == null ? 0 : present().countBelow(member, orEqual);
    }

    @Override
    public void visit(long rank, long count, boolean descending, ObjDoubleConsumer<Bytes> visitor) {
        if (count > 0) {
            present().visit(rank, count, descending, visitor);
        }
    }

    @Override
    public void removeRange(long rank, long count) {
        if (count == 0) {
            return;
        }
        writable().removeRange(rank, count);
        if (key.changed()) {
            key.record(JournalCommand.ZREMRANGEBYRANK).add(rank).add(rank + count - 1);
        }
    }

    @Override
    public long scan(long cursor, int count, ObjDoubleConsumer<Bytes> visitor) {
        return stored() == null ? 0 : present().scan(cursor, count, visitor);
    }
}
