package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Entries in order of id, with the groups that read them. An entry is a list of field names and values in turn, and
 * entries are stored in blocks of neighbours. A stream stays when it is empty.
 */
public interface StreamValue extends Value {
    /** As the limit of {@link #trimBlocks}: as many entries as a hundred full blocks hold. */
    long DEFAULT_TRIM_LIMIT = -1;

    /** The id of the oldest entry, or {@link StreamId#MIN} if there is none. */
    StreamId firstId();

    /** The id that was added last, whether or not its entry is still there. */
    StreamId lastId();

    /** The highest id that {@link #remove} has removed. Trimming does not count. */
    StreamId maxDeletedId();

    /** How many entries were ever added. It stops at {@link Long#MAX_VALUE}. */
    long entriesAdded();

    /** Overwrites what the stream remembers. The last id must not be below that of any entry. */
    void setHistory(StreamId lastId, long entriesAdded, StreamId maxDeletedId);

    /** Appends an entry of at least one field, whose id is above {@link #lastId()}. */
    void add(StreamId id, List<Bytes> fields);

    /** Removes an entry, and tells whether it was there. It stays pending where it was. */
    boolean remove(StreamId id);

    /** Removes the oldest entries until at most that many are left and none is below the id, and returns how many. */
    long trim(long maxSize, StreamId minId);

    /** Like {@link #trim}, but removes only whole blocks, and at most {@code limit} entries. */
    long trimBlocks(long maxSize, StreamId minId, long limit);

    /** The number of blocks that hold the entries. */
    long blockCount();

    /**
     * Visits at most {@code limit} entries with ids from {@code low} to {@code high}, both included, and returns how
     * many. The list of fields is good only during the visitor's call.
     */
    long visit(StreamId low, StreamId high, boolean descending, long limit, BiConsumer<StreamId, List<Bytes>> visitor);

    /** The group of that name, as a handle that is good until the group is removed. */
    @Nullable
    ConsumerGroup group(Bytes name);

    /** The groups, in order of name. */
    List<ConsumerGroup> groups();

    /** Adds a group whose name is not taken. */
    ConsumerGroup createGroup(Bytes name, StreamId lastDeliveredId, long entriesRead);

    /** Removes a group, and tells whether it was there. */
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
