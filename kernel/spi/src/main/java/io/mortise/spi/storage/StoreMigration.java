package io.mortise.spi.storage;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Scope;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;

/**
 * A new store that is being filled to replace one in use. It belongs to the old store, which it follows through a swap.
 * One partition's lock guards that partition of both. Methods need {@link Scope#SERVER} unless they say otherwise.
 */
public interface StoreMigration extends AutoCloseable {

    /** As {@link #database()}: a flush has discarded the old store. */
    int GONE = -1;

    /** The database that has the old store now, or {@link #GONE}. */
    int database();

    /** The old store. Safe from anywhere. */
    Store source();

    /** The new store. Safe from anywhere. */
    Store target();

    /** Whether the new store, or the Java heap if it is there, has no room for more. Safe from anywhere. */
    boolean isFull();

    /** The key with that name, which it keeps. Safe from anywhere. */
    Key key(Bytes name);

    /** The number of partitions in each store. Safe from anywhere. */
    int partitions();

    /** Has the kernel reach the old store through this one, which is never asked to close, until the handover ends. */
    void wrapSource(Store front);

    /** Runs the action with the partition locked, unless the old store is gone, and tells which. Needs no lock held. */
    boolean withPartition(int partition, Runnable action);

    /** Gives the database the new store, and discards the old one once no snapshot needs it. */
    void complete();

    /** Ends the handover, and discards the new store unless it was completed. */
    @Override
    void close();
}
