package io.mortise.core.keyspace;

import io.mortise.api.engine.Partition;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import io.mortise.core.lock.PartitionLocks;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** A store with its locks. A flush gives a database new contents, and a swap exchanges those of two. */
public final class Contents {

    final Store store;
    final PartitionLocks locks = new PartitionLocks();
    private volatile boolean everFilled;

    Contents(Store store) {
        this.store = store;
    }

    public Store store() {
        return store;
    }

    public PartitionLocks locks() {
        return locks;
    }

    /** Whether a key was ever created here. Most databases never have one, and can be passed over. */
    public boolean wasEverFilled() {
        return everFilled;
    }

    /** The number of keys, for a caller that holds the gate. */
    public long size() {
        return sum(Partition::size);
    }

    /** The number of keys with an expiry time, for a caller that holds the gate. */
    public long expiringSize() {
        return sum(Partition::expiringSize);
    }

    Partition partitionOf(Key key) {
        return store.partition(key.partition(PartitionLocks.COUNT));
    }

    boolean has(Key key) {
        return partitionOf(key).find(key) != null;
    }

    void noteCreation() {
        if (!everFilled) {
            everFilled = true;
        }
    }

    private long sum(ToLongFunction<Partition> measure) {
        int partitions = everFilled ? PartitionLocks.COUNT : 0;
        return IntStream.range(0, partitions)
                .mapToObj(store::partition)
                .mapToLong(measure)
                .sum();
    }
}
