package io.mortise.api.engine;

import io.mortise.api.keyspace.Key;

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

    /** Discards the store, without a pause that grows with its size. */
    @Override
    void close();
}
