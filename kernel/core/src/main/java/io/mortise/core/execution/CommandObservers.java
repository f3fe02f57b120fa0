package io.mortise.core.execution;

import io.mortise.api.Subscription;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.session.ClientSession;
import io.mortise.spi.command.CommandObserver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The observers that bundles have registered. One that throws affects neither the others nor the command. */
public final class CommandObservers {

    private static final CommandObserver[] NONE = {};

    private final FailureLog failures = new FailureLog(CommandObservers.class);
    private volatile CommandObserver[] observers = NONE;

    public synchronized Subscription add(CommandObserver observer) {
        observers = Stream.concat(Arrays.stream(observers), Stream.of(observer)).toArray(CommandObserver[]::new);
        return () -> remove(observer);
    }

    /** The observers of the session's commands. The array stays the same until an observer comes or goes. */
    CommandObserver[] of(ClientSession session) {
        return session.isRegistered() ? observers : NONE;
    }

    void tell(CommandObserver[] told, Consumer<CommandObserver> notice) {
        for (CommandObserver observer : told) {
            try {
                notice.accept(observer);
            } catch (Throwable e) {
                failed(observer, e);
            }
        }
    }

    void failed(CommandObserver observer, Throwable cause) {
        failures.failed("Observer", observer, cause);
    }

    private synchronized void remove(CommandObserver observer) {
        List<CommandObserver> rest = new ArrayList<>(List.of(observers));
        rest.remove(observer);
        observers = rest.toArray(NONE);
    }
}
