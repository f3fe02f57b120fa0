package io.mortise.core.session;

import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The state in which the gate's owner, usually a script, has taken so long that requests no longer wait for it. They are
 * refused, or run beside it with no locks.
 *
 * <p>They do so under this object's monitor, which the owner needs to end the state. So they run one at a time, and only
 * while that owner has the gate: never beside any other command, or during a swap of the command table.
 */
public final class BusyState {

    /** The error for a request that comes too late. */
    public static final String STOPPING = "ERR the server is shutting down";

    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile @Nullable String error;
    private volatile boolean permanent;

    /** Has the action run whenever the state begins, so that requests which already wait can be refused too. */
    public void onBegin(Runnable action) {
        listeners.add(action);
    }

    public boolean isActive() {
        return error != null;
    }

    /** The error that requests get, or null. */
    public @Nullable String error() {
        return error;
    }

    /** The error that the command gets, or null if it may run. */
    public @Nullable String refusal(Command command) {
        String refusal = error;
        return refusal == null || (command.has(Flag.ALLOW_BUSY) && !permanent) ? null : refusal;
    }

    public void begin(String refusal) {
        set(refusal);
        listeners.forEach(Runnable::run);
    }

    public void end() {
        set(null);
    }

    /** Refuses every command from now on, because the server is stopping. */
    public synchronized void beginPermanently() {
        permanent = true;
        error = STOPPING;
    }

    /** Runs the action and returns its result if the state still lasts, and otherwise returns null. */
    public synchronized <T> @Nullable T callIfActive(Supplier<T> action) {
        return isActive() ? action.get() : null;
    }

    private synchronized void set(@Nullable String refusal) {
        if (!permanent) {
            error = refusal;
        }
    }
}
