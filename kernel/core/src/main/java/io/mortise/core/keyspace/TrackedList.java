package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.JournalCommand;
import java.util.function.Predicate;

/** See {@link TrackedValue}. */
final class TrackedList extends TrackedValue<ListValue> implements ListValue {

    TrackedList(OpenKey key) {
        super(key, ValueType.LIST);
    }

    @Override
    public void push(End end, Bytes element) {
        writable().push(end, element);
        key.grew(element.length());
        if (key.changed()) {
            key.merge(end == End.LEFT ? JournalCommand.LPUSH : JournalCommand.RPUSH)
                    .add(element);
        }
    }

    @Override
    public Bytes pop(End end) {
        Bytes element = writable().pop(end);
        if (key.changed()) {
            key.record(end == End.LEFT ? JournalCommand.LPOP : JournalCommand.RPOP);
        }
        return element;
    }

    @Override
    public void drop(End end, long count) {
        if (count == 0 || isEmpty()) {
            return;
        }
        writable().drop(end, count);
        if (key.changed()) {
            key.record(JournalCommand.LTRIM).add(end == End.LEFT ? count : 0).add(end == End.LEFT ? -1 : -1 - count);
        }
    }

    @Override
    public Bytes get(long index) {
        return present().get(index);
    }

    @Override
    public void set(long index, Bytes element) {
        writable().set(index, element);
        key.grew(element.length());
        if (key.changed()) {
            key.record(JournalCommand.LSET).add(index).add(element);
        }
    }

    @Override
    public boolean insert(Bytes pivot, End side, Bytes element) {
        boolean inserted = stored() != null && writable().insert(pivot, side, element);
        key.grew(element.length());
        if (inserted && key.changed()) {
            key.record(JournalCommand.LINSERT)
                    .add(side == End.LEFT ? "BEFORE" : "AFTER")
                    .add(pivot)
                    .add(element);
        }
        return inserted;
    }

    @Override
    public long remove(Bytes element, End from, long limit) {
        long removed = stored() == null ? 0 : writable().remove(element, from, limit);
        if (removed > 0 && key.changed()) {
            key.record(JournalCommand.LREM)
                    .add(from == End.LEFT ? removed : -removed)
                    .add(element);
        }
        return removed;
    }

    @Override
    public void visit(long index, End towards, Predicate<Bytes> visitor) {
        if (!isEmpty()) {
            present().visit(index, towards, visitor);
        }
    }
}
