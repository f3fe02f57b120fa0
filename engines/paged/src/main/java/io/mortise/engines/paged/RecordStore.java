package io.mortise.engines.paged;

import io.mortise.api.engine.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Byte records by number, in no order. Many threads use it at once. Several may read one record together, but none
 * touches a record while another writes or removes it.
 *
 * <p>Any {@code long} may be an id, and ids are not evenly spread, so a store that hashes them must mix their bits. Most
 * records are a key with its small value, of some tens of bytes; the others are pages of up to {@link #MAX_RECORD}.
 */
public interface RecordStore extends AutoCloseable {

    /** No record is longer than this, and none is empty. */
    int MAX_RECORD = 4096;

    /** The record, or null if there is none. The caller does not change the array. */
    byte @Nullable [] get(long id);

    /** A hint that these records are about to be read. It is called without a lock, and may run beside any other call, even {@link #close()}. */
    default void prefetch(long[] ids) {}

    /**
     * Adds or replaces a record. The caller does not change the array afterwards.
     *
     * @return false if there is no room. The old record may then be gone, but no other is harmed: the library holds on
     *     to the new one, and offers it again later.
     */
    boolean put(long id, byte[] record);

    /** Removes a record, if there is one. It works when there is no room. */
    void remove(long id);

    /**
     * Whether records of about that many bytes in all would still fit, counting the room that the store can grow into.
     * It is asked before every command that adds data, so it must usually cost no more than reading a field or two.
     */
    boolean hasRoom(long bytes);

    /** About how many bytes the records take. It is called while other threads put and remove records. */
    long bytesUsed();

    /** Whether {@link #get} would answer without waiting for the disk. It is called like {@link #prefetch}. */
    default boolean isCached(long id) {
        return false;
    }

    /**
     * Like {@link #get}, but it may run beside any other call. It returns null in place of failing. Only a store that
     * implements {@link #isCached} needs it.
     */
    default byte @Nullable [] preload(long id) {
        return null;
    }

    /** Brings many records into the cache, reading them side by side. A store with no cache of its own does nothing. */
    default void preloadAll(long[] ids) {}

    /** See {@link Store#expectGrowth}. */
    default void expectGrowth(double factor) {}

    /**
     * See {@link Store#checkpoint}. No record is being put or removed during the call. The store is not closed before the
     * result is complete.
     */
    default CompletableFuture<Void> checkpoint(Path folder) throws IOException {
        throw new IOException("these records have no checkpoints");
    }

    /** See {@link Store#changesSinceCheckpoint()}. */
    default long changesSinceCheckpoint() {
        return 0;
    }

    /** See {@link Store#isCheckpointStale()}. */
    default boolean isCheckpointStale() {
        return false;
    }

    /** Writes what the store buffers, so that {@link #keep()} needs hardly any more room. */
    default void flush() throws IOException {}

    /** Writes everything out, syncs every file in its folder, and closes the store. If this throws, it is closed next. */
    void keep() throws IOException;

    /** Closes the store, whose records are not wanted any more. The library then deletes its folder. */
    @Override
    void close();
}
