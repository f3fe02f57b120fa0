package io.mortise.spi.routing;

import io.mortise.api.Subscription;
import io.mortise.api.command.Scope;

/** How a server with {@code cluster-enabled yes} routes requests. Its methods are safe on any thread. */
public interface Routing {
    /** Puts the router in charge until the subscription is closed, and then the one before it. With none, no slot is served. */
    Subscription install(Router router);

    /** The router in charge. */
    Router router();

    /**
     * 0 while commands run. While one that needs {@link Scope#SERVER} runs or waits to, and so keeps all others out, a
     * number that tells that command from the next.
     */
    long exclusiveCommandNumber();

    /** Routes anew the blocked commands whose slots are not simply served, and runs the reviews. Needs {@link Scope#SERVER}. */
    void routingChanged();

    /** Has the action run at each {@link #routingChanged}, until the subscription is closed. */
    Subscription onRoutingChanged(Runnable action);
}
