package io.mortise.api.engine;

import io.mortise.api.keyspace.Key;
import java.io.IOException;

/** The keys of one database. Different partitions are used by different threads at once. */
public interface Store extends AutoCloseable {

    /** The partition, for a caller that holds its lock. */
    Partition partition(int index);

    /**
     * A hint that the keys with the first {@code count} {@linkplain Key#slot() slots} and {@linkplain Key#hash() hashes}
     * are about to be used, so that their cache misses can overlap. It is
     * called without locks, and must be harmless when it races with a writer or with {@link #close()}.
     */
    default void prefetch(int[] slots, long[] hashes, int count) {}

    /**
     * Whether the partition may have {@linkplain Partition#due expired data} or {@linkplain Partition#tidy tidying} to
     * do. It is called often and without the lock, so it must be cheap; it may be briefly out of date.
     */
    boolean hasChores(int partition, long now);

    /** About how many bytes the data takes. No partition is in use meanwhile, unless the default below calls it. */
    long bytesUsed();

    /**
     * One partition's share of {@link #bytesUsed()}, for a caller that holds its lock. The default puts everything on the
     * first partition, which suits an engine that keeps one thread-safe total.
     */
    default long bytesUsed(int partition) {
        return partition == 0 ? bytesUsed() : 0;
    }

    /** How many deleted values, or parts of them, wait for {@link Partition#tidy}. It is called without locks. */
    default long unreclaimed() {
        return 0;
    }

    /**
     * Whether about that many more bytes of data fit, as on a disk they may not. A command that may add data is refused
     * if they do not, while reads and deletes go on, so the engine says no while it still has room for those. It is
     * called for each such command, without a lock, so it must be cheap.
     *
     * <p>A command that has been let in should find room even if the disk has filled up since, say in memory. A change
     * throws {@link StoreFullException} only as a last resort, as that may leave the command half done.
     */
    default boolean hasRoom(long bytes) {
        return true;
    }

    /** Whether there is no room for any more data. */
    default boolean isFull() {
        return !hasRoom(0);
    }

    /** Whether even the room for small changes is gone, so that only deletes are to go on. It is called like {@link #hasRoom}. */
    default boolean isOverdrawn() {
        return false;
    }

    /** Hands over all that waits in memory, so that {@link #keep()} needs hardly any room. No partition is in use. */
    default void flush() throws IOException {}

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
