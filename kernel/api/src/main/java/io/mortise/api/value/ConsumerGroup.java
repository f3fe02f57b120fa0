package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A stream's consumer group: its position, its consumers, and the entries that they have not acknowledged yet. The
 * returned records are safe to keep. A change to a group does not invalidate {@code WATCH}, and raises no keyspace
 * event unless the handler announces one.
 */
public interface ConsumerGroup {
    /** The value of {@link #entriesRead()} when the count is not known. */
    long UNKNOWN = -1;

    /** The group's name. */
    Bytes name();

    /** The ID after which new entries are delivered. */
    StreamId lastDeliveredId();

    /** Returns how many entries were ever added to the stream, up to the last delivered one, or {@link #UNKNOWN}. */
    long entriesRead();

    /** Sets the last delivered ID and the count of entries read. */
    void setPosition(StreamId lastDeliveredId, long entriesRead);

    /** The number of consumers. */
    long consumerCount();

    /** The consumer of that name, or null. */
    @Nullable
    StreamConsumer consumer(Bytes name);

    /** The consumers, in order of name. */
    List<StreamConsumer> consumers();

    /**
     * Adds a consumer or updates its times, and returns whether it is new. As in Redis, the times are not journalled.
     */
    boolean putConsumer(StreamConsumer consumer);

    /** Removes a consumer with its pending entries, and returns whether it was there. */
    boolean removeConsumer(Bytes name);

    /** Returns the number of the consumer's pending entries. For null, counts those of the whole group. */
    long pendingCount(@Nullable Bytes consumer);

    /** Returns the pending entry with that ID, or null. */
    @Nullable
    PendingEntry pending(StreamId id);

    /** Makes an entry pending for an existing consumer. If it was pending for another consumer, it changes owner. */
    void putPending(PendingEntry entry);

    /** Removes an entry from the pending list, and returns whether it was there. */
    boolean removePending(StreamId id);

    /**
     * Visits the consumer's pending entries in order, starting at the ID, until the visitor returns false. For a null
     * consumer, visits those of the whole group.
     */
    void visitPending(@Nullable Bytes consumer, StreamId from, boolean descending, Predicate<PendingEntry> visitor);

    /**
     * Makes an entry pending for no consumer, whether or not it was pending. It comes after the entries that were released
     * earlier. An engine that does not override this method refuses {@code XNACK}.
     */
    default void release(StreamId id, long deliveries) {
        throw new CommandException("ERR the storage engine cannot keep the entries that XNACK releases");
    }

    /** How many of the pending entries are released. */
    default long releasedCount() {
        return 0;
    }

    /**
     * Has the engine keep the pending entries in the order of {@link #visitByDelivery} from now on. A group has no such
     * index until this method or {@link #release} is called. Only a command that writes may call it.
     */
    default void indexDeliveries() {}

    /**
     * Visits the pending entries in the order {@link PendingEntry#BY_DELIVERY}, until the visitor returns false. Without
     * an {@linkplain #indexDeliveries index}, it first sorts them all.
     */
    default void visitByDelivery(Predicate<PendingEntry> visitor) {
        List<PendingEntry> entries = new ArrayList<>();
        visitPending(null, StreamId.MIN, false, entries::add);
        entries.sort(PendingEntry.BY_DELIVERY);
        for (PendingEntry entry : entries) {
            if (!visitor.test(entry)) {
                return;
            }
        }
    }

    /** Visits the released entries in the order of their release. */
    default void forEachReleased(Consumer<PendingEntry> visitor) {
        if (releasedCount() > 0) {
            visitByDelivery(entry -> {
                if (entry.isReleased()) {
                    visitor.accept(entry);
                }
                return entry.isReleased();
            });
        }
    }
}
