package io.mortise.spi;

import io.mortise.api.Saving;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.host.StartupException;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The kernel's life cycle, published as a service. A kernel starts once. */
public interface Kernel {

    /** How the location of a plug-in's bundle begins. The server starts even if a plug-in does not. */
    String PLUGIN_LOCATION = "plugin:";

    /**
     * Reads the settings, opens the stores, starts the extensions and begins to accept clients.
     *
     * @param arguments {@code [config-file] [--name value ...]}
     * @throws StartupException after releasing whatever had been started
     */
    void start(List<String> arguments) throws StartupException;

    /** The TCP port on which it began to accept clients. */
    int port();

    /** Withdraws engines whose bundle is about to be unloaded, unless one of them holds data, and tells whether it did. */
    boolean withdrawEngines(List<StorageEngine> engines);

    /** Stops the server and waits until it has stopped. It may be called more than once, and cuts a start short. */
    void stop();

    /**
     * Does what {@code SHUTDOWN NOW} does, and returns false if the server goes on. During the start, and under a command
     * that has declared itself busy, it does what {@link #stop()} does.
     */
    boolean shutDown(Saving saving, boolean force);

    /** Like {@link #shutDown}, but first waits for replicas, as {@code SHUTDOWN} without {@code NOW} does. */
    boolean drainAndShutDown(Saving saving, boolean force);

    /** Whether a stop that nothing could refuse has failed to make the data safe. */
    boolean hasFailedToSave();

    /** Why an extension of the bundle with that number was refused, or null. Each refusal is told once. */
    @Nullable
    String takeRefusal(long bundleId);

    /** Completes when the server has stopped, by {@link #stop()} or at a client's request. */
    CompletionStage<Void> stopped();
}
