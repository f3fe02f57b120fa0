package io.mortise.rdb;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ListValue.End;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a value into a key that does not exist. It serves one key after another. */
class KeyFiller implements ValueSink {

    private final long cutoff;
    private @Nullable Keyspace keyspace;
    private @Nullable Key key;
    private long expiresAt;

    /** Fields whose time is before the cutoff are left out. */
    KeyFiller(long cutoff) {
        this.cutoff = cutoff;
    }

    /** Turns to a key, or carries on with it in a later command. */
    final void aimAt(Keyspace targetKeyspace, Key target, long targetExpiresAt) {
        keyspace = targetKeyspace;
        key = target;
        expiresAt = targetExpiresAt;
    }

    /** Gives a collection its expiry time. A string has it already. */
    final void finish(ValueType type) {
        if (type != ValueType.STRING && expiresAt != Expiry.NEVER && keyspace().exists(key())) {
            keyspace().expireAt(key(), expiresAt);
        }
    }

    @Override
    public void string(Bytes value) {
        keyspace().set(key(), value, expiresAt);
    }

    @Override
    public void element(Bytes element) {
        keyspace().list(key()).push(End.RIGHT, element);
    }

    @Override
    public boolean member(Bytes member) {
        return keyspace().members(key()).add(member);
    }

    @Override
    public boolean scored(Bytes member, double score) {
        return Double.isNaN(keyspace().sortedSet(key()).put(member, score));
    }

    @Override
    public boolean field(Bytes field, Bytes value, long fieldExpiresAt) {
        return Expiry.hasPassed(fieldExpiresAt, cutoff)
                || keyspace().hash(key()).put(field, value, fieldExpiresAt);
    }

    @Override
    public void entry(StreamId id, List<Bytes> fields) {
        stream().add(id, fields);
    }

    @Override
    public void history(StreamId lastId, long entriesAdded, StreamId maxDeletedId) {
        stream().setHistory(lastId, entriesAdded, maxDeletedId);
    }

    @Override
    public void group(Group group) {
        ConsumerGroup created = stream().createGroup(group.name(), group.lastDeliveredId(), group.entriesRead());
        group.consumers().forEach(created::putConsumer);
        group.pending().forEach(created::putPending);
    }

    private StreamValue stream() {
        return keyspace().stream(key());
    }

    private Keyspace keyspace() {
        return requireNonNull(keyspace);
    }

    private Key key() {
        return requireNonNull(key);
    }
}
