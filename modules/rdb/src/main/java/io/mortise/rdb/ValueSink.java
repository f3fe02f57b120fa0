package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import java.util.List;

/**
 * Takes one value, an element at a time. The bytes stay valid, but share large arrays, so copy what is kept. A method
 * that returns false says that it already has that element, which the reader reports as damage.
 */
interface ValueSink {

    void string(Bytes value);

    /** Appends to a list. */
    void element(Bytes element);

    boolean member(Bytes member);

    boolean scored(Bytes member, double score);

    boolean field(Bytes field, Bytes value, long expiresAt);

    /** Appends to a stream. The ids go up. */
    default void entry(StreamId id, List<Bytes> fields) {}

    /** Follows the last entry of every stream. */
    default void history(StreamId lastId, long entriesAdded, StreamId maxDeletedId) {}

    /** Follows the history. Names and pending ids are distinct, and each pending entry has one of these consumers. */
    default void group(Group group) {}

    /** A whole consumer group. */
    record Group(
            Bytes name,
            StreamId lastDeliveredId,
            long entriesRead,
            List<StreamConsumer> consumers,
            List<PendingEntry> pending) {}
}
