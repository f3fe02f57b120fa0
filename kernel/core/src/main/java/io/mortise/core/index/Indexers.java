package io.mortise.core.index;

import io.mortise.api.engine.Entry;
import io.mortise.api.keyspace.Indexer;
import io.mortise.api.keyspace.Indexing;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import io.mortise.core.bundle.Owner;
import io.mortise.core.lock.Gate;
import io.mortise.core.memory.MemoryBudget;
import io.mortise.core.store.KeyHasher;
import io.mortise.core.store.LockedStore;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The indexers of one database. A change to a key is reported under the key's lock, and one to the store under the gate. */
public final class Indexers {

    private volatile IndexerRegistration[] registrations = {};

    /**
     * Starts the walk for a new indexer.
     *
     * @param store gives the database's current store
     */
    public synchronized Indexing register(
            Indexer indexer,
            Supplier<LockedStore> store,
            KeyHasher hasher,
            Gate gate,
            MemoryBudget budget,
            Owner owner) {
        IndexerRegistration added = new IndexerRegistration(indexer, store, hasher, gate, budget, this::dropEnded);
        registrations =
                Stream.concat(Arrays.stream(registrations), Stream.of(added)).toArray(IndexerRegistration[]::new);
        added.start(owner);
        return added;
    }

    public boolean isEmpty() {
        return registrations.length == 0;
    }

    public void add(Key key, Entry entry) {
        for (IndexerRegistration registration : registrations) {
            registration.tell(key, indexer -> indexer.add(key, entry.type(), entry.value(), entry.expiresAt()));
        }
    }

    public void remove(Key key, ValueType type, Value value) {
        for (IndexerRegistration registration : registrations) {
            registration.tell(key, indexer -> indexer.remove(key, type, value));
        }
    }

    public void deleted(Key key) {
        for (IndexerRegistration registration : registrations) {
            registration.tell(key, indexer -> indexer.deleted(key));
        }
    }

    /** About how much of the Java heap the indexes take. */
    public long bytesUsed() {
        return Arrays.stream(registrations)
                .mapToLong(IndexerRegistration::bytesUsed)
                .sum();
    }

    public void expiryChanged(Key key, long expiresAt) {
        for (IndexerRegistration registration : registrations) {
            registration.tell(key, indexer -> indexer.expiryChanged(key, expiresAt));
        }
    }

    /** The database has other keys now. */
    public void keysReplaced() {
        Arrays.stream(registrations).forEach(IndexerRegistration::restart);
    }

    /** The same keys are on another engine now. That may order them differently, so an unfinished walk starts again. */
    public void storeMoved() {
        Arrays.stream(registrations)
                .filter(registration -> !registration.built().isDone())
                .forEach(IndexerRegistration::restart);
    }

    /** Ends all indexing, and waits until no walk reads the store. The caller holds no lock. */
    public void close() {
        for (IndexerRegistration registration : registrations) {
            registration.close();
            registration.awaitWalkEnd();
        }
    }

    private synchronized void dropEnded() {
        registrations = Arrays.stream(registrations)
                .filter(registration -> !registration.hasEnded())
                .toArray(IndexerRegistration[]::new);
    }
}
