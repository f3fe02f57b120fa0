package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.JournalBuffer;
import io.mortise.core.journal.JournalCommand;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** See {@link TrackedValue}. */
final class TrackedStream extends TrackedValue<StreamValue> implements StreamValue {
    TrackedStream(OpenKey key) {
        super(key, ValueType.STREAM);
    }

    @Override
    public StreamId firstId() {
        return read(StreamValue::firstId, StreamId.MIN);
    }

    @Override
    public StreamId lastId() {
        return read(StreamValue::lastId, StreamId.MIN);
    }

    @Override
    public StreamId maxDeletedId() {
        return read(StreamValue::maxDeletedId, StreamId.MIN);
    }

    @Override
    public long entriesAdded() {
        return read(StreamValue::entriesAdded, 0L);
    }

    @Override
    public void setHistory(StreamId lastId, long entriesAdded, StreamId maxDeletedId) {
        createIfAbsent();
        writable().setHistory(lastId, entriesAdded, maxDeletedId);
        if (key.changed()) {
            key.record(JournalCommand.XSETID)
                    .add(lastId.toBytes())
                    .add("ENTRIESADDED")
                    .add(entriesAdded)
                    .add("MAXDELETEDID")
                    .add(maxDeletedId.toBytes());
        }
    }

    @Override
    public void add(StreamId id, List<Bytes> fields) {
        writable().add(id, fields);
        for (Bytes field : fields) {
            key.grew(field.length());
        }
        if (key.changed()) {
            JournalBuffer record = key.record(JournalCommand.XADD).add(id.toBytes());
            fields.forEach(record::add);
        }
    }

    @Override
    public boolean remove(StreamId id) {
        boolean removed = stored() != null && writable().remove(id);
        if (removed && key.changed()) {
            key.merge(JournalCommand.XDEL).add(id.toBytes());
        }
        return removed;
    }

    @Override
    public long trim(long maxSize, StreamId minId) {
        return isEmpty() ? 0 : trimmed(writable().trim(maxSize, minId));
    }

    @Override
    public long trimBlocks(long maxSize, StreamId minId, long limit) {
        return isEmpty() ? 0 : trimmed(writable().trimBlocks(maxSize, minId, limit));
    }

    @Override
    public long blockCount() {
        return read(StreamValue::blockCount, 0L);
    }

    @Override
    public long visit(
            StreamId low, StreamId high, boolean descending, long limit, BiConsumer<StreamId, List<Bytes>> visitor) {
        return isEmpty() ? 0 : present().visit(low, high, descending, limit, visitor);
    }

    @Override
    public @Nullable ConsumerGroup group(Bytes name) {
        ConsumerGroup group = stored() == null ? null : present().group(name);
        return group == null ? null : track(group);
    }

    @Override
    public List<ConsumerGroup> groups() {
        return read(StreamValue::groups, List.<ConsumerGroup>of()).stream()
                .map(this::track)
                .toList();
    }

    @Override
    public ConsumerGroup createGroup(Bytes name, StreamId lastDeliveredId, long entriesRead) {
        boolean createsKey = stored() == null;
        ConsumerGroup group = writable().createGroup(name, lastDeliveredId, entriesRead);
        if (createsKey ? key.changed() : key.changedQuietly()) {
            key.record(JournalCommand.XGROUP, "CREATE")
                    .add(name)
                    .add(lastDeliveredId.toBytes())
                    .add("MKSTREAM")
                    .add("ENTRIESREAD")
                    .add(entriesRead);
        }
        return track(group);
    }

    @Override
    public boolean removeGroup(Bytes name) {
        if (stored() == null || !writable().removeGroup(name)) {
            return false;
        }
        key.wakeWaiters();
        if (key.changedQuietly()) {
            key.record(JournalCommand.XGROUP, "DESTROY").add(name);
        }
        return true;
    }

    @Override
    public @Nullable Idempotency idempotency() {
        return stored() == null ? null : present().idempotency();
    }

    @Override
    public void setIdempotency(Idempotency idempotency) {
        createIfAbsent();
        Idempotency old = idempotency();
        writable().setIdempotency(idempotency);
        if ((old == null || !old.hasLimitsOf(idempotency)) && key.changedQuietly()) {
            key.record(JournalCommand.XCFGSET)
                    .add("IDMP-DURATION")
                    .add(idempotency.durationSeconds())
                    .add("IDMP-MAXSIZE")
                    .add(idempotency.maxSize());
        }
    }

    @Override
    public long producerCount() {
        return read(StreamValue::producerCount, 0L);
    }

    @Override
    public Bytes producer(long rank) {
        return present().producer(rank);
    }

    @Override
    public long messageCount(Bytes producer) {
        return stored() == null ? 0 : present().messageCount(producer);
    }

    @Override
    public @Nullable StreamId entryOf(Bytes producer, Bytes message) {
        return stored() == null ? null : present().entryOf(producer, message);
    }

    @Override
    public void visitMessages(Bytes producer, BiPredicate<Bytes, StreamId> visitor) {
        if (stored() != null) {
            present().visitMessages(producer, visitor);
        }
    }

    /** Not {@code XADD IDMP}: a replica whose clock is behind would take the entry for a duplicate, and lose it. */
    @Override
    public void rememberMessage(Bytes producer, Bytes message, StreamId id) {
        writable().rememberMessage(producer, message, id);
        key.grew((long) producer.length() + message.length());
        if (key.changedQuietly()) {
            key.record(JournalCommand.XIDMPRECORD).add(producer).add(message).add(id.toBytes());
        }
    }

    @Override
    public void forgetMessages(Bytes producer, long count) {
        writable().forgetMessages(producer, count);
    }

    /** In the journal, {@code XSETID} and {@code XCFGSET} need a key, and only a group creates one without an entry. */
    private void createIfAbsent() {
        if (stored() == null) {
            createGroup(Bytes.EMPTY, StreamId.MIN, ConsumerGroup.UNKNOWN);
            removeGroup(Bytes.EMPTY);
        }
    }

    /** Records the size that is left, since a reader of the journal may have other blocks. */
    private long trimmed(long removed) {
        if (removed > 0 && key.changed()) {
            key.record(JournalCommand.XTRIM).add("MAXLEN").add(size());
        }
        return removed;
    }

    private ConsumerGroup track(ConsumerGroup group) {
        return new TrackedGroup(key, group);
    }

    private <T> T read(Function<StreamValue, T> property, T ifAbsent) {
        StreamValue stored = stored();
        return stored == null ? ifAbsent : property.apply(stored);
    }
}
