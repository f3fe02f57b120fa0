package io.mortise.spi.storage;

import io.mortise.api.Extension;
import io.mortise.api.command.Scope;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The databases' stores. They begin empty, on an engine that keeps no files. Methods need {@link Scope#SERVER}, or a
 * server that is starting or closing, unless they say otherwise.
 */
public interface Storage {

    /** The installed engines, oldest first. Safe from anywhere. */
    List<StorageEngine> engines();

    /** Where each store gets a folder, named {@code <engine>-<16 hex digits>}. It need not exist. Safe from anywhere. */
    Path folder();

    /** The engine that holds the database now. */
    StorageEngine engine(int database);

    /** The number of keys in the database. */
    long size(int database);

    /** See {@link Store#bytesUsed()}. */
    long bytesUsed(int database);

    /** See {@link Store#hasRoom}. Safe from anywhere. */
    boolean hasRoom(int database, long bytes);

    /** See {@link Store#isFull()}. Safe from anywhere. */
    default boolean isFull(int database) {
        return !hasRoom(database, 0);
    }

    /** See {@link Store#isOverdrawn()}. Safe from anywhere. */
    boolean isOverdrawn(int database);

    /** See {@link Store#flush()}. */
    void flush(int database) throws IOException;

    /** The seed behind {@link Key#hash()}. */
    long seed();

    /** Goes back to the seed of kept stores. Only for {@link Extension#start}, while no key has been hashed. */
    void restoreSeed(long seed);

    /** Discards the database's store for the kept one in that folder or, given null, a new one. Nobody hears of it. */
    void open(int database, StorageEngine engine, @Nullable Path kept);

    /** {@linkplain Store#keep() Keeps} the database's store, which is not to be used again, and returns its folder. */
    Path keep(int database) throws IOException;

    /** Opens a store on the engine, to take the place of the database's. A store has one handover at a time. */
    StoreMigration migrate(int database, StorageEngine engine);

    /** Tells the listener about the stores, beside any other, until its bundle leaves. */
    void listen(StoreListener listener);

    /** Hears what happens to the stores. */
    interface StoreListener {

        /** Two databases have exchanged their stores. A replayed {@code SWAPDB} does that even between engines. */
        default void swapped() {}

        /**
         * Every extension has stopped. The stores that are not kept now are discarded.
         *
         * @param torn whether a command was given up half done, so that the data differs from the journal
         * @return false if data is lost that was to be kept
         */
        default boolean closing(boolean torn) {
            return true;
        }
    }
}
