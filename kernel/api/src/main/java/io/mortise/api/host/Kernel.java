package io.mortise.api.host;

import io.mortise.api.engine.StorageEngine;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** The kernel's life cycle, published as a service. A kernel starts once. */
public interface Kernel {

    /**
     * Reads the settings, opens the stores, starts the extensions and begins to accept clients.
     *
     * @param arguments {@code [config-file] [--name value ...]}
     * @throws StartupException after releasing whatever had been started
     */
    void start(List<String> arguments) throws StartupException;

    /** The TCP port on which clients are accepted. */
    int port();

    /** Withdraws engines whose bundle is about to be unloaded, unless one of them holds data, and tells whether it did. */
    boolean retire(List<StorageEngine> engines);

    /** Stops the server and waits until it has stopped. It may be called more than once, and cuts a start short. */
    void stop();

    /** Completes when the server has stopped, by {@link #stop()} or at a client's request. */
    CompletionStage<Void> stopped();
}
