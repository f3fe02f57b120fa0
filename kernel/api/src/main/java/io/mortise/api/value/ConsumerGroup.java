package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import java.util.List;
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
}
