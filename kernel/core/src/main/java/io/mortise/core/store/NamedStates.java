package io.mortise.core.store;

import io.mortise.api.bytes.Bytes;
import io.mortise.spi.storage.NamedState;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The maps that bundles keep beside the keys. Safe on any thread. */
public final class NamedStates {

    private final Map<String, NamedState> byName = new ConcurrentHashMap<>();

    public NamedState get(String name) {
        return byName.computeIfAbsent(name, absent -> new State());
    }

    /** The entries of every state as they are now. */
    public Map<String, Map<String, Bytes>> copy() {
        return byName.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, state -> state.getValue().all()));
    }

    /** The entries are copied when they are read after a change, not at each change. */
    private static final class State implements NamedState {

        private final Map<String, Bytes> entries = new HashMap<>();
        private @Nullable Map<String, Bytes> copy;
        private long version;

        @Override
        public synchronized Map<String, Bytes> all() {
            if (copy == null) {
                copy = Collections.unmodifiableMap(new HashMap<>(entries));
            }
            return copy;
        }

        @Override
        public synchronized void replaceAll(Map<String, Bytes> replacement) {
            entries.clear();
            entries.putAll(replacement);
            changed();
        }

        @Override
        public synchronized void replace(String name, @Nullable Bytes value) {
            entries.compute(name, (unused, old) -> value);
            changed();
        }

        @Override
        public synchronized long version() {
            return version;
        }

        private void changed() {
            copy = null;
            version++;
        }
    }
}
