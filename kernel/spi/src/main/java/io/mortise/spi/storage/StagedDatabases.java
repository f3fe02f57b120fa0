package io.mortise.spi.storage;

import io.mortise.api.command.Call;
import io.mortise.spi.session.Worker;

/** An empty store for each database, on that database's engine, which one thread fills while clients use the old ones. */
public interface StagedDatabases extends AutoCloseable {

    /** Replays into the new stores, by {@link Worker#apply}. It holds nobody up, so its steps may wait. */
    Worker worker();

    /** Whether the Java heap or an engine has no room for more. */
    boolean isFull();

    /**
     * Discards all the data for the new stores, within a write whose scope is the server. Clients hear of it as of a
     * flush; the journal does not.
     */
    void complete(Call call);

    /** Discards the new stores, unless they were completed. */
    @Override
    void close();
}
