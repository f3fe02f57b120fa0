package io.mortise.spi.storage;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Scope;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;

/**
 * A migration of one database to a new store. The bundle copies the keys while clients use the old store.
 *
 * <p>The migration belongs to the old store, and follows it through {@code SWAPDB}. A partition's lock guards that
 * partition in both stores. Unless a method says otherwise, it requires {@link Scope#SERVER}.
 */
public interface StoreMigration extends AutoCloseable {

    /** The value of {@link #database()} after a flush has discarded the old store. */
    int GONE = -1;

    /** The database that has the old store now, or {@link #GONE}. */
    int database();

    /** The old store. Thread-safe. */
    Store source();

    /** The new store. Thread-safe. */
    Store target();

    /**
     * Returns whether the new store is full. For a store on the Java heap, that includes the heap's limit. Thread-safe.
     */
    boolean isFull();

    /** Returns the key with that name. The name is not copied. Thread-safe. */
    Key key(Bytes name);

    /** The number of partitions in each store. Thread-safe. */
    int partitions();

    /**
     * Makes the kernel access the old store through the wrapper until the migration ends, so that the bundle sees each
     * change. The kernel never closes the wrapper.
     */
    void wrapSource(Store front);

    /**
     * Locks the partition and runs the action. Returns false, without running it, if the old store is gone. The caller
     * needs no scope, and must hold no lock.
     */
    boolean withPartition(int partition, Runnable action);

    /** Gives the database the new store, and discards the old one once no snapshot needs it. */
    void complete();

    /** Ends the migration. Discards the new store, unless {@link #complete} was called. */
    @Override
    void close();
}
