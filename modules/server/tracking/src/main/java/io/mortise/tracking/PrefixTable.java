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

/**
 * The prefixes that clients track in {@code BCAST} mode. Changes are batched, so a command causes one message for each
 * prefix.
 */
final class PrefixTable {

    private final Map<Bytes, Set<Tracker>> trackersByPrefix = new TreeMap<>();

    /** The changed keys under each prefix, with their last writers. */
    private final Map<Bytes, Map<Bytes, Change>> pending = new TreeMap<>();

    private volatile int prefixCount;
    private volatile boolean hasPending;

    synchronized void add(Tracker tracker) {
        for (Bytes prefix : tracker.prefixes()) {
            trackersByPrefix
                    .computeIfAbsent(prefix, absent -> new LinkedHashSet<>())
                    .add(tracker);
        }
        prefixCount = trackersByPrefix.size();
    }

    synchronized void remove(Tracker tracker) {
        for (Bytes prefix : tracker.prefixes()) {
            trackersByPrefix.computeIfPresent(prefix, (same, trackers) -> {
                trackers.remove(tracker);
                return trackers.isEmpty() ? null : trackers;
            });
        }
        prefixCount = trackersByPrefix.size();
    }

    int prefixCount() {
        return prefixCount;
    }

    void recordChange(Bytes key, @Nullable SystemSession writer) {
        if (prefixCount == 0) {
            return;
        }
        synchronized (this) {
            for (Bytes prefix : trackersByPrefix.keySet()) {
                if (key.startsWith(prefix)) {
                    Change change = new Change(key.copy(), writer);
                    pending.computeIfAbsent(prefix, absent -> new TreeMap<>()).put(change.key(), change);
                    hasPending = true;
                }
            }
        }
    }

    /** Sends the pending invalidations. Safe on any thread. */
    void send(Sessions sessions) {
        if (!hasPending) {
            return;
        }
        synchronized (this) {
            pending.forEach((prefix, changes) -> trackersByPrefix
                    .getOrDefault(prefix, Set.of())
                    .forEach(tracker -> sendTo(sessions, tracker, changes.values())));
            pending.clear();
            hasPending = false;
        }
    }

    private static void sendTo(Sessions sessions, Tracker tracker, Collection<Change> changes) {
        List<Bytes> keys = changes.stream()
                .filter(change -> tracker.wantsChangeBy(change.writer()))
                .map(Change::key)
                .toList();
        if (!keys.isEmpty()) {
            tracker.invalidate(sessions, keys);
        }
    }

    private record Change(Bytes key, @Nullable SystemSession writer) {}
}
