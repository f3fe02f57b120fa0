package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A stream: entries in ID order, and the consumer groups that read them. An entry is a list in which field names and
 * values alternate. Consecutive entries are stored together in blocks. An empty stream is not deleted.
 *
 * <p>For {@code XADD IDMP}, a stream also remembers the latest <em>messages</em> of each <em>producer</em>. Both are names
 * that the client chooses. An engine that does not override those methods refuses that option.
 */
public interface StreamValue extends Value {
    /** A limit for {@link #trimBlocks} that stands for 100 full blocks, which is Redis's default. */
    long DEFAULT_TRIM_LIMIT = -1;

    /** The id of the oldest entry, or {@link StreamId#MIN} if there is none. */
    StreamId firstId();

    /** The id that was added last, whether or not its entry is still there. */
    StreamId lastId();

    /** The highest id that {@link #remove} has removed. Trimming does not count. */
    StreamId maxDeletedId();

    /** How many entries were ever added. It stops at {@link Long#MAX_VALUE}. */
    long entriesAdded();

    /** Sets the stream's metadata, as {@code XSETID} does. The last ID must not be below the ID of any entry. */
    void setHistory(StreamId lastId, long entriesAdded, StreamId maxDeletedId);

    /** Appends an entry. It must have at least one field, and its ID must be above {@link #lastId()}. */
    void add(StreamId id, List<Bytes> fields);

    /** Removes an entry, and returns whether it was there. The groups' pending lists are not changed. */
    boolean remove(StreamId id);

    /**
     * Removes the oldest entries until at most {@code maxSize} remain and none is below {@code minId}. Returns how many
     * it removed.
     */
    long trim(long maxSize, StreamId minId);

    /** Like {@link #trim}, but removes only whole blocks, and at most {@code limit} entries. */
    long trimBlocks(long maxSize, StreamId minId, long limit);

    /** The number of blocks that hold the entries. */
    long blockCount();

    /**
     * Visits at most {@code limit} entries with IDs from {@code low} to {@code high}, inclusive. Returns how many it
     * visited. The list of fields is valid only during the visitor's call.
     */
    long visit(StreamId low, StreamId high, boolean descending, long limit, BiConsumer<StreamId, List<Bytes>> visitor);

    /** Returns the group with that name, or null. The handle is valid until the group is removed. */
    @Nullable
    ConsumerGroup group(Bytes name);

    /** The groups, in order of name. */
    List<ConsumerGroup> groups();

    /** Adds a group. No group with that name may exist. */
    ConsumerGroup createGroup(Bytes name, StreamId lastDeliveredId, long entriesRead);

    /** Removes a group, and returns whether it was there. */
    boolean removeGroup(Bytes name);

    /** Visits every entry in order. */
    default void forEach(BiConsumer<StreamId, List<Bytes>> visitor) {
        visit(StreamId.MIN, StreamId.MAX, false, Long.MAX_VALUE, visitor);
    }

    /** Whether an entry has that ID. */
    default boolean contains(StreamId id) {
        return visit(id, id, false, 1, (found, fields) -> {}) > 0;
    }

    /** The limits and counters for idempotent producers, or null if they were never set. */
    default @Nullable Idempotency idempotency() {
        return null;
    }

    /** Sets the limits and counters. Only the limits are journalled. */
    default void setIdempotency(Idempotency idempotency) {
        throw new CommandException("ERR the storage engine cannot keep a stream's idempotent producers");
    }

    /** How many producers have a message that is remembered. */
    default long producerCount() {
        return 0;
    }

    /** The name of the producer with that rank, in order of name. */
    default Bytes producer(long rank) {
        throw new IndexOutOfBoundsException(rank);
    }

    /** How many of the producer's messages are remembered. */
    default long messageCount(Bytes producer) {
        return 0;
    }

    /** The ID of the entry that the message became, or null if the message is not remembered. */
    default @Nullable StreamId entryOf(Bytes producer, Bytes message) {
        return null;
    }

    /** Visits the producer's messages with their entries' IDs, oldest first, until the visitor returns false. */
    default void visitMessages(Bytes producer, BiPredicate<Bytes, StreamId> visitor) {}

    /**
     * Remembers a message as the producer's newest. The message must not be remembered yet, and
     * {@link #setIdempotency} must have been called. For the journal's sake, the entry must exist.
     */
    default void rememberMessage(Bytes producer, Bytes message, StreamId id) {
        throw new IllegalStateException("The stream has no limits for idempotent producers");
    }

    /**
     * Forgets that many of the producer's oldest messages, from one up to all. This is not journalled, because a reader
     * of the journal applies the limits itself.
     */
    default void forgetMessages(Bytes producer, long count) {}
}
