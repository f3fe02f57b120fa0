package io.mortise.core.keyspace;

import io.mortise.api.Subscription;
import io.mortise.api.keyspace.Key;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one database whose command {@linkplain io.mortise.api.command.Call#await awaits} slow work. Requests that name
 * such a key wait. A key is held under its lock, so whoever has the lock sees every hold. It is released on any thread.
 */
public final class HeldKeys {

    private final ConcurrentHashMap<Key, CompletableFuture<Void>> releases = new ConcurrentHashMap<>();

    public boolean isEmpty() {
        return releases.isEmpty();
    }

    /** Holds locked keys, none of which is held, until the result is closed. */
    public Subscription hold(List<Key> keys) {
        CompletableFuture<Void> release = new CompletableFuture<>();
        keys.forEach(key -> releases.put(key, release));
        return () -> {
            keys.forEach(key -> releases.remove(key, release));
            release.complete(null);
        };
    }

    /** Returns what completes when the first held one of the keys is released, or null if none is held. */
    public @Nullable CompletableFuture<Void> releaseOfAny(List<Key> keys) {
        for (Key key : keys) {
            CompletableFuture<Void> release = releases.get(key);
            if (release != null) {
                return release;
            }
        }
        return null;
    }
}
