package io.mortise.engines.heap.stream;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import io.mortise.engines.heap.large.CopyOnWriteTree;
import io.mortise.engines.heap.large.Generations;
import io.mortise.engines.heap.large.InvariantChecks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A consumer group. Each pending entry is one record in two trees: the group's, and that of its consumer, unless it is
 * released. Once the group has been asked for the order of delivery, the record is in a third tree too. */
final class HeapGroup implements ConsumerGroup {
    private static final int GROUP_BYTES = 360;
    private static final int CONSUMER_BYTES = 200;
    private static final int PENDING_BYTES = 96;

    private static final int INDEXED_BYTES = 40;

    private final Bytes name;
    private final Generations generations;
    private final LongConsumer growth;
    private final CopyOnWriteTree<Bytes, ConsumerState> consumersByName;
    private final CopyOnWriteTree<StreamId, PendingEntry> pending;
    private @Nullable CopyOnWriteTree<Delivery, PendingEntry> byDelivery;
    private StreamId lastDeliveredId = StreamId.MIN;
    private long entriesRead;
    private long bytesUsed;

    /** An empty group, which reports each later change in {@link #bytesUsed()}. */
    HeapGroup(Bytes name, Generations generations, LongConsumer growth) {
        this.name = name;
        this.generations = generations;
        this.growth = growth;
        this.consumersByName = new CopyOnWriteTree<>(generations);
        this.pending = new CopyOnWriteTree<>(generations);
        this.bytesUsed = GROUP_BYTES + (long) name.length();
    }

    /** The group as it is now, for a frozen view. */
    HeapGroup(HeapGroup original) {
        name = original.name;
        generations = original.generations;
        growth = bytes -> {};
        consumersByName = original.consumersByName.fork();
        pending = original.pending.fork();
        byDelivery = original.byDelivery == null ? null : original.byDelivery.fork();
        lastDeliveredId = original.lastDeliveredId;
        entriesRead = original.entriesRead;
    }

    @Override
    public Bytes name() {
        return name;
    }

    @Override
    public StreamId lastDeliveredId() {
        return lastDeliveredId;
    }

    @Override
    public long entriesRead() {
        return entriesRead;
    }

    @Override
    public void setPosition(StreamId lastDeliveredId, long entriesRead) {
        this.lastDeliveredId = lastDeliveredId;
        this.entriesRead = entriesRead;
    }

    @Override
    public long consumerCount() {
        return consumersByName.size();
    }

    @Override
    public @Nullable StreamConsumer consumer(Bytes consumer) {
        ConsumerState state = consumersByName.get(consumer);
        return state == null ? null : state.consumer;
    }

    @Override
    public List<StreamConsumer> consumers() {
        List<StreamConsumer> all = new ArrayList<>();
        consumersByName.visit(Bytes.EMPTY, false, state -> all.add(state.consumer));
        return all;
    }

    @Override
    public boolean putConsumer(StreamConsumer consumer) {
        ConsumerState known = consumersByName.get(consumer.name());
        Bytes ownName = known == null ? consumer.name().copy() : known.consumer.name();
        StreamConsumer kept = new StreamConsumer(ownName, consumer.seenAt(), consumer.activeAt());
        if (known == null) {
            consumersByName.put(
                    ownName, new ConsumerState(kept, new CopyOnWriteTree<>(generations), generations.current()));
            grow(CONSUMER_BYTES + (long) ownName.length());
        } else {
            writable(ownName).consumer = kept;
        }
        return known == null;
    }

    @Override
    public boolean removeConsumer(Bytes consumer) {
        ConsumerState state = consumersByName.get(consumer);
        if (state == null) {
            return false;
        }
        state.pending.visit(StreamId.MIN, false, entry -> {
            pending.remove(entry.id());
            unindex(entry);
            return true;
        });
        consumersByName.remove(consumer);
        grow(-(CONSUMER_BYTES + consumer.length() + PENDING_BYTES * state.pending.size()));
        return true;
    }

    @Override
    public long pendingCount(@Nullable Bytes consumer) {
        CopyOnWriteTree<StreamId, PendingEntry> entries = pendingOf(consumer);
        return entries == null ? 0 : entries.size();
    }

    @Override
    public @Nullable PendingEntry pending(StreamId id) {
        return pending.get(id);
    }

    @Override
    public void putPending(PendingEntry entry) {
        ConsumerState owner = writable(entry.consumer());

        PendingEntry kept =
                new PendingEntry(entry.id(), owner.consumer.name(), entry.deliveredAt(), entry.deliveries());
        replace(kept);
        owner.pending.put(kept.id(), kept);
    }

