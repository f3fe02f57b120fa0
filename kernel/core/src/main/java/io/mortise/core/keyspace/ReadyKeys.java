package io.mortise.core.keyspace;

import io.mortise.api.command.Wait;
import io.mortise.api.engine.Entry;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ValueType;
import io.mortise.core.keyspace.WaitQueues.WaitQueue;
import io.mortise.core.keyspace.WaitQueues.Waiter;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.store.LockedStore;
import java.util.LinkedHashSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The keys that one thread has changed, and on which clients are blocked. Serving one client can make more keys ready. */
public final class ReadyKeys {

    private final ThreadLocks locks;
    private final LinkedHashSet<ReadyKey> ready = new LinkedHashSet<>();
    private boolean serving;

    public ReadyKeys(ThreadLocks locks) {
        this.locks = locks;
    }

    public boolean isEmpty() {
        return ready.isEmpty();
    }

    /**
     * Serves the waiters, oldest first. Their own commands end inside this call, and leave the keys that they make ready
     * to it.
     *
     * @param server runs a waiter's command again, and tells whether the waiter has stopped waiting
     */
    public void serve(Predicate<Waiter> server) {
        if (serving) {
            return;
        }
        serving = true;
        try {
            while (!ready.isEmpty()) {
                ReadyKey next = ready.iterator().next();
                ready.remove(next);
                WaitQueue queue = next.database().waitQueues().of(next.key());
                if (queue != null) {
                    serve(next, queue, server);
                }
            }
        } finally {
            serving = false;
        }
    }

    void add(Database database, Key key) {
        if (!database.waitQueues().isEmpty() && database.waitQueues().of(key) != null) {
            ready.add(new ReadyKey(database, key));
        }
    }

    /** Takes every key that has a waiter for ready. The caller holds the gate. */
    public void addAll(Database database) {
        database.waitQueues().keys().forEach(key -> add(database, key));
    }

    /** A push usually feeds the oldest few, so the queue is copied only when its head stays and others might go. */
    private void serve(ReadyKey key, WaitQueue queue, Predicate<Waiter> server) {
        Waiter oldest = queue.oldest();
        while (oldest != null && offer(key, oldest, server)) {
            oldest = queue.oldest();
        }
        if (oldest != null && (typeOf(key) != null || queue.hasWaiterForDelete())) {
            for (Waiter waiter : queue.all()) {
                if (!waiter.equals(oldest)) {
                    offer(key, waiter, server);
                }
            }
        }
    }

    private boolean offer(ReadyKey key, Waiter waiter, Predicate<Waiter> server) {
        Wait wait = waiter.waitsFor();
        return (wait.alsoOnLoss() || typeOf(key) == wait.type()) && server.test(waiter);
    }

    /** A key that is no longer locked has been found expired by a scan. */
    private @Nullable ValueType typeOf(ReadyKey ready) {
        LockedStore store = ready.database().store();
        if (!locks.holds(store.locks(), ready.key().partition(PartitionLocks.COUNT))) {
            return null;
        }
        Entry entry = store.partitionOf(ready.key()).find(ready.key());
        return entry == null ? null : entry.type();
    }

    private record ReadyKey(Database database, Key key) {}
}
