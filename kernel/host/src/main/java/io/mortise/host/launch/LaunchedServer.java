package io.mortise.host.launch;

import io.mortise.spi.Kernel;
import java.util.concurrent.CompletionStage;

/** A running kernel, together with the framework that holds it. */
public interface LaunchedServer {

    /** Returns the kernel. */
    Kernel kernel();

    /** Completes when the kernel has stopped and all bundles are unloaded. */
    CompletionStage<Void> stopped();

    /** Stops the server, and waits for its threads to end. May be called more than once. */
    void close();
}
