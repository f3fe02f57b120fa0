package io.mortise.core.session;

import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The state in which a command, usually a script, has taken so long that requests no longer wait for it. They are
 * refused, or run beside it with no locks. The state lasts until the last busy command has ended.
 *
 * <p>Requests run beside it under this object's monitor, which the command needs to end the state. So they run one at a
 * time, and only while that command has the gate or shares it: never beside another command that has the gate, or during
 * a swap of the command table.
 */
public final class BusyState {

    /** The error for a request that comes too late. */
    public static final String STOPPING = "ERR the server is shutting down";

    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile @Nullable String error;
    private volatile boolean permanent;
    private int busyCommands;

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
        count(1, refusal);
        listeners.forEach(Runnable::run);
    }

    public void end() {
        count(-1, null);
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

    private synchronized void count(int change, @Nullable String refusal) {
        busyCommands += change;
        if (!permanent && (refusal != null || busyCommands == 0)) {
            error = refusal;
        }
    }
}
