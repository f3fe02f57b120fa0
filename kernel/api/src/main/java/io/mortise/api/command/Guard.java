package io.mortise.api.command;

import io.mortise.api.keyspace.Key;
import io.mortise.api.session.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses commands, as a server that is loading, read-only or full does. It is asked on many threads, under the locks. */
@FunctionalInterface
public interface Guard {

    /**
     * The error to reply with, or null to let the command go on. A transaction's commands are asked about as they are
     * queued, and all again before the first one runs. A guard that decides who may do what is asked again as each
     * one runs instead, since an earlier one may have changed the user. A request that was postponed or blocked is
     * asked about again too.
     */
    @Nullable
    String refusal(Attempt attempt);

    /** Guards are asked in ascending order. Those that decide who may do what come below 0. */
    default int rank() {
        return 0;
    }

    /** The error for a new write by a bundle's worker, or null to let it go on. */
    default @Nullable String workerWriteRefusal() {
        return null;
    }

    /** A request that fits its command's arity. */
    interface Attempt extends Arguments {

        /** The command that is about to run. */
        Command command();

        /** The client that sent it. */
        Session session();

        /** The declared keys. */
        List<Key> keys();

        /** The command that runs this one within itself, or null for a client's own request. */
        @Nullable
        Command caller();

        /** Whether the question is only what would happen, so that a refusal is not to be logged or counted. */
        boolean isTrial();
    }
}
