package io.mortise.core.keyspace;

import io.mortise.api.engine.Entry;
import io.mortise.api.keyspace.Key;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.memory.UsageTracker;
import io.mortise.core.store.KeyHasher;
import io.mortise.core.store.LockedStore;
import io.mortise.core.store.PrefetchWindow;
import org.jspecify.annotations.Nullable;

/** Finds keys for one thread, under the locks that the thread holds, and applies expiry to what it finds. */
public final class KeyLookup {

    private final ThreadLocks locks;
    private final KeyHasher hasher;
    private final KeyRemover remover;
    private final ExpirySuspension expirySuspension;
    private final UsageTracker usage;
    private final PrefetchWindow window = new PrefetchWindow();

    public KeyLookup(
            ThreadLocks locks,
            KeyHasher hasher,
            KeyRemover remover,
            ExpirySuspension expirySuspension,
            UsageTracker usage) {
        this.locks = locks;
        this.hasher = hasher;
        this.remover = remover;
        this.expirySuspension = expirySuspension;
        this.usage = usage;
    }

    public PrefetchWindow window() {
        return window;
    }

    public boolean isLocked(LockedStore store, Key key) {
        return locks.holds(store.locks(), key.partition(PartitionLocks.COUNT));
    }

    /** The entry of a locked key, whether or not it has expired. */
    public @Nullable Entry findStored(LockedStore store, Key key) {
        Entry entry = window.find(store.store(), key);
        return entry != null ? entry : store.partitionOf(key).find(key);
    }

    /** Deletes the entry, or those of its fields that have expired, and returns what is left. */
    @Nullable
    Entry removeExpired(Database database, Key key, Entry entry) {
        return remover.removeExpired(database, key, entry, Integer.MAX_VALUE);
    }

    boolean isExpirySuspended() {
        return expirySuspension.isActive();
    }

    ThreadLocks locks() {
        return locks;
    }

    KeyHasher hasher() {
        return hasher;
    }

    UsageTracker usage() {
        return usage;
    }
}
