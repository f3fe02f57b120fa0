package io.mortise.rdb;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ListValue.End;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.StringValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts a value into a key that does not exist. It serves one key after another.
 *
 * <p>A group's pending entries come before their consumers, and may be too many for the heap. So they wait in the group
 * itself, with the consumer whose name is empty. That may be a real one too, so an entry that waits is told by its count
 * of deliveries, whose bits are inverted. The caller deletes a key that it cannot finish.
 */
class KeyFiller implements ValueSink {

    private static final StreamConsumer NAMELESS = new StreamConsumer(Bytes.EMPTY, 0, 0);

    private final long cutoff;
    private @Nullable Keyspace keyspace;
    private @Nullable Key key;

    /** The expiry time that the key has yet to get. */
    private long expiresAt;

    private Bytes groupName = Bytes.EMPTY;
    private boolean namelessIsReal;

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
        stream().createGroup(name, lastDeliveredId, entriesRead).putConsumer(NAMELESS);
        groupName = name;
        namelessIsReal = false;
        return true;
    }

    @Override
    public boolean delivery(StreamId id, long deliveredAt, long deliveries) {
        ConsumerGroup group = currentGroup();
        if (group.pending(id) != null) {
            return false;
        }
        group.putPending(new PendingEntry(id, NAMELESS.name(), deliveredAt, ~deliveries));
        return true;
    }

    @Override
    public boolean consumer(StreamConsumer consumer) {
        boolean takesOver = consumer.name().isEmpty() && !namelessIsReal;
        namelessIsReal |= takesOver;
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
    public void endGroup() {
        if (!namelessIsReal) {
            currentGroup().removeConsumer(NAMELESS.name());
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
