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
 * Which clients may have cached which keys, whatever the database. It holds their ids, so a client that goes need not
 * be looked for: its entries go when their keys change or are pushed out. Safe on any thread.
 */
final class Readers {

    private final Map<Key, Set<Long>> byKey = new ConcurrentHashMap<>();

    /** Goes round the table, so that the search for a key to push out does not cross the same emptied part again. */
    private Iterator<Key> hand = Collections.emptyIterator();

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
        if (!hand.hasNext()) {
            hand = byKey.keySet().iterator();
        }
        return hand.hasNext() ? hand.next() : null;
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
