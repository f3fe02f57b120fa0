package io.mortise.core.keyspace;

import io.mortise.api.command.Wait;
import io.mortise.api.keyspace.Key;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Who waits for which key of one database, oldest first. A waiter joins under the locks of its keys, so a writer that
 * holds a key sees everybody who found it empty; it may leave at any time.
 */
public final class WaitQueues {

    private final ConcurrentHashMap<Key, Line> byKey = new ConcurrentHashMap<>();

    public void add(Waiter waiter) {
        for (Key key : waiter.waitsFor().keys()) {
            byKey.compute(key, (unused, line) -> (line != null ? line : new Line()).with(waiter));
        }
    }

    public void remove(Waiter waiter) {
        for (Key key : waiter.waitsFor().keys()) {
            byKey.computeIfPresent(key, (unused, line) -> line.without(waiter));
        }
    }

    public boolean isEmpty() {
        return byKey.isEmpty();
    }

    public int keyCount() {
        return byKey.size();
    }

    /** How many keys have a waiter that is woken by their loss. */
    public long lossKeyCount() {
        return byKey.values().stream().filter(Line::mindsLoss).count();
    }

    /** Those who wait for the key, or null if nobody does. */
    public @Nullable Line of(Key key) {
        return byKey.get(key);
    }

    Set<Key> keys() {
        return byKey.keySet();
    }

    /** A blocked command. */
    public interface Waiter {

        Wait waitsFor();

        /** Whether its command's keys lie in more than one partition, so that serving it takes the gate. */
        boolean isSpread();

        /** Runs its command again on the step's thread, if it still waits, and tells whether it waits no more. */
        boolean serve(Step step);
    }

    /** The waiters of one key. */
    public static final class Line {

        private final Set<Waiter> waiters = new LinkedHashSet<>();
        private int spread;
        private int mindingLoss;

        public synchronized boolean hasSpreadWaiter() {
            return spread > 0;
        }

        synchronized boolean mindsLoss() {
            return mindingLoss > 0;
        }

        synchronized @Nullable Waiter oldest() {
            return waiters.isEmpty() ? null : waiters.iterator().next();
        }

        synchronized List<Waiter> all() {
            return List.copyOf(waiters);
        }

        private synchronized Line with(Waiter waiter) {
            if (waiters.add(waiter)) {
                tally(waiter, 1);
            }
            return this;
        }

        private synchronized @Nullable Line without(Waiter waiter) {
            if (waiters.remove(waiter)) {
                tally(waiter, -1);
            }
            return waiters.isEmpty() ? null : this;
        }

        private void tally(Waiter waiter, int change) {
            spread += waiter.isSpread() ? change : 0;
            mindingLoss += waiter.waitsFor().alsoOnLoss() ? change : 0;
        }
    }
}
