package io.mortise.core.keyspace;

import io.mortise.api.keyspace.Key;
import io.mortise.core.index.Indexers;
import io.mortise.core.store.LockedStore;
import java.util.function.Predicate;

/** A numbered database. Watches, blocked clients and indexers belong to the number. The store is replaced only under the gate. */
public final class Database {

    private final int index;
    private final Watches watches = new Watches();
    private final WaitQueues waitQueues = new WaitQueues();
    private final HeldKeys heldKeys = new HeldKeys();
    private final Indexers indexers = new Indexers();
    private volatile LockedStore store;

    Database(int index, LockedStore store) {
        this.index = index;
        this.store = store;
    }

    public int index() {
        return index;
    }

    public LockedStore store() {
        return store;
    }

    public Watches watches() {
        return watches;
    }

    public WaitQueues waitQueues() {
        return waitQueues;
    }

    public HeldKeys heldKeys() {
        return heldKeys;
    }

    public Indexers indexers() {
        return indexers;
    }

    /** Takes another store with the same keys, so no watch is broken. */
    void moveTo(LockedStore replacement) {
        takeStore(replacement);
        indexers.storeMoved();
    }

    /** Takes a store with other keys. */
    void replaceWith(LockedStore replacement) {
        watches.breakWhere(key -> store.contains(key) || replacement.contains(key));
        takeStore(replacement);
        indexers.keysReplaced();
    }

    void swapWith(Database other) {
        LockedStore mine = store;
        LockedStore theirs = other.store;
        store = theirs;
        other.store = mine;
        Predicate<Key> inEither = key -> mine.contains(key) || theirs.contains(key);
        watches.breakWhere(inEither);
        other.watches.breakWhere(inEither);
        indexers.keysReplaced();
        other.indexers.keysReplaced();
    }

    private void takeStore(LockedStore replacement) {
        LockedStore old = store;
        store = replacement;
        old.discard();
    }
}
