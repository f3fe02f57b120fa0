package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How far a group has read its stream, who belongs to it, and which entries they have yet to acknowledge. The records
 * that it gives out are safe to keep. Changing a group breaks no watch and raises no event by itself.
 */
public interface ConsumerGroup {
    /** As {@link #entriesRead()}: not known. */
    long UNKNOWN = -1;

    /** The group's name. */
    Bytes name();

    /** The ID after which new entries are delivered. */
    StreamId lastDeliveredId();

    /** How many entries were ever added up to the last delivered one, or {@link #UNKNOWN}. */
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

    /** Adds a consumer or sets its times, and tells whether it is new. As in Redis, the times are not journalled. */
    boolean putConsumer(StreamConsumer consumer);

    /** Removes a consumer with its pending entries, and tells whether it was there. */
    boolean removeConsumer(Bytes name);

    /** How many entries are pending for the consumer or, given null, for all. */
    long pendingCount(@Nullable Bytes consumer);

    /** The delivery of that entry that is not acknowledged yet, or null. */
    @Nullable
    PendingEntry pending(StreamId id);

    /** Makes an entry pending for a consumer that exists, in place of any other. */
    void putPending(PendingEntry entry);

    /** Ends an entry's being pending, and tells whether it was. */
    boolean removePending(StreamId id);

    /**
     * Visits the pending entries of the consumer or, given null, of all, going up or down from the id, for as long as
     * the visitor returns true.
     */
    void visitPending(@Nullable Bytes consumer, StreamId from, boolean descending, Predicate<PendingEntry> visitor);
}
