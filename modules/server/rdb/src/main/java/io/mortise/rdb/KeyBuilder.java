package io.mortise.rdb;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.ListValue.End;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.StringValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds a value in a key that does not exist yet. One instance is reused for key after key.
 *
 * <p>A consumer group's pending entries come before their consumers in the input, and may not fit in the heap. So they
 * are parked in the group itself, under the consumer with the empty name. A real consumer may have that name too, so a
 * parked entry is marked by inverting the bits of its delivery count. The caller deletes a key that it cannot finish.
 */
class KeyBuilder implements ValueSink {

    private static final StreamConsumer EMPTY_CONSUMER = new StreamConsumer(Bytes.EMPTY, 0, 0);

    private final long cutoff;
    final DataTypes types;
    private @Nullable Keyspace keyspace;
    private @Nullable Key key;

    /** The expiry time that the key has yet to get. */
    private long expiresAt;

    private Bytes groupName = Bytes.EMPTY;
    private boolean hasEmptyConsumer;

    /** Fields whose time is before the cutoff are left out. */
    KeyBuilder(long cutoff, DataTypes types) {
        this.types = types;
        this.cutoff = cutoff;
    }

    /** Starts on a key, or continues with it in a later command. */
    final void startKey(Keyspace targetKeyspace, Key target, long targetExpiresAt) {
        keyspace = targetKeyspace;
        key = target;
        expiresAt = targetExpiresAt;
    }

    /** Gives the key its expiry time, unless it was made with it. */
    final void finish() {
        if (expiresAt != Expiry.NEVER && keyspace().exists(key())) {
            keyspace().expireAt(key(), expiresAt);
        }
    }

    @Override
    public void string(Bytes value) {
        keyspace().set(key(), value, expiresAt);
        expiresAt = Expiry.NEVER;
    }

    /** The string gets its whole length first, so that an engine which keeps it in one array allocates once. */
    @Override
    public void stringPiece(int length, int offset, Bytes piece) {
        StringValue string = keyspace().string(key());
        if (offset == 0) {
            string.write(length, Bytes.EMPTY);
        }
        string.write(offset, piece);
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
    public void module(ModuleInput fields) {
        ModuleValue value = keyspace().moduleValue(key());
        ModuleValueFormat.read(fields, types, value::setTag, value);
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
    public boolean group(Bytes name, StreamId lastDeliveredId, long entriesRead) {
        if (stream().group(name) != null) {
            return false;
        }
        stream().createGroup(name, lastDeliveredId, entriesRead).putConsumer(EMPTY_CONSUMER);
        groupName = name;
        hasEmptyConsumer = false;
        return true;
    }

    @Override
    public boolean delivery(StreamId id, long deliveredAt, long deliveries) {
        ConsumerGroup group = currentGroup();
        if (group.pending(id) != null) {
            return false;
        }
        group.putPending(new PendingEntry(id, EMPTY_CONSUMER.name(), deliveredAt, ~deliveries));
        return true;
    }

    @Override
    public boolean consumer(StreamConsumer consumer) {
        boolean takesOver = consumer.name().isEmpty() && !hasEmptyConsumer;
        hasEmptyConsumer |= takesOver;
        return currentGroup().putConsumer(consumer) || takesOver;
    }

    @Override
    public boolean claim(StreamId id, Bytes consumer) {
        ConsumerGroup group = currentGroup();
        PendingEntry waiting = group.pending(id);
        if (waiting == null || waiting.deliveries() >= 0) {
            return false;
        }
        group.putPending(new PendingEntry(id, consumer, waiting.deliveredAt(), ~waiting.deliveries()));
        return true;
    }

    @Override
    public boolean release(StreamId id) {
        ConsumerGroup group = currentGroup();
        PendingEntry waiting = group.pending(id);
        if (waiting == null || waiting.deliveries() >= 0) {
            return false;
        }
        group.release(id, ~waiting.deliveries());
        return true;
    }

    @Override
    public void idempotency(Idempotency idempotency) {
        stream().setIdempotency(idempotency);
    }

    @Override
    public boolean message(Bytes producer, Bytes message, StreamId id) {
        boolean isNew = stream().entryOf(producer, message) == null;
        if (isNew) {
            stream().rememberMessage(producer, message, id);
        }
        return isNew;
    }

    @Override
    public void endGroup() {
        if (!hasEmptyConsumer) {
            currentGroup().removeConsumer(EMPTY_CONSUMER.name());
        }
    }

    private ConsumerGroup currentGroup() {
        return requireNonNull(stream().group(groupName));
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
