package io.mortise.core.session;

import io.mortise.api.bytes.Bytes;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A request that has not replied yet, and so holds up its session. Its methods are safe on any thread. */
public interface Suspension {

    /** Begins to wait. The request's locks are still held. */
    void start(Resumption resumption);

    /** Whether the client counts as blocked. */
    boolean isWaiting();

    /** Ends the wait with the error, or as a timeout if that is null, and tells whether it did. */
    boolean interrupt(@Nullable String error);

    /** Ends the wait without resuming, and tells whether it was still going on. */
    boolean cancel();

    /** Whether the client has asked to wait. Otherwise it is the server that holds the request up. */
    default boolean isClientsChoice() {
        return false;
    }

    /** Takes the result, on whichever thread ends the wait. */
    interface Resumption {

        /** A null reply means that the session has to run the request again itself. */
        void resume(@Nullable Bytes reply);

        /** Runs the action on the session's thread after the delay. */
        Future<?> schedule(Runnable action, long millis);
    }
}
