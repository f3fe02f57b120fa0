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

    private final ConcurrentHashMap<Key, WaitQueue> byKey = new ConcurrentHashMap<>();

    public void add(Waiter waiter) {
        for (Key key : waiter.waitsFor().keys()) {
            byKey.compute(key, (unused, queue) -> (queue != null ? queue : new WaitQueue()).with(waiter));
        }
    }

    public void remove(Waiter waiter) {
        for (Key key : waiter.waitsFor().keys()) {
            byKey.computeIfPresent(key, (unused, queue) -> queue.without(waiter));
        }
    }

    public boolean isEmpty() {
        return byKey.isEmpty();
    }

    public int keyCount() {
        return byKey.size();
    }

    /** How many keys have a waiter that is woken by their deletion. */
    public long deleteWaitKeyCount() {
        return byKey.values().stream().filter(WaitQueue::hasWaiterForDelete).count();
    }

    /** Those who wait for the key, or null if nobody does. */
    public @Nullable WaitQueue of(Key key) {
        return byKey.get(key);
    }

    Set<Key> keys() {
        return byKey.keySet();
    }

    /** A blocked command. */
    public interface Waiter {

        Wait waitsFor();

        /** Whether its command's keys lie in more than one partition, so that serving it takes the gate. */
        boolean isMultiPartition();
    }

    /** The waiters of one key. */
    public static final class WaitQueue {

        private final Set<Waiter> waiters = new LinkedHashSet<>();
        private int multiPartition;
        private int waitingForDelete;

        public synchronized boolean hasMultiPartitionWaiter() {
            return multiPartition > 0;
        }

        synchronized boolean hasWaiterForDelete() {
            return waitingForDelete > 0;
        }

        synchronized @Nullable Waiter oldest() {
            return waiters.isEmpty() ? null : waiters.iterator().next();
        }

        synchronized List<Waiter> all() {
            return List.copyOf(waiters);
        }

        private synchronized WaitQueue with(Waiter waiter) {
            if (waiters.add(waiter)) {
                count(waiter, 1);
            }
            return this;
        }

        private synchronized @Nullable WaitQueue without(Waiter waiter) {
            if (waiters.remove(waiter)) {
                count(waiter, -1);
            }
            return waiters.isEmpty() ? null : this;
        }

        private void count(Waiter waiter, int change) {
            multiPartition += waiter.isMultiPartition() ? change : 0;
            waitingForDelete += waiter.waitsFor().alsoOnLoss() ? change : 0;
        }
    }
}
