package io.mortise.tracking;

import io.mortise.api.bytes.Bytes;
import io.mortise.spi.session.Sessions;
import io.mortise.spi.session.SystemSession;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The prefixes that clients follow. Changes are gathered, so that a command makes one message for each prefix. */
final class Broadcasts {

    private final Map<Bytes, Set<Tracker>> followers = new TreeMap<>();

    /** The changed keys under each prefix, with their last writers. */
    private final Map<Bytes, Map<Bytes, Change>> pending = new TreeMap<>();

    private volatile int prefixCount;
    private volatile boolean hasPending;

    synchronized void add(Tracker tracker) {
        for (Bytes prefix : tracker.prefixes()) {
            followers.computeIfAbsent(prefix, absent -> new LinkedHashSet<>()).add(tracker);
        }
        prefixCount = followers.size();
    }

    synchronized void remove(Tracker tracker) {
        for (Bytes prefix : tracker.prefixes()) {
            followers.computeIfPresent(prefix, (same, trackers) -> {
                trackers.remove(tracker);
                return trackers.isEmpty() ? null : trackers;
            });
        }
        prefixCount = followers.size();
    }

    int prefixCount() {
        return prefixCount;
    }

    void note(Bytes key, @Nullable SystemSession writer) {
        if (prefixCount == 0) {
            return;
        }
        synchronized (this) {
            for (Bytes prefix : followers.keySet()) {
                if (key.startsWith(prefix)) {
                    Change change = new Change(key.copy(), writer);
                    pending.computeIfAbsent(prefix, absent -> new TreeMap<>()).put(change.key(), change);
                    hasPending = true;
                }
            }
        }
    }

    /** Sends what has been noted, on whichever thread. */
    void send(Sessions sessions) {
        if (!hasPending) {
            return;
        }
        synchronized (this) {
            pending.forEach((prefix, changes) -> followers
                    .getOrDefault(prefix, Set.of())
                    .forEach(tracker -> tell(sessions, tracker, changes.values())));
            pending.clear();
            hasPending = false;
        }
    }

    private static void tell(Sessions sessions, Tracker tracker, Collection<Change> changes) {
        List<Bytes> keys = changes.stream()
                .filter(change -> tracker.mindsChangeBy(change.writer()))
                .map(Change::key)
                .toList();
        if (!keys.isEmpty()) {
            tracker.invalidate(sessions, keys);
        }
    }

    private record Change(Bytes key, @Nullable SystemSession writer) {}
}
