package io.mortise.api.engine;

import io.mortise.api.keyspace.Key;
import org.jspecify.annotations.Nullable;

/** Where {@link Store#prefetch} has seen its keys. It saves a second search of the index when the commands run. */
@FunctionalInterface
public interface PrefetchedKeys {

    /** For an engine that offers no shortcut. */
    PrefetchedKeys NONE = (index, key) -> null;

    /**
     * Returns what {@link Partition#find} would return, or null to have the kernel call that method. The key's partition
     * is locked, and may have changed in any way since the prefetch.
     *
     * @param index where the key's slot and hash were in the arrays given to {@link Store#prefetch}
     */
    @Nullable
    Entry find(int index, Key key);
}
