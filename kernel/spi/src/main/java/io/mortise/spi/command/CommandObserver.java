package io.mortise.spi.command;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.spi.SystemCall;
import org.jspecify.annotations.Nullable;

/**
 * Observes every command, including nested ones, for statistics, the slow log or {@code MONITOR}. A bundle implements
 * it.
 *
 * <p>It is called on many threads while the command's locks are held. It must be quick, and must not touch the data or
 * the reply. If it throws, the exception is logged and the command continues.
 */
public interface CommandObserver {

    /**
     * Called before the handler runs.
     *
     * @param again whether the handler has already run for this request, and blocked
     * @return any number, such as the time, which the kernel passes to {@link #finished}
     */
    long starting(SystemCall call, boolean again);

    /**
     * Returns the observer on which the current thread will call {@link #starting} and {@link #finished}. Return a new
     * instance to keep per-thread state without locks.
     */
    default CommandObserver forThread() {
        return this;
    }

    /** Called before a thread runs a batch of commands, on the same observer as {@link #starting}. */
    default void batchStarting() {}

    /** Called after the handler has run, unless it has blocked. The error is null on success. */
    void finished(SystemCall call, long started, @Nullable Bytes error);

    /** Called when a blocked command ends without running again. The error is null for a timeout. No lock is held. */
    default void interrupted(Command command, @Nullable Bytes error) {}

    /** Called when a request is refused before it runs. The command is null if the request names no known command. */
    default void refused(@Nullable Command command, Bytes error) {}

    /** Like {@link #refused}, for a nested request. It is called on the same observer as {@link #finished}. */
    default void refusedWithin(@Nullable Command command, Bytes error) {
        refused(command, error);
    }
}
