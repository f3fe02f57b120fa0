package io.mortise.core.keyspace;

import io.mortise.api.engine.StorageEngine;
import io.mortise.core.index.Indexers;
import io.mortise.core.memory.JavaHeap;
import io.mortise.core.store.LockedStore;
import io.mortise.core.store.StoreFactory;
import io.mortise.core.store.StoreListeners;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;

/** The numbered databases, and the changes to a database as a whole. Those need the gate. */
public final class Databases implements AutoCloseable {

    private final StoreFactory stores;
    private final StoreListeners listeners;
    private final JavaHeap heap;
    private final Database[] databases;

    /** Opens an empty database on each of the engines. */
    public Databases(List<StorageEngine> engines, StoreFactory stores, StoreListeners listeners, JavaHeap heap) {
        this.stores = stores;
        this.listeners = listeners;
        this.heap = heap;
        this.databases = new Database[engines.size()];
        try {
            Arrays.setAll(databases, index -> new Database(index, stores.open(engines.get(index))));
        } catch (RuntimeException e) {
            Arrays.stream(databases)
                    .filter(Objects::nonNull)
                    .forEach(opened -> opened.store().close());
            throw e;
        }
    }

    public int count() {
        return databases.length;
    }

    public Database get(int index) {
        return databases[index];
    }

    public List<Database> all() {
        return List.of(databases);
    }

    /** Each database's current store. */
    public List<LockedStore> stores() {
        return Arrays.stream(databases).map(Database::store).toList();
    }

    /** About how much of the Java heap the plug-ins' indexes take. */
    long indexBytes() {
        return Arrays.stream(databases)
                .map(Database::indexers)
                .filter(indexers -> !indexers.isEmpty())
                .mapToLong(Indexers::bytesUsed)
                .sum();
    }

    /** Whether any store is on disk, including one that a migration is filling. */
    public boolean hasStoreOnDisk() {
        return stores.hasStoreOnDisk();
    }

    /** Gives each database the store of that number from the staged databases, through the action. */
    public void adopt(Databases staged, BiConsumer<Integer, LockedStore> replace) {
        for (Database database : staged.all()) {
            replace.accept(database.index(), database.store());
        }
        listeners.swapped();
    }

    /** Discards all stores that have not been kept. */
    @Override
    public void close() {
        stores().forEach(LockedStore::close);
    }

    /** Empty databases on the same engines. */
    Databases emptyCopy() {
        return new Databases(stores().stream().map(LockedStore::engine).toList(), stores, new StoreListeners(), heap);
    }

    void clear(Database database) {
        if (database.store().wasEverFilled()) {
            replace(database, stores.open(database.store().engine()));
        }
    }

    void replace(Database database, LockedStore replacement) {
        database.replaceWith(replacement);
        heap.noteRelease();
    }

    void swap(Database one, Database other) {
        one.swapWith(other);
        listeners.swapped();
    }
}