    @Override
    public void release(StreamId id, long deliveries) {
        indexDeliveries();
        PendingEntry last = requireNonNull(byDelivery).floor(Delivery.AFTER_RELEASES);
        replace(new PendingEntry(
                id, Bytes.EMPTY, last == null ? PendingEntry.FIRST_RELEASE : last.deliveredAt() + 1, deliveries));
    }

    @Override
    public long releasedCount() {
        return byDelivery == null ? 0 : byDelivery.countBelow(Delivery.AFTER_RELEASES);
    }

    @Override
    public void indexDeliveries() {
        if (byDelivery == null) {
            byDelivery = new CopyOnWriteTree<>(generations);
            pending.visit(StreamId.MIN, false, entry -> {
                index(entry);
                return true;
            });
        }
    }

    @Override
    public void visitByDelivery(Predicate<PendingEntry> visitor) {
        if (byDelivery == null) {
            ConsumerGroup.super.visitByDelivery(visitor);
        } else {
            byDelivery.visit(Delivery.FIRST, false, visitor);
        }
    }

    @Override
    public boolean removePending(StreamId id) {
        PendingEntry entry = pending.get(id);
        if (entry == null) {
            return false;
        }
        pending.remove(id);
        disown(entry);
        unindex(entry);
        grow(-PENDING_BYTES);
        return true;
    }

    @Override
    public void visitPending(
            @Nullable Bytes consumer, StreamId from, boolean descending, Predicate<PendingEntry> visitor) {
        CopyOnWriteTree<StreamId, PendingEntry> entries = pendingOf(consumer);
        if (entries != null) {
            entries.visit(from, descending, visitor);
        }
    }

    long bytesUsed() {
        return bytesUsed;
    }

    void checkInvariants() {
        long owned = consumers().stream()
                .mapToLong(consumer -> pendingCount(consumer.name()))
                .sum();
        InvariantChecks.require(
                owned + releasedCount() == pending.size(), "each pending entry has one consumer, or is released");
        InvariantChecks.require(
                byDelivery == null || byDelivery.size() == pending.size(), "the index has every pending entry");
    }

    /** Puts the entry in the group's trees, and takes the one that it replaces from a consumer that loses it. */
    private void replace(PendingEntry entry) {
        PendingEntry previous = pending.get(entry.id());
        if (previous == null) {
            grow(PENDING_BYTES);
        } else {
            unindex(previous);
            if (entry.isReleased() || !previous.consumer().equals(entry.consumer())) {
                disown(previous);
            }
        }
        pending.put(entry.id(), entry);
        index(entry);
    }

    private void disown(PendingEntry entry) {
        if (!entry.isReleased()) {
            writable(entry.consumer()).pending.remove(entry.id());
        }
    }

    private void index(PendingEntry entry) {
        if (byDelivery != null) {
            byDelivery.put(new Delivery(entry.deliveredAt(), entry.id()), entry);
            grow(INDEXED_BYTES);
        }
    }

    private void unindex(PendingEntry entry) {
        if (byDelivery != null) {
            byDelivery.remove(new Delivery(entry.deliveredAt(), entry.id()));
            grow(-INDEXED_BYTES);
        }
    }

    private @Nullable CopyOnWriteTree<StreamId, PendingEntry> pendingOf(@Nullable Bytes consumer) {
        if (consumer == null) {
            return pending;
        }
        ConsumerState state = consumersByName.get(consumer);
        return state == null ? null : state.pending;
    }

    /** An existing consumer, copied first if a frozen view shares it. */
    private ConsumerState writable(Bytes consumer) {
        ConsumerState state = requireNonNull(consumersByName.get(consumer));
        if (generations.isShared(state.generation)) {
            state = new ConsumerState(state.consumer, state.pending.fork(), generations.current());
            consumersByName.put(state.consumer.name(), state);
        }
        return state;
    }

    private void grow(long bytes) {
        bytesUsed += bytes;
        growth.accept(bytes);
    }

    /** A place in the order {@link PendingEntry#BY_DELIVERY}. */
    private record Delivery(long time, StreamId id) implements Comparable<Delivery> {
        static final Delivery FIRST = new Delivery(PendingEntry.FIRST_RELEASE, StreamId.MIN);
        static final Delivery AFTER_RELEASES = new Delivery(PendingEntry.FIRST_RELEASE / 2, StreamId.MIN);

        @Override
        public int compareTo(Delivery other) {
            return time != other.time ? Long.compare(time, other.time) : id.compareTo(other.id);
        }
    }

    private static final class ConsumerState {
        final CopyOnWriteTree<StreamId, PendingEntry> pending;
        final int generation;
        StreamConsumer consumer;

        ConsumerState(StreamConsumer consumer, CopyOnWriteTree<StreamId, PendingEntry> pending, int generation) {
            this.consumer = consumer;
            this.pending = pending;
            this.generation = generation;
        }
    }
}
