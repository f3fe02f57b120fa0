package io.mortise.spi.storage;

import io.mortise.api.Extension;
import io.mortise.api.command.Scope;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The stores of the databases. At first they are empty, and on an engine that keeps no files. Unless a method is marked
 * thread-safe, it requires {@link Scope#SERVER}, or a server that is starting or closing.
 */
public interface Storage {

    /** The installed engines, oldest first. Thread-safe. */
    List<StorageEngine> engines();

    /**
     * Returns the parent of the stores' folders, each of which is named {@code <engine>-<16 hex digits>}. It may not
     * exist yet. Thread-safe.
     */
    Path folder();

    /** The engine that holds the database now. Thread-safe. */
    StorageEngine engine(int database);

    /** The number of keys in the database. Thread-safe. */
    long size(int database);

    /** See {@link Store#bytesUsed()}. */
    long bytesUsed(int database);

    /** See {@link Store#hasRoom}. Thread-safe. */
    boolean hasRoom(int database, long bytes);

    /** See {@link Store#isFull()}. Thread-safe. */
    default boolean isFull(int database) {
        return !hasRoom(database, 0);
    }

    /** See {@link Store#isOverdrawn()}. Thread-safe. */
    boolean isOverdrawn(int database);

    /** See {@link Store#expectGrowth}. */
    void expectGrowth(int database, double factor);

    /** See {@link Store#flush()}. */
    void flush(int database) throws IOException;

    /** Returns the seed of {@link Key#hash()}. */
    long seed();

    /**
     * Restores the seed with which the kept stores were written. Call it only in {@link Extension#start}, before any
     * key is hashed.
     */
    void restoreSeed(long seed);

    /**
     * Discards the database's store, and reopens the one that was kept in that folder. For null, opens an empty store.
     * No client or listener is notified.
     */
    void open(int database, StorageEngine engine, @Nullable Path kept);

    /**
     * Calls {@link Store#keep()} on the database's store, and returns its folder. The store must not be used
     * afterwards.
     */
    Path keep(int database) throws IOException;

    /** Whether {@link #checkpoint} may be called: the engine has checkpoints, there are keys, and no snapshot runs. */
    boolean canCheckpoint(int database);

    /** See {@link Store#checkpoint}. */
    CompletableFuture<Void> checkpoint(int database, Path folder) throws IOException;

    /** See {@link Store#changesSinceCheckpoint()}. Thread-safe. */
    long changesSinceCheckpoint(int database);

    /** See {@link Store#isCheckpointStale()}. Thread-safe. */
    boolean isCheckpointStale(int database);

    /** Like {@link #open}, but the new store starts from a checkpoint, which stays as it is. */
    void restore(int database, StorageEngine engine, Path checkpoint) throws IOException;

    /** Begins to migrate the database to a new store on the engine. A store can have only one migration at a time. */
    StoreMigration migrate(int database, StorageEngine engine);

    /** Adds a listener, which stays until its bundle is unloaded. */
    void listen(StoreListener listener);

    /** Receives events about the stores. A bundle implements it. */
    interface StoreListener {

        /**
         * Two databases have exchanged their stores. A replayed {@code SWAPDB} does this even if their engines differ.
         */
        default void swapped() {}

        /**
         * Called after every extension has stopped. The kernel then discards each store that was not passed to
         * {@link Storage#keep}.
         *
         * @param torn whether a command was abandoned half done, so that the data differs from the journal
         * @return false if data that should have been kept is lost
         */
        default boolean closing(boolean torn) {
            return true;
        }
    }
}
