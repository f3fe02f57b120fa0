package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import java.util.List;

/**
 * Takes one value, an element at a time. The bytes stay valid, but share large arrays, so copy what is kept. A method
 * that returns false says that it already has that element, which the reader reports as damage.
 */
interface ValueSink {

    void string(Bytes value);

    /** Replaces {@link #string} for a long string. The pieces come in order, each valid only during its call. */
    void stringPiece(int length, int offset, Bytes piece);

    /** Appends to a list. */
    void element(Bytes element);

    boolean member(Bytes member);

    boolean scored(Bytes member, double score);

    boolean field(Bytes field, Bytes value, long expiresAt);

    /** Reads all fields of a module's value. */
    default void module(ModuleInput fields) {
        fields.skip();
    }

    /** Appends to a stream. The ids go up. */
    default void entry(StreamId id, List<Bytes> fields) {}

    /** Follows the last entry of every stream. */
    default void history(StreamId lastId, long entriesAdded, StreamId maxDeletedId) {}

    /** Begins a consumer group, after the history. Its deliveries follow, then its consumers, each with its claims. */
    boolean group(Bytes name, StreamId lastDeliveredId, long entriesRead);

    /** Makes an entry pending, for a consumer that is not known yet. The count is not negative. */
    boolean delivery(StreamId id, long deliveredAt, long deliveries);

    boolean consumer(StreamConsumer consumer);

    /** Gives a delivery its consumer, and tells whether there was one that had none. */
    boolean claim(StreamId id, Bytes consumer);

    /** Marks a delivery as released, after all consumers, and tells whether there was one that had no consumer. */
    boolean release(StreamId id);

    /** Ends a group, all of whose deliveries have been claimed or released. */
    default void endGroup() {}

    /** Comes before a stream's first message, and again with the counters after the last. */
    default void idempotency(Idempotency idempotency) {}

    /** Appends to what an idempotent producer has sent. */
    boolean message(Bytes producer, Bytes message, StreamId id);
}
