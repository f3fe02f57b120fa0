package io.mortise.core.dispatch;

import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The state in which the gate's owner has taken so long that requests no longer wait for it: they are refused, or run
 * beside it with no locks.
 *
 * <p>They do so under this monitor, which the owner needs to end the state. So they run one at a time, and only while
 * that owner has the gate: never beside any other command, or a swap of the command table.
 */
final class Busy {

    private volatile @Nullable String refusal;
    private volatile boolean forGood;

    boolean isDeclared() {
        return refusal != null;
    }

    /** The error that requests get, or null. */
    @Nullable
    String refusal() {
        return refusal;
    }

    /** The error that the command gets, or null if it may run. */
    @Nullable
    CommandException refusal(Command command) {
        String error = refusal;
        return error == null || (command.has(Flag.ALLOW_BUSY) && !forGood) ? null : new CommandException(error);
    }

    /** Begins the state or, given null, ends it. */
    synchronized void declare(@Nullable String error) {
        if (!forGood) {
            refusal = error;
        }
    }

    /** Refuses every command from now on. */
    synchronized void declareForGood(String error) {
        forGood = true;
        refusal = error;
    }

    /** Has the request run if the state still lasts, and tells whether it did. */
    synchronized boolean runBeside(Request request, Consumer<Request> runner) {
        if (!isDeclared()) {
            return false;
        }
        runner.accept(request);
        return true;
    }
}
