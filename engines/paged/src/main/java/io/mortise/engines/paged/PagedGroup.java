package io.mortise.engines.paged;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One consumer group of a stream. Groups and consumers have numbers, and keys start with them, so that what belongs to
 * one is a range of a tree, which is counted and removed in logarithmic time.
 *
 * <pre>
 * tree       key                   value
 * groups     name                  group, last delivered id, entries read
 * consumers  group, name           consumer, seen at, active at
 * pending    group, id             consumer, delivered at, deliveries, consumer's name
 * owned      group, consumer, id
 *            group, INDEX
 *            group, INDEX, delivered at, id
 * </pre>
 *
 * The keys with {@code INDEX} in place of a consumer order the pending entries by delivery. The short one says that the
 * group has that index. A released entry's consumer is 0, and has no key in {@code owned}.
 */
final class PagedGroup implements ConsumerGroup {

    private static final long NOBODY = 0;
    private static final long INDEX = -1;

    private final Trees trees;
    private final Bytes name;
    private final long number;

    /** What all groups of a stream share, with the source of new numbers. */
    record Trees(BTree groups, BTree consumers, BTree pending, BTree owned, LongSupplier numbers) {}

    PagedGroup(Trees trees, long rank) {
        this(trees, trees.groups.key(rank), BigEndian.number(trees.groups.value(rank), 0));
    }

    private PagedGroup(Trees trees, Bytes name, long number) {
        this.trees = trees;
        this.name = name;
        this.number = number;
    }

    static PagedGroup create(Trees trees, Bytes name, StreamId lastDeliveredId, long entriesRead) {
        PagedGroup group = new PagedGroup(trees, name.copy(), trees.numbers.getAsLong());
        group.setPosition(lastDeliveredId, entriesRead);
        return group;
    }

    void destroy() {
        trees.groups.remove(name);
        for (BTree tree : List.of(trees.consumers, trees.pending, trees.owned)) {
            tree.remove(start(tree), end(tree));
        }
    }

    @Override
    public Bytes name() {
        return name;
    }

    @Override
    public StreamId lastDeliveredId() {
        return BigEndian.streamId(requireNonNull(trees.groups.get(name)), 1);
    }

    @Override
    public long entriesRead() {
        return BigEndian.number(requireNonNull(trees.groups.get(name)), 3);
    }

    @Override
    public void setPosition(StreamId lastDeliveredId, long entriesRead) {
        trees.groups.put(
                name, BigEndian.pack(number, lastDeliveredId.millis(), lastDeliveredId.sequence(), entriesRead));
    }

    @Override
    public long consumerCount() {
        return end(trees.consumers) - start(trees.consumers);
    }

    @Override
    public @Nullable StreamConsumer consumer(Bytes consumer) {
        long rank = trees.consumers.find(BigEndian.prefix(consumer, number));
        return rank >= 0 ? consumerAt(rank) : null;
    }

    @Override
    public List<StreamConsumer> consumers() {
        return LongStream.range(start(trees.consumers), end(trees.consumers))
                .mapToObj(this::consumerAt)
                .toList();
    }

    @Override
    public boolean putConsumer(StreamConsumer consumer) {
        long known = numberOf(consumer.name());
        Bytes value = BigEndian.pack(
                known != NOBODY ? known : trees.numbers.getAsLong(), consumer.seenAt(), consumer.activeAt());
        return trees.consumers.put(BigEndian.prefix(consumer.name(), number), value);
    }

    @Override
    public boolean removeConsumer(Bytes consumer) {
        long owner = numberOf(consumer);
        long from = ownedStart(owner);
        long to = ownedStart(owner + 1);
        for (long rank = from; rank < to; rank++) {
            StreamId id = BigEndian.streamId(trees.owned.key(rank), 2);
            unindex(id, requireNonNull(trees.pending.get(pendingKey(id)))); // The index lies above these ranks.
            trees.pending.remove(pendingKey(id));
        }
        trees.owned.remove(from, to);
        return trees.consumers.remove(BigEndian.prefix(consumer, number));
    }

    @Override
    public long pendingCount(@Nullable Bytes consumer) {
        if (consumer == null) {
            return end(trees.pending) - start(trees.pending);
        }
        long owner = numberOf(consumer);
        return ownedStart(owner + 1) - ownedStart(owner);
    }

    @Override
    public @Nullable PendingEntry pending(StreamId id) {
        Bytes value = trees.pending.get(pendingKey(id));
        return value == null ? null : pendingEntry(id, value);
    }

    @Override
    public void putPending(PendingEntry entry) {
        put(entry, numberOf(entry.consumer()));
    }

    @Override
    public void release(StreamId id, long deliveries) {
        indexDeliveries();
        long released = releasedCount();
        long order = released == 0
                ? PendingEntry.FIRST_RELEASE
                : indexed(indexStart() + released - 1).deliveredAt() + 1;
        put(new PendingEntry(id, Bytes.EMPTY, order, deliveries), NOBODY);
    }

    @Override
    public long releasedCount() {
        return trees.owned.countBelow(indexKey(PendingEntry.FIRST_RELEASE / 2, StreamId.MIN)) - indexStart();
    }

