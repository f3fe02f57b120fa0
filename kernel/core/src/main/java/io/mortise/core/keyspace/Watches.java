package io.mortise.core.keyspace;

import io.mortise.api.keyspace.Key;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Who watches which key of one database. A watch is added under the key's lock, and removed at any time. */
public final class Watches {

    private final ConcurrentHashMap<Key, Set<Watcher>> byKey = new ConcurrentHashMap<>();

    /** Adds a watch on a key whose name is safe to keep, and tells whether it is new. */
    public boolean add(Key key, Watcher watcher) {
        Set<Watcher> present = byKey.get(key);
        if (present != null && present.contains(watcher)) {
            return false;
        }
        byKey.compute(key, (unused, watchers) -> {
            Set<Watcher> kept = watchers != null ? watchers : ConcurrentHashMap.newKeySet(1);
            kept.add(watcher);
            return kept;
        });
        return true;
    }

    public void remove(Key key, Watcher watcher) {
        byKey.computeIfPresent(key, (unused, watchers) -> {
            watchers.remove(watcher);
            return watchers.isEmpty() ? null : watchers;
        });
    }

    public int keyCount() {
        return byKey.size();
    }

    /** Watchers are told under the map's lock, so that none hears of a key after {@link #remove} has returned. */
    void breakOn(Key key) {
        if (!byKey.isEmpty()) {
            byKey.computeIfPresent(key, (unused, watchers) -> {
                watchers.forEach(Watcher::keyChanged);
                return watchers;
            });
        }
    }

    void breakWhere(Predicate<Key> changed) {
        byKey.keySet().stream().filter(changed).forEach(this::breakOn);
    }

    /** Is told, on any thread, that one of its keys has changed. */
    public interface Watcher {
        void keyChanged();
    }
}
