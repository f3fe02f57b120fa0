package io.mortise.spi.command;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.spi.SystemCall;
import org.jspecify.annotations.Nullable;

/**
 * Sees every command of every client, nested ones included. It is called on many threads, under the command's locks, so
 * it must be quick, and must not touch the data or the reply. What it throws is logged, and the command goes on.
 */
public interface CommandObserver {

    /**
     * The handler is about to run.
     *
     * @param again whether it has run before for this request, and blocked
     * @return any number, such as a time, for {@link #finished}
     */
    long starting(SystemCall call, boolean again);

    /** The observer on which one thread calls {@link #starting} and {@link #finished}, and which needs no locks. */
    default CommandObserver forThread() {
        return this;
    }

    /** The thread is about to run commands back to back. It is called as {@link #starting} is. */
    default void batchStarting() {}

    /** The handler has run and has not blocked. */
    void finished(SystemCall call, long started, @Nullable Bytes error);

    /** A blocked command has ended without running again: by its timeout, or with the error. No lock is held. */
    void interrupted(Command command, @Nullable Bytes error);

    /** A request was refused before it ran. One that names no command has none. */
    void refused(@Nullable Command command, Bytes error);

    /** Like {@link #refused}, for a request that another command was to run. It is called as {@link #finished} is. */
    default void refusedWithin(@Nullable Command command, Bytes error) {
        refused(command, error);
    }
}