    @Override
    public void indexDeliveries() {
        if (!hasIndex()) {
            trees.owned.put(indexMark(), Bytes.EMPTY);
            visitPending(
                    null,
                    StreamId.MIN,
                    false,
                    entry -> trees.owned.put(indexKey(entry.deliveredAt(), entry.id()), Bytes.EMPTY));
        }
    }

    @Override
    public void visitByDelivery(Predicate<PendingEntry> visitor) {
        if (!hasIndex()) {
            ConsumerGroup.super.visitByDelivery(visitor);
            return;
        }
        long rank = indexStart();
        long end = end(trees.owned);
        while (rank < end && visitor.test(indexed(rank))) {
            rank++;
        }
    }

    @Override
    public boolean removePending(StreamId id) {
        return removeFromOwned(id) && trees.pending.remove(pendingKey(id));
    }

    @Override
    public void visitPending(
            @Nullable Bytes consumer, StreamId from, boolean descending, Predicate<PendingEntry> visitor) {
        BTree tree = consumer == null ? trees.pending : trees.owned;
        Bytes prefix = consumer == null ? BigEndian.pack(number) : BigEndian.pack(number, numberOf(consumer));
        Bytes first = consumer == null ? pendingKey(from) : ownedKey(BigEndian.number(prefix, 1), from);
        long rank = descending ? tree.countUpTo(first) - 1 : tree.countBelow(first);
        for (; rank >= 0 && rank < tree.size() && tree.key(rank).startsWith(prefix); rank += descending ? -1 : 1) {
            StreamId id = BigEndian.streamId(tree.key(rank), prefix.length() / Long.BYTES);
            if (!visitor.test(consumer == null ? pendingEntry(id, tree.value(rank)) : requireNonNull(pending(id)))) {
                return;
            }
        }
    }

    private void put(PendingEntry entry, long owner) {
        removeFromOwned(entry.id());
        if (owner != NOBODY) {
            trees.owned.put(ownedKey(owner, entry.id()), Bytes.EMPTY);
        }
        if (hasIndex()) {
            trees.owned.put(indexKey(entry.deliveredAt(), entry.id()), Bytes.EMPTY);
        }
        trees.pending.put(
                pendingKey(entry.id()),
                BigEndian.prefix(entry.consumer(), owner, entry.deliveredAt(), entry.deliveries()));
    }

    /** Removes a pending entry from its consumer's range and from the index, and returns whether it was pending. */
    private boolean removeFromOwned(StreamId id) {
        Bytes old = trees.pending.get(pendingKey(id));
        if (old != null) {
            trees.owned.remove(ownedKey(BigEndian.number(old, 0), id));
            unindex(id, old);
        }
        return old != null;
    }

    private void unindex(StreamId id, Bytes pendingValue) {
        trees.owned.remove(indexKey(BigEndian.number(pendingValue, 1), id));
    }

    private boolean hasIndex() {
        return trees.owned.find(indexMark()) >= 0;
    }

    private Bytes indexMark() {
        return BigEndian.pack(number, INDEX);
    }

    /** The rank of the index's first entry. */
    private long indexStart() {
        return trees.owned.countUpTo(indexMark());
    }

    /** Flipping the sign bit makes signed times sort as unsigned bytes. */
    private Bytes indexKey(long deliveredAt, StreamId id) {
        return BigEndian.pack(number, INDEX, deliveredAt ^ Long.MIN_VALUE, id.millis(), id.sequence());
    }

    private PendingEntry indexed(long rank) {
        return requireNonNull(pending(BigEndian.streamId(trees.owned.key(rank), 3)));
    }

    /** The consumer's number, or {@link #NOBODY}. */
    private long numberOf(Bytes consumer) {
        Bytes value = trees.consumers.get(BigEndian.prefix(consumer, number));
        return value == null ? NOBODY : BigEndian.number(value, 0);
    }

    private StreamConsumer consumerAt(long rank) {
        Bytes value = trees.consumers.value(rank);
        Bytes consumer = BigEndian.rest(trees.consumers.key(rank), 1).copy();
        return new StreamConsumer(consumer, BigEndian.number(value, 1), BigEndian.number(value, 2));
    }

    private static PendingEntry pendingEntry(StreamId id, Bytes value) {
        return new PendingEntry(
                id, BigEndian.rest(value, 3).copy(), BigEndian.number(value, 1), BigEndian.number(value, 2));
    }

    private Bytes pendingKey(StreamId id) {
        return BigEndian.pack(number, id.millis(), id.sequence());
    }

    private Bytes ownedKey(long owner, StreamId id) {
        return BigEndian.pack(number, owner, id.millis(), id.sequence());
    }

    private long ownedStart(long owner) {
        return trees.owned.countBelow(BigEndian.pack(number, owner));
    }

    private long start(BTree tree) {
        return tree.countBelow(BigEndian.pack(number));
    }

    private long end(BTree tree) {
        return tree.countBelow(BigEndian.pack(number + 1));
    }
}
