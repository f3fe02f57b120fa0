package io.mortise.spi;

import io.mortise.api.Saving;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.host.StartupException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Starts and stops the kernel. The kernel publishes this service, and the host calls it. A kernel can start only once.
 */
public interface Kernel {

    /**
     * The prefix of a plug-in's OSGi location. Unlike a shipped bundle, a plug-in may fail without failing the server.
     */
    String PLUGIN_LOCATION = "plugin:";

    /**
     * Reads the settings, opens the stores, starts the extensions and begins to accept clients.
     *
     * @param arguments {@code [config-file] [--name value ...]}
     * @throws StartupException after releasing whatever had been started
     */
    void start(List<String> arguments) throws StartupException;

    /** Returns the TCP port that the server opened at its start. */
    int port();

    /**
     * Removes engines whose bundle is about to be unloaded. Returns false, and removes none, if one of them holds data.
     */
    boolean withdrawEngines(List<StorageEngine> engines);

    /** Stops the server, and waits until it has stopped. It also aborts a start, and may be called more than once. */
    void stop();

    /**
     * Does what {@code SHUTDOWN NOW} does. Returns false if the server keeps running. During the start, or while a
     * command is {@linkplain SystemCall#declareBusy busy}, it does what {@link #stop()} does.
     */
    boolean shutDown(Saving saving, boolean force);

    /** Like {@link #shutDown}, but first waits for replicas, as {@code SHUTDOWN} without {@code NOW} does. */
    boolean drainAndShutDown(Saving saving, boolean force);

    /**
     * Estimates how many bytes of data are on the Java heap. It never waits, and is empty while that cannot be measured,
     * as during a script.
     */
    default OptionalLong dataBytesOnHeap() {
        return OptionalLong.empty();
    }

    /** Returns whether a forced stop failed to save the data. */
    boolean hasFailedToSave();

    /** Returns why the kernel refused an extension of that bundle, or null. The reason is returned only once. */
    @Nullable
    String takeRefusal(long bundleId);

    /** Completes when the server has stopped, by {@link #stop()} or at a client's request. */
    CompletionStage<Void> stopped();
}
