package io.mortise.api.engine;

import io.mortise.api.keyspace.Key;
import java.io.IOException;

/** The keys of one database. Different partitions are used by different threads at once. */
public interface Store extends AutoCloseable {

    /** The partition, for a caller that holds its lock. */
    Partition partition(int index);

    /**
     * A hint that the first {@code count} keys are about to be used, so that their cache misses can overlap. It is
     * called without locks, and must be harmless when it races with a writer or with {@link #close()}.
     */
    default void prefetch(Key[] keys, int count) {}

    /**
     * Whether the partition may have {@linkplain Partition#due expired data} or {@linkplain Partition#tidy tidying} to
     * do. It is called often and without the lock, so it must be cheap; it may be briefly out of date.
     */
    boolean hasChores(int partition, long now);

    /** About how many bytes the data takes. No partition is in use meanwhile. */
    long bytesUsed();

    /** How many deleted values, or parts of them, wait for {@link Partition#tidy}. No partition is in use meanwhile. */
    default long unreclaimed() {
        return 0;
    }

    /**
     * Whether there is too little room for more data, as on a full disk. Commands that may add data are then refused,
     * while reads and deletes go on, so the engine says so while it still has room for those. It is called for each such
     * command, without a lock, so it must be cheap.
     */
    default boolean isFull() {
        return false;
    }

    /**
     * Writes everything out, syncs it and closes the store, leaving its files to be reopened. No partition is in use,
     * no entry is marked and no value is frozen. Only a {@linkplain StorageEngine#isPersistent() persistent} engine's
     * stores are asked to; if this throws, the store is {@linkplain #close() closed} next.
     */
    default void keep() throws IOException {
        throw new IOException("this store has no files to keep");
    }

    /** Discards the store and deletes its files, without a pause that grows with its size. */
    @Override
    void close();
}
