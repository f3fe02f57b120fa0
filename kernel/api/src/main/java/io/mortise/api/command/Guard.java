package io.mortise.api.command;

import io.mortise.api.keyspace.Key;
import io.mortise.api.session.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Can refuse any command before it runs, for example while data loads or a replica is read-only. Install one with
 * {@link io.mortise.api.Server#guard}. It is called on many threads while the command's keys are locked, so it must be
 * thread-safe and quick.
 */
@FunctionalInterface
public interface Guard {

    /**
     * Returns the error to reply with, or null to let the command run.
     *
     * <p>One request may be checked several times. A paused or blocked request is checked again when it resumes. The
     * commands of a transaction are checked when they are queued, and all of them again before the first one runs. A
     * guard with a negative {@link #rank} does that second check just before each command instead, because an earlier
     * command may have changed the user.
     */
    @Nullable
    String refusal(Attempt attempt);

    /**
     * Returns the guard's place in the order of guards, lowest first. Guards for access control have a negative rank.
     */
    default int rank() {
        return 0;
    }

    /**
     * Returns the error for a new write that a bundle makes through a worker of the SPI, or null to allow the write.
     */
    default @Nullable String workerWriteRefusal() {
        return null;
    }

    /** A request that is about to run. It fits its command's arity. */
    interface Attempt extends Arguments {

        /** The command that is about to run. */
        Command command();

        /** The client that sent it. */
        Session session();

        /** The declared keys. */
        List<Key> keys();

        /**
         * Returns the command that runs this nested request, such as {@code EVAL}, or null if a client sent the
         * request.
         */
        @Nullable
        Command caller();

        /** Returns whether this is only a dry run, as for {@code ACL DRYRUN}. Do not log or count a refusal then. */
        boolean isTrial();
    }
}
