package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A stream: entries in ID order, and the consumer groups that read them. An entry is a list in which field names and
 * values alternate. Consecutive entries are stored together in blocks. An empty stream is not deleted.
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
}
