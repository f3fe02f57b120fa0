package io.mortise.tracking;

import io.mortise.api.keyspace.Key;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Records which clients may have cached which keys, in any database. It holds client IDs, so a disconnect needs no
 * search: the entries are dropped when their keys change or are evicted from the table. Safe on any thread.
 */
final class TrackingTable {

    private final Map<Key, Set<Long>> byKey = new ConcurrentHashMap<>();

    /** Moves round the table, so that each search for a key to evict starts where the last one ended. */
    private Iterator<Key> evictionCursor = Collections.emptyIterator();

    void add(Key key, long client) {
        byKey.compute(key.copy(), (kept, clients) -> {
            Set<Long> all = clients != null ? clients : new HashSet<>(2);
            all.add(client);
            return all;
        });
    }

    /** Forgets the key, and returns its readers. */
    Set<Long> take(Key key) {
        Set<Long> clients = byKey.remove(key);
        return clients != null ? clients : Set.of();
    }

    /** Some key, or null if there is none. */
    synchronized @Nullable Key next() {
        if (!evictionCursor.hasNext()) {
            evictionCursor = byKey.keySet().iterator();
        }
        return evictionCursor.hasNext() ? evictionCursor.next() : null;
    }

    void clear() {
        byKey.clear();
    }

    int keyCount() {
        return byKey.size();
    }

    /** The number of pairs of key and reader. It only reads each set's size, so it may miss concurrent changes. */
    long itemCount() {
        return byKey.values().stream().mapToLong(Set::size).sum();
    }
}
