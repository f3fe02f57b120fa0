package io.mortise.core.execution;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.core.session.ClientSession;
import io.mortise.spi.command.CommandObserver;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Tells the observers about one thread's commands, through the {@linkplain CommandObserver#forThread part} of each. */
final class ThreadObservers {

    private final CommandObservers shared;
    private CommandObserver[] known = {};
    private CommandObserver[] parts = {};
    private @Nullable ObserverChain chain;

    ThreadObservers(CommandObservers shared) {
        this.shared = shared;
    }

    CommandObservers shared() {
        return shared;
    }

    void batchStarting(ClientSession session) {
        shared.tell(partsFor(session), CommandObserver::batchStarting);
    }

    /** The observers of the session's next command, or null if there are none. */
    @Nullable
    ObserverChain chainFor(ClientSession session) {
        update(session);
        return chain;
    }

    void refused(ClientSession session, @Nullable Command command, Bytes error) {
        shared.tell(shared.of(session), observer -> observer.refused(command, error));
    }

    void refusedWithin(ClientSession session, @Nullable Command command, Bytes error) {
        shared.tell(partsFor(session), observer -> observer.refusedWithin(command, error));
    }

    private CommandObserver[] partsFor(ClientSession session) {
        update(session);
        return parts;
    }

    private void update(ClientSession session) {
        CommandObserver[] current = shared.of(session);
        if (current != known) {
            rebuild(current);
        }
    }

    private void rebuild(CommandObserver[] current) {
        parts = Arrays.stream(current).map(this::partOf).toArray(CommandObserver[]::new);
        known = current;
        chain = null;
        for (int index = parts.length - 1; index >= 0; index--) {
            chain = new ObserverChain(shared, parts[index], chain);
        }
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
