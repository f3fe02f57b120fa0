package io.mortise.api.engine;

import io.mortise.api.keyspace.Key;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The keys of one database. Different threads use different partitions at once, so the engine must protect any state
 * that partitions share.
 */
public interface Store extends AutoCloseable {

    /** Returns a partition. The caller holds that partition's lock. */
    Partition partition(int index);

    /**
     * A hint that some keys will be used soon, so that the engine can load them into the CPU's cache. The first
     * {@code count} elements of the arrays hold their {@link Key#slot()} and {@link Key#hash()}. It is called without
     * locks, and must be harmless if it races with a writer or with {@link #close()}.
     *
     * @return a shortcut to the keys that the engine has come across, or {@link PrefetchedKeys#NONE}
     */
    default PrefetchedKeys prefetch(int[] slots, long[] hashes, int count) {
        return PrefetchedKeys.NONE;
    }

    /**
     * Returns whether {@link Partition#due} or {@link Partition#tidy} may have work to do. It is called often and
     * without the lock, so it must be cheap. The answer may be briefly out of date.
     */
    boolean hasChores(int partition, long now);

    /**
     * Estimates how many bytes the data takes. No partition is in use during the call, except when the default
     * {@link #bytesUsed(int)} calls it.
     */
    long bytesUsed();

    /**
     * Returns one partition's share of {@link #bytesUsed()}. The caller holds that partition's lock, but other
     * partitions may be in use. The default assigns the total to partition 0, which is right for an engine with one
     * thread-safe counter.
     */
    default long bytesUsed(int partition) {
        return partition == 0 ? bytesUsed() : 0;
    }

    /** How many deleted values, or parts of them, wait for {@link Partition#tidy}. It is called without locks. */
    default long unreclaimed() {
        return 0;
    }

    /**
     * Returns whether about that many more bytes fit, for example on the disk. If not, the kernel refuses commands that
     * may add data, but still runs reads and deletes. The engine must therefore return false while it still has room
     * for those. This is called for every such command, without a lock, so it must be cheap.
     *
     * <p>An admitted command should succeed even if the disk fills up meanwhile, for example by buffering in memory.
     * Throw {@link StoreFullException} only as a last resort, because that may leave the command half done.
     */
    default boolean hasRoom(long bytes) {
        return true;
    }

    /** Whether there is no room for any more data. */
    default boolean isFull() {
        return !hasRoom(0);
    }

    /**
     * Returns whether even the reserve for small changes is used up. The kernel then allows no write but deletes. It is
     * called without a lock, like {@link #hasRoom}.
     */
    default boolean isOverdrawn() {
        return false;
    }

    /**
     * Returns whether a command on the key is unlikely to wait for the disk, so that it may run on an I/O thread although
     * the engine {@linkplain StorageEngine#waitsForDisk() waits for the disk}. Like {@link #prefetch}, it is called
     * without locks. It must not wait for the disk itself.
     */
    default boolean isCached(Key key) {
        return false;
    }

    /**
     * Reads the key from the disk into the engine's cache. The kernel calls this before it locks the key, so that the
     * wait holds up no other key of the partition. Like {@link #prefetch}, it may race with any other call.
     */
    default void preload(Key key) {}

    /**
     * Like {@link #preload}, for the keys of many commands that one thread is about to run, as when the AOF is replayed. An
     * engine that reads them side by side waits for the disk far less than if each command read its own.
     */
    default void preloadAll(List<Key> keys) {}

    /**
     * A hint that the store will soon be about this many times as large, because a file is being loaded. It is cheaper to
     * enlarge a hash table while it holds little. The hint may be wrong. No partition is in use.
     */
    default void expectGrowth(double factor) {}

    /**
     * Begins to write a <em>checkpoint</em>: the store's present state, as files that never change. Changes made after
     * this method returns are not part of it, and need not wait for it. It is completed even if the store is closed.
     *
     * <p>To restore a checkpoint, the kernel makes hard links to its files in a new folder, and opens a store there. So
     * a store may delete or replace the files that it was opened with, but must never write to them.
     *
     * <p>The kernel calls this only if {@link StorageEngine#hasCheckpoints()}. The store has keys, no partition is in
     * use, and no entry is marked. Values may be frozen.
     *
     * @param folder does not exist yet, but its parent does. It gets plain files only.
     * @return completes when the files and the folder are synced, or fails with an {@link IOException}
     */
    default CompletableFuture<Void> checkpoint(Path folder) throws IOException {
        throw new IOException("this store makes no checkpoints");
    }

    /**
     * Estimates how many different records have changed since the last checkpoint began. A start after a crash has to read
     * each of them, so many small changes bring the next checkpoint forward. It is called often and without locks.
     */
    default long changesSinceCheckpoint() {
        return 0;
    }

    /**
     * Returns whether the last checkpoint holds on to much disk space that a new one would free. It is called often and
     * without locks, so it must be cheap.
     */
    default boolean isCheckpointStale() {
        return false;
    }

    /** Writes out buffered changes, so that {@link #keep()} needs hardly any more room. No partition is in use. */
    default void flush() throws IOException {}

    /**
     * Writes and syncs everything, and closes the store without deleting its files, so that it can be reopened.
     *
     * <p>The kernel calls this only if {@link StorageEngine#isPersistent()}. No partition is in use, no entry is marked
     * and no value is frozen. If this method throws, the kernel calls {@link #close()}.
     */
    default void keep() throws IOException {
        throw new IOException("this store has no files to keep");
    }

    /** Discards the store and deletes its files. This must be quick even for a large store. */
    @Override
    void close();
}
