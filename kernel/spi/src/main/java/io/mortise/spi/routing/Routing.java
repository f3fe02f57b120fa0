package io.mortise.spi.routing;

import io.mortise.api.Subscription;
import io.mortise.api.command.Scope;

/** How a server with {@code cluster-enabled yes} routes requests. Its methods are safe on any thread. */
public interface Routing {
    /**
     * Activates the router. Closing the subscription reactivates the previous one. Without a router, no slot is served.
     */
    Subscription install(Router router);

    /** Returns the active router. */
    Router router();

    /**
     * Returns 0 normally. While a {@link Scope#SERVER} command is running or waiting to run, returns a number that
     * identifies that command. Seeing the same number twice means that one command has kept all others out in between.
     */
    long exclusiveCommandNumber();

    /**
     * Tells the kernel that the served slots have changed. The kernel routes the affected blocked commands again, and
     * runs the actions of {@link #onRoutingChanged}. Requires {@link Scope#SERVER}.
     */
    void routingChanged();

    /** Runs the action at each {@link #routingChanged}, until the subscription is closed. */
    Subscription onRoutingChanged(Runnable action);
}
