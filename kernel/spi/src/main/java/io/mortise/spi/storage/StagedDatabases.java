package io.mortise.spi.storage;

import io.mortise.api.command.Call;
import io.mortise.spi.session.Worker;

/**
 * A new, empty store for each database, on that database's engine. One thread fills the new stores, as in a replica's
 * full sync, while clients still use the old ones.
 */
public interface StagedDatabases extends AutoCloseable {

    /**
     * Returns a worker whose {@link Worker#apply} writes to the new stores. It blocks no client, so its handlers may
     * wait.
     */
    Worker worker();

    /** Whether the Java heap or an engine has no room for more. */
    boolean isFull();

    /**
     * Replaces all the data with the new stores. Call it from a write command that has the whole server as its scope.
     * Clients are notified as for {@code FLUSHALL}, but nothing is journalled.
     */
    void complete(Call call);

    /** Discards the new stores, unless {@link #complete} was called. */
    @Override
    void close();
}
