package io.mortise.core.dispatch;

import io.mortise.api.bytes.Bytes;
import io.mortise.core.keyspace.Step;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A request that has run but not replied, and so holds up its session. Its methods are safe on any thread. */
interface Suspension {

    /** Begins to wait, while the request's locks are held. */
    void start(Step step, Resumption resumption);

    boolean isWaiting();

    /** Ends the wait with the error, or as a timeout, and tells whether it did. */
    boolean interrupt(@Nullable String error);

    /** Ends the wait without resuming, and tells whether it was still going on. */
    boolean cancel();

    /** Takes the result, on whichever thread ends the wait. */
    interface Resumption {
        /** A null reply means that the session has to run the request again itself. */
        void resume(@Nullable Bytes reply);

        /** Runs the action on the session's thread after the delay. */
        Future<?> schedule(Runnable action, long millis);
    }
}
