package io.mortise.core.store;

import io.mortise.api.engine.Partition;
import io.mortise.api.engine.Store;
import io.mortise.core.lock.PartitionLocks;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A store's numbers of keys, for readers that hold no lock. A writer publishes the new sizes of its partitions before it
 * unlocks them. The total changes in one atomic step, so a reader never sees half of a transaction.
 */
public final class KeyCounts {

    // What each partition has published. An element is written under its partition's lock.
    private final long[] keysByPartition = new long[PartitionLocks.COUNT];
    private final long[] expiringByPartition = new long[PartitionLocks.COUNT];

    private final AtomicLong keys = new AtomicLong();
    private final AtomicLong expiringKeys = new AtomicLong();

    public long keys() {
        return keys.get();
    }

    public long expiringKeys() {
        return expiringKeys.get();
    }

    /** Whether the partition has any key. Without its lock, the answer may lag by a moment. */
    public boolean hasKeys(int partition) {
        return keysByPartition[partition] > 0;
    }

    /** Whether the partition has a key with an expiry time. Without its lock, the answer may lag by a moment. */
    public boolean hasExpiringKeys(int partition) {
        return expiringByPartition[partition] > 0;
    }

    /** Reads the sizes of the partitions, which are locked. */
    void publish(Store store, long partitions) {
        long addedKeys = 0;
        long addedExpiring = 0;
        for (long bits = partitions; bits != 0; bits &= bits - 1) {
            int index = Long.numberOfTrailingZeros(bits);
            Partition partition = store.partition(index);
            addedKeys += update(keysByPartition, index, partition.size());
            addedExpiring += update(expiringByPartition, index, partition.expiringSize());
        }
        if (addedKeys != 0) {
            keys.addAndGet(addedKeys);
        }
        if (addedExpiring != 0) {
            expiringKeys.addAndGet(addedExpiring);
        }
    }

    private static long update(long[] counts, int index, long count) {
        long added = count - counts[index];
        counts[index] = count;
        return added;
    }
}
