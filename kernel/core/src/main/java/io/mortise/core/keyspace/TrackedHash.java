package io.mortise.core.keyspace;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.JournalCommand;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** See {@link TrackedValue}. */
final class TrackedHash extends TrackedValue<HashValue> implements HashValue {

    TrackedHash(OpenKey key) {
        super(key, ValueType.HASH);
    }

    @Override
    public @Nullable Bytes get(Bytes field) {
        HashValue hash = stored();
        return hash == null ? null : hash.get(field);
    }

    @Override
    public boolean put(Bytes field, Bytes value, long expiresAt) {
        boolean added = writable().put(field, value, expiresAt);
        key.grew((long) field.length() + value.length());
        if (key.changed(field)) {
            key.merge(JournalCommand.HSET).add(field).add(value);
            long time = expiresAt == Expiry.KEEP ? expiresAt(field) : expiresAt;
            if (time != Expiry.NEVER) {
                recordExpiry(field, time);
            }
        }
        return added;
    }

    @Override
    public boolean remove(Bytes field) {
        boolean removed = stored() != null && writable().remove(field);
        if (removed && key.changed(field)) {
            key.merge(JournalCommand.HDEL).add(field);
        }
        return removed;
    }

    @Override
    public long expiresAt(Bytes field) {
        HashValue hash = stored();
        return hash == null ? Expiry.ABSENT : hash.expiresAt(field);
    }

    @Override
    public void expireAt(Bytes field, long expiresAt) {
        writable().expireAt(field, expiresAt);
        key.grew(field.length());
        if (key.changed(field)) {
            recordExpiry(field, expiresAt);
        }
    }

    @Override
    public @Nullable Bytes firstToExpire() {
        HashValue hash = stored();
        return hash == null ? null : hash.firstToExpire();
    }

    @Override
    public void forEach(BiConsumer<Bytes, Bytes> visitor) {
        if (stored() != null) {
            present().forEach(visitor);
        }
    }

    @Override
    public long scan(long cursor, int count, BiConsumer<Bytes, Bytes> visitor) {
        return stored() == null ? 0 : present().scan(cursor, count, visitor);
    }

    @Override
    public Bytes randomField(RandomGenerator random) {
        return present().randomField(random);
    }

    /** Not {@code HPERSIST}: in a replay after the field's old time, Redis would take the field for gone and lose it. */
    private void recordExpiry(Bytes field, long time) {
        if (time == Expiry.NEVER) {
            key.merge(JournalCommand.HSET).add(field).add(requireNonNull(get(field)));
        } else {
            key.record(JournalCommand.HPEXPIREAT).add(time).add("FIELDS").add(1).add(field);
        }
    }
}
