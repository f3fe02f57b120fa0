package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.JournalCommand;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** See {@link TrackedValue}. */
final class TrackedSet extends TrackedValue<SetValue> implements SetValue {

    TrackedSet(OpenKey key) {
        super(key, ValueType.SET);
    }

    @Override
    public boolean contains(Bytes member) {
        SetValue set = stored();
        return set != null && set.contains(member);
    }

    @Override
    public boolean add(Bytes member) {
        boolean added = writable().add(member);
        key.grew(member.length());
        if (added && key.changed()) {
            key.merge(JournalCommand.SADD).add(member);
        }
        return added;
    }

    @Override
    public boolean remove(Bytes member) {
        boolean removed = stored() != null && writable().remove(member);
        if (removed && key.changed()) {
            key.merge(JournalCommand.SREM).add(member);
        }
        return removed;
    }

    @Override
    public void forEach(Consumer<Bytes> visitor) {
        if (stored() != null) {
            present().forEach(visitor);
        }
    }

    @Override
    public long scan(long cursor, int count, Consumer<Bytes> visitor) {
        return stored() == null ? 0 : present().scan(cursor, count, visitor);
    }

    @Override
    public Bytes randomMember(RandomGenerator random) {
        return present().randomMember(random);
    }
}
