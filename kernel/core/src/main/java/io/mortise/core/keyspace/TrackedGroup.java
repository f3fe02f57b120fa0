package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.JournalBuffer;
import io.mortise.core.journal.JournalCommand;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A group of a {@link TrackedStream}. Its changes are journalled, but are no news to those who watch the key. */
final class TrackedGroup implements ConsumerGroup {
    private final OpenKey key;
    private final ConsumerGroup group;

    TrackedGroup(OpenKey key, ConsumerGroup group) {
        this.key = key;
        this.group = group;
    }

    @Override
    public Bytes name() {
        return group.name();
    }

    @Override
    public StreamId lastDeliveredId() {
        return group.lastDeliveredId();
    }

    @Override
    public long entriesRead() {
        return group.entriesRead();
    }

    @Override
    public void setPosition(StreamId lastDeliveredId, long entriesRead) {
        boolean rewinds = lastDeliveredId.isBefore(lastDeliveredId());
        writable().setPosition(lastDeliveredId, entriesRead);
        if (rewinds) {
            key.wakeWaiters();
        }
        if (key.changedQuietly()) {
            record("SETID").add(lastDeliveredId.toBytes()).add("ENTRIESREAD").add(entriesRead);
        }
    }

    @Override
    public long consumerCount() {
        return group.consumerCount();
    }

    @Override
    public @Nullable StreamConsumer consumer(Bytes name) {
        return group.consumer(name);
    }

    @Override
    public List<StreamConsumer> consumers() {
        return group.consumers();
    }

    @Override
    public boolean putConsumer(StreamConsumer consumer) {
        boolean added = writable().putConsumer(consumer);
        if (added && key.changedQuietly()) {
            record("CREATECONSUMER").add(consumer.name());
        }
        return added;
    }

    @Override
    public boolean removeConsumer(Bytes name) {
        boolean removed = writable().removeConsumer(name);
        if (removed && key.changedQuietly()) {
            record("DELCONSUMER").add(name);
        }
        return removed;
    }

    @Override
    public long pendingCount(@Nullable Bytes consumer) {
        return group.pendingCount(consumer);
    }

    @Override
    public @Nullable PendingEntry pending(StreamId id) {
        return group.pending(id);
    }

    /** {@code XCLAIM} repeats this only while the stream has the entry, as it does for every delivery and claim. */
    @Override
    public void putPending(PendingEntry entry) {
        writable().putPending(entry);
        if (key.changedQuietly()) {
            key.record(JournalCommand.XCLAIM)
                    .add(name())
                    .add(entry.consumer())
                    .add(0)
                    .add(entry.id().toBytes())
                    .add("TIME")
                    .add(entry.deliveredAt())
                    .add("RETRYCOUNT")
                    .add(entry.deliveries())
                    .add("FORCE")
                    .add("JUSTID");
        }
    }

    @Override
    public boolean removePending(StreamId id) {
        boolean removed = writable().removePending(id);
        if (removed && key.changedQuietly()) {
            key.record(JournalCommand.XACK).add(name()).add(id.toBytes());
        }
        return removed;
    }

    @Override
    public void visitPending(
            @Nullable Bytes consumer, StreamId from, boolean descending, Predicate<PendingEntry> visitor) {
        group.visitPending(consumer, from, descending, visitor);
    }

    @Override
    public void release(StreamId id, long deliveries) {
        writable().release(id, deliveries);
        key.wakeWaiters();
        if (key.changedQuietly()) {
            key.record(JournalCommand.XNACK)
                    .add(name())
                    .add("FAIL")
                    .add("IDS")
                    .add(1)
                    .add(id.toBytes())
                    .add("RETRYCOUNT")
                    .add(deliveries)
                    .add("FORCE");
        }
    }

    @Override
    public long releasedCount() {
        return group.releasedCount();
    }

    @Override
    public void indexDeliveries() {
        writable().indexDeliveries();
    }

    @Override
    public void visitByDelivery(Predicate<PendingEntry> visitor) {
        group.visitByDelivery(visitor);
    }

    private ConsumerGroup writable() {
        key.writable(ValueType.STREAM);
        return group;
    }

    private JournalBuffer record(String subcommand) {
        return key.record(JournalCommand.XGROUP, subcommand).add(name());
    }
}
