package io.mortise.core.execution;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.core.session.ClientSession;
import io.mortise.spi.SystemCall;
import io.mortise.spi.command.CommandObserver;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Tells the observers about one thread's commands, through the {@linkplain CommandObserver#forThread part} of each. */
final class ThreadObservers {

    private final CommandObservers shared;
    private CommandObserver[] known = {};
    private CommandObserver[] parts = {};

    /** What {@link CommandObserver#starting} has returned for the running commands, the innermost command's last. */
    private long[] stack = new long[8];

    private int depth;

    ThreadObservers(CommandObservers shared) {
        this.shared = shared;
    }

    CommandObservers shared() {
        return shared;
    }

    void batchStarting(ClientSession session) {
        shared.tell(partsFor(session), CommandObserver::batchStarting);
    }

    /**
     * Returns the observers that were told, for {@link #finished} or {@link #suspended}. The first observer is told
     * last, so that the slow log does not time the others.
     */
    CommandObserver[] starting(ClientSession session, SystemCall call, boolean again) {
        CommandObserver[] told = partsFor(session);
        if (depth + told.length > stack.length) {
            stack = Arrays.copyOf(stack, 2 * (depth + told.length));
        }
        for (int index = told.length - 1; index >= 0; index--) {
            try {
                stack[depth + index] = told[index].starting(call, again);
            } catch (Throwable e) {
                shared.failed(told[index], e);
            }
        }
        depth += told.length;
        return told;
    }

    void finished(CommandObserver[] told, SystemCall call, @Nullable Bytes error) {
        depth -= told.length;
        for (int index = 0; index < told.length; index++) {
            try {
                told[index].finished(call, stack[depth + index], error);
            } catch (Throwable e) {
                shared.failed(told[index], e);
            }
        }
    }

    /** The command has not finished, and will be run again. */
    void suspended(CommandObserver[] told) {
        depth -= told.length;
    }

    void refused(ClientSession session, @Nullable Command command, Bytes error) {
        shared.tell(shared.of(session), observer -> observer.refused(command, error));
    }

    void refusedWithin(ClientSession session, @Nullable Command command, Bytes error) {
        shared.tell(partsFor(session), observer -> observer.refusedWithin(command, error));
    }

    private CommandObserver[] partsFor(ClientSession session) {
        CommandObserver[] current = shared.of(session);
        if (current != known) {
            parts = Arrays.stream(current).map(this::partOf).toArray(CommandObserver[]::new);
            known = current;
        }
        return parts;
    }

    private CommandObserver partOf(CommandObserver observer) {
        try {
            return requireNonNull(observer.forThread());
        } catch (Throwable e) {
            shared.failed(observer, e);
            return observer;
        }
    }
}
