package io.mortise.host.launch;

import io.mortise.api.host.StartupException;

/** Starts servers. */
public interface Launcher {

    /**
     * Starts a server in a new OSGi framework, and returns once the server accepts clients.
     *
     * @throws StartupException after releasing whatever had been started
     */
    LaunchedServer launch(LaunchOptions options) throws StartupException;
}
