package io.mortise.api.cluster;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Scope;
import io.mortise.api.session.Session;

/** How a server with {@code cluster-enabled yes} routes requests. Its methods are safe on any thread. */
public interface Routing {
    /** Puts the router in charge until the subscription is closed, and then the one before it. With none, no slot is served. */
    Subscription install(Router router);

    /** The router in charge. */
    Router router();

    /** The hash slot of a key or shard channel. */
    int slotOf(Bytes name);

    /** Makes the session's next command, or its next transaction, {@linkplain Router.Errand#isAsking asking}. */
    void noteAsking(Session session);

    /**
     * 0 while commands run. While one that needs {@link Scope#SERVER} runs or waits to, and so keeps all others out, a
     * number that tells that standstill from the next.
     */
    long standstill();

    /** Routes anew the blocked commands whose slots are not simply served, and runs the reviews. Needs {@link Scope#SERVER}. */
    void review();

    /** Has the action run at each {@link #review}, until the subscription is closed. */
    Subscription onReview(Runnable action);
}
