package io.mortise.core.store;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.bundle.Owners;
import io.mortise.spi.storage.NamedState;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The maps that bundles keep beside the keys. Safe on any thread. */
public final class NamedStates {

    private final Map<String, State> byName = new ConcurrentHashMap<>();
    private final FailureLog failures = new FailureLog(NamedStates.class);
    private final Owners owners;

    public NamedStates(Owners owners) {
        this.owners = owners;
    }

    public NamedState get(String name) {
        return byName.computeIfAbsent(name, absent -> new State());
    }

    /** The entries of every state that has any, as they are now. */
    public Map<String, Map<String, Bytes>> copy() {
        Map<String, Map<String, Bytes>> copy = new TreeMap<>();
        byName.forEach((name, state) -> copy.put(name, state.all()));
        copy.values().removeIf(Map::isEmpty);
        return copy;
    }

    /** Replaces the entries of every state. The listeners are told only when all states have their new entries. */
    public void replaceAll(Map<String, Map<String, Bytes>> states) {
        states.keySet().forEach(name -> byName.putIfAbsent(name, new State()));
        byName.forEach((name, state) -> state.store(states.getOrDefault(name, Map.of())));
        byName.values().forEach(State::tellListeners);
    }

    /** The entries are copied when they are read after a change, not at each change. */
    private final class State implements NamedState {

        private final Map<String, Bytes> entries = new HashMap<>();
        private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
        private @Nullable Map<String, Bytes> copy;
        private final AtomicLong version = new AtomicLong();

        @Override
        public synchronized Map<String, Bytes> all() {
            if (copy == null) {
                copy = Collections.unmodifiableMap(new HashMap<>(entries));
            }
            return copy;
        }

        @Override
        public void replaceAll(Map<String, Bytes> replacement) {
            store(replacement);
            tellListeners();
        }

        @Override
        public void replace(String name, @Nullable Bytes value) {
            synchronized (this) {
                entries.compute(name, (unused, old) -> value);
                changed();
            }
            tellListeners();
        }

        @Override
        public long version() {
            return version.get();
        }

        @Override
        public Subscription listen(Runnable action) {
            listeners.add(action);
            return owners.caller().own(() -> listeners.remove(action));
        }

        synchronized void store(Map<String, Bytes> replacement) {
            entries.clear();
            entries.putAll(replacement);
            changed();
        }

        void tellListeners() {
            for (Runnable listener : listeners) {
                try {
                    listener.run();
                } catch (Throwable e) {
                    failures.failed("State listener", listener, e);
                }
            }
        }

        private void changed() {
            copy = null;
            version.incrementAndGet();
        }
    }
}
