package io.mortise.core.keyspace;

import io.mortise.api.Subscription;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.core.bundle.ContextLoader;
import io.mortise.core.bundle.FailureLog;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The key listeners that bundles have registered. One that throws affects neither the others nor the command. */
public final class KeyListeners {

    private final FailureLog failures = new FailureLog(KeyListeners.class);
    private final CopyOnWriteArrayList<Registered> listeners = new CopyOnWriteArrayList<>();

    private final AtomicInteger wantingFields = new AtomicInteger();

    public Subscription add(KeyListener listener) {
        Registered added = new Registered(listener, ContextLoader.of(listener));
        int wantsFields = wantsFields(listener) ? 1 : 0;
        listeners.add(added);
        wantingFields.addAndGet(wantsFields);
        return () -> wantingFields.addAndGet(listeners.remove(added) ? -wantsFields : 0);
    }

    boolean wantFields() {
        return wantingFields.get() > 0;
    }

    boolean isEmpty() {
        return listeners.isEmpty();
    }

    void tell(Consumer<KeyListener> notice) {
        for (Registered registered : listeners) {
            try (ContextLoader unused = ContextLoader.enter(registered.loader())) {
                notice.accept(registered.listener());
            } catch (Throwable e) {
                failures.failed("Key listener", registered.listener(), e);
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

    private boolean wantsFields(KeyListener listener) {
        try {
            return listener.wantsFields();
        } catch (Throwable e) {
            failures.failed("Key listener", listener, e);
            return false;
        }
    }

    /** A listener with its context class loader. */
    private record Registered(
            KeyListener listener, @Nullable ClassLoader loader) {}
}
