package io.mortise.core.snapshot;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ValueType;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.memory.MemoryBudget;
import io.mortise.core.store.LockedStore;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * One store's part in a snapshot: how far the walk has come, and what writers have to do about keys that it has not
 * reached.
 *
 * <p>A key ahead of the walk is marked once the snapshot needs nothing more from it: its old value has been set aside,
 * or it is new. The walk skips marked keys and clears the marks. So each key is saved exactly once, no mark outlives the
 * snapshot, and only keys that are written during it are ever rewritten.
 *
 * <p>The exception is a partition whose walk has failed. The next snapshot clears its stray marks without heeding them,
 * and keeps the names of the keys that it would have marked there.
 */
final class StoreSnapshot implements LockedStore.ChangeListener {

    /** About the most that an engine off the heap copies to the heap when it freezes a value. */
    private static final int LARGEST_COPY = 4096;

    private static final int KEY_OVERHEAD = 256;

    private final int database;
    private final LockedStore store;
    private final PreImageQueue preImages;
    private final MemoryBudget budget;

    /** For each partition, the position that the walk goes on from. Guarded by the partition's lock. */
    private final long[] cursors = new long[PartitionLocks.COUNT];

    /** A bit for each partition that had stray marks when the snapshot began. */
    private final long distrusted;

    private final Set<Bytes> markedByName = ConcurrentHashMap.newKeySet();
    private volatile boolean abandoned;

    StoreSnapshot(int database, LockedStore store, PreImageQueue preImages, MemoryBudget budget) {
        this.database = database;
        this.store = store;
        this.preImages = preImages;
        this.budget = budget;
        this.distrusted = store.markedPartitions();
    }

    @Override
    public void beforeChange(Key key, Entry entry) {
        if (!abandoned && !isMarked(key, entry) && isAhead(key)) {
            long weight = weigh(entry);
            preImages.add(freeze(entry), weight);
            budget.setSnapshotHoldsOldValues(true);
            mark(key, entry);
        }
    }

    @Override
    public void created(Key key, Entry entry) {
        if (isAhead(key)) {
            mark(key, entry);
        }
    }

    PartitionLocks locks() {
        return store.locks();
    }

    /** Begins to follow the store's changes. The caller holds the gate. */
    void pin() {
        store.pin(this);
    }

    /** Lets go of the store, and tells it which partitions were not walked to their end. The caller holds the gate. */
    void unpin() {
        long unfinished = 0;
        for (int partition = 0; partition < cursors.length; partition++) {
            unfinished |= cursors[partition] == Partition.END ? 0 : 1L << partition;
        }
        store.unpin(unfinished);
    }

    /** Walks on a little in a locked partition, and tells whether that was its end. */
    boolean advance(int partition, int keys, Consumer<FrozenKey> found) {
        cursors[partition] = store.store().partition(partition).scan(cursors[partition], keys, entry -> {
            if (!unmark(partition, entry) && !abandoned) {
                found.accept(freeze(entry));
            }
        });
        return cursors[partition] == Partition.END;
    }

    /** No more values are wanted. The walk still has to run to its end, to clear the marks. */
    void abandon() {
        abandoned = true;
    }

    private boolean isMarked(Key key, Entry entry) {
        return trustsMarks(key.partition(PartitionLocks.COUNT)) ? entry.isMarked() : markedByName.contains(key.name());
    }

    private void mark(Key key, Entry entry) {
        if (trustsMarks(key.partition(PartitionLocks.COUNT))) {
            entry.setMarked(true);
        } else {
            markedByName.add(key.name().copy());
        }
    }

    /** Clears any mark, and tells whether this snapshot has made one. */
    private boolean unmark(int partition, Entry entry) {
        boolean marked = LockedStore.clearMark(entry);
        return trustsMarks(partition) ? marked : markedByName.remove(entry.name());
    }

    private boolean trustsMarks(int partition) {
        return (distrusted & (1L << partition)) == 0;
    }

    private boolean isAhead(Key key) {
        return store.partitionOf(key).position(key) >= cursors[key.partition(PartitionLocks.COUNT)];
    }

    /** What the old value keeps on the Java heap, if the key is replaced or deleted. */
    private long weigh(Entry entry) {
        if (store.isOnHeap()) {
            return KEY_OVERHEAD + entry.bytesUsed();
        }
        long value = entry.type() == ValueType.STRING ? entry.value().size() : LARGEST_COPY;
        return KEY_OVERHEAD + Math.min(value, LARGEST_COPY) + entry.name().length();
    }

    private FrozenKey freeze(Entry entry) {
        return new FrozenKey(database, entry.name().copy(), entry.type(), entry.freeze(), entry.expiresAt());
    }
}
