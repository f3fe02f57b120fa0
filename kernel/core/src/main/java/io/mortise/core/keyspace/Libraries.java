package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sources of the function libraries. They are copied when they are read after a change, not at each change. */
public final class Libraries {

    private final Map<String, Bytes> sources = new HashMap<>();
    private @Nullable Map<String, Bytes> copy;
    private long version;

    /** A map that never changes. */
    public synchronized Map<String, Bytes> all() {
        if (copy == null) {
            copy = Collections.unmodifiableMap(new HashMap<>(sources));
        }
        return copy;
    }

    public synchronized long version() {
        return version;
    }

    public synchronized void replaceAll(Map<String, Bytes> replacement) {
        sources.clear();
        sources.putAll(replacement);
        changed();
    }

    /** A null source deletes the library. */
    public synchronized void replace(String name, @Nullable Bytes source) {
        sources.compute(name, (unused, old) -> source);
        changed();
    }

    private void changed() {
        copy = null;
        version++;
    }
}
