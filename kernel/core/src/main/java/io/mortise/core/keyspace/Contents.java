package io.mortise.core.keyspace;

import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import io.mortise.core.lock.PartitionLocks;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A store with its locks. A flush gives a database new contents, and a swap exchanges those of two. */
public final class Contents {

    final Store store;
    final PartitionLocks locks = new PartitionLocks();
    private volatile boolean everFilled;
    private @Nullable Capture capture;
    private boolean discarded;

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

    /** The hook that every change to a stored key passes first, expiry included. */
    void beforeChange(Key key, Entry entry) {
        if (capture != null) {
            capture.beforeChange(key, entry);
        }
    }

    void created(Key key, Entry entry) {
        if (!everFilled) {
            everFilled = true;
        }
        if (capture != null) {
            capture.created(key, entry);
        }
    }

    /** Keeps the store open for a snapshot. Like the next two, it is called under the gate. */
    void pin(Capture snapshot) {
        capture = snapshot;
    }

    void unpin() {
        capture = null;
        if (discarded) {
            store.close();
        }
    }

    /** Closes the store, as soon as no snapshot needs it. */
    void discard() {
        discarded = true;
        if (capture == null) {
            store.close();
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
