package io.mortise.core.keyspace;

import io.mortise.api.Subscription;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.core.bundle.FailureLog;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The key listeners that bundles have registered. One that throws affects neither the others nor the command. */
public final class KeyListeners {

    private final FailureLog failures = new FailureLog(KeyListeners.class);
    private final CopyOnWriteArrayList<KeyListener> listeners = new CopyOnWriteArrayList<>();

    public Subscription add(KeyListener listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    boolean isEmpty() {
        return listeners.isEmpty();
    }

    void tell(Consumer<KeyListener> notice) {
        for (KeyListener listener : listeners) {
            try {
                notice.accept(listener);
            } catch (Throwable e) {
                failures.failed("Key listener", listener, e);
            }
        }
    }

    /** Runs an action that a command has left for after its commit. */
    void run(Runnable action) {
        try {
            action.run();
        } catch (Throwable e) {
            failures.failed("An action that a command left for after the journal failed", e);
        }
    }
}
