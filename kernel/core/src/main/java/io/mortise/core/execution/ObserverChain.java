package io.mortise.core.execution;

import io.mortise.api.bytes.Bytes;
import io.mortise.spi.SystemCall;
import io.mortise.spi.command.CommandObserver;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * One thread's observers as a linked list, which tells them of the start and the end of each command. A server mostly
 * has one observer, and that one costs no loop and no stack.
 */
final class ObserverChain {

    private final CommandObservers shared;
    private final CommandObserver first;
    private final @Nullable ObserverChain rest;

    /** What {@link #starting} of the rest has returned for each running command, the innermost command's on top. */
    private final Deque<Long> restStarted = new ArrayDeque<>();

    ObserverChain(CommandObservers shared, CommandObserver first, @Nullable ObserverChain rest) {
        this.shared = shared;
        this.first = first;
        this.rest = rest;
    }

    /** Returns the number for {@link #finished}. The first observer is told last, so the slow log times no other. */
    long starting(SystemCall call, boolean again) {
        if (rest != null) {
            restStarted.push(rest.starting(call, again));
        }
        try {
            return first.starting(call, again);
        } catch (Throwable e) {
            shared.failed(first, e);
            return 0;
        }
    }

    void finished(SystemCall call, long started, @Nullable Bytes error) {
        try {
            first.finished(call, started, error);
        } catch (Throwable e) {
            shared.failed(first, e);
        }
        if (rest != null) {
            rest.finished(call, restStarted.pop(), error);
        }
    }

    /** The command has not finished, and will be run again. */
    void suspended() {
        if (rest != null) {
            restStarted.pop();
            rest.suspended();
        }
    }
}
