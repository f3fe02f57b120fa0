package io.mortise.core.keyspace;

import io.mortise.api.engine.StorageEngine;
import io.mortise.core.bundle.Owner;
import io.mortise.core.bundle.Owners;
import io.mortise.core.lock.Gate;
import io.mortise.core.memory.JavaHeap;
import io.mortise.core.store.EngineRegistry;
import io.mortise.core.store.KeyHasher;
import io.mortise.core.store.LockedStore;
import io.mortise.core.store.StoreFactory;
import io.mortise.core.store.StoreListeners;
import io.mortise.spi.io.Folders;
import io.mortise.spi.storage.Storage;
import io.mortise.spi.storage.StoreMigration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Lets a bundle decide which store holds which database. */
public final class KernelStorage implements Storage {

    private final Databases databases;
    private final EngineRegistry engines;
    private final StoreFactory stores;
    private final StoreListeners listeners;
    private final KeyHasher hasher;
    private final Gate gate;
    private final JavaHeap heap;
    private final Owners owners;

    public KernelStorage(
            Databases databases,
            EngineRegistry engines,
            StoreFactory stores,
            StoreListeners listeners,
            KeyHasher hasher,
            Gate gate,
            JavaHeap heap,
            Owners owners) {
        this.databases = databases;
        this.engines = engines;
        this.stores = stores;
        this.listeners = listeners;
        this.hasher = hasher;
        this.gate = gate;
        this.heap = heap;
        this.owners = owners;
    }

    @Override
    public List<StorageEngine> engines() {
        return engines.installed();
    }

    @Override
    public Path folder() {
        return stores.folder();
    }

    @Override
    public StorageEngine engine(int database) {
        return storeOf(database).engine();
    }

    @Override
    public long size(int database) {
        return storeOf(database).counts().keys();
    }

    @Override
    public long bytesUsed(int database) {
        return storeOf(database).bytesUsed();
    }

    @Override
    public boolean hasRoom(int database, long bytes) {
        return storeOf(database).store().hasRoom(bytes);
    }

    @Override
    public boolean isOverdrawn(int database) {
        return storeOf(database).store().isOverdrawn();
    }

    @Override
    public void expectGrowth(int database, double factor) {
        storeOf(database).engineStore().expectGrowth(factor);
    }

    @Override
    public void flush(int database) throws IOException {
        storeOf(database).engineStore().flush();
    }

    @Override
    public long seed() {
        return hasher.seed();
    }

    @Override
    public void restoreSeed(long seed) {
        hasher.reseed(seed);
    }

    @Override
    public void open(int database, StorageEngine engine, @Nullable Path kept) {
        LockedStore opened = kept == null ? stores.open(engine) : stores.open(engine, kept);
        if (kept != null) {
            opened.adoptExistingKeys();
        }
        databases.get(database).replaceWith(opened);
    }

    @Override
    public Path keep(int database) throws IOException {
        return storeOf(database).keep();
    }

    @Override
    public boolean canCheckpoint(int database) {
        LockedStore store = storeOf(database);
        // A checkpoint would keep a snapshot's marks, and whoever restores it would trust them.
        return store.engine().hasCheckpoints() && store.counts().keys() > 0 && store.markedPartitions() == 0;
    }

    @Override
    public CompletableFuture<Void> checkpoint(int database, Path folder) throws IOException {
        return storeOf(database).engineStore().checkpoint(folder);
    }

    @Override
    public long changesSinceCheckpoint(int database) {
        return storeOf(database).engineStore().changesSinceCheckpoint();
    }

    @Override
    public boolean isCheckpointStale(int database) {
        return storeOf(database).engineStore().isCheckpointStale();
    }

    @Override
    public void restore(int database, StorageEngine engine, Path checkpoint) throws IOException {
        Path folder = Files.createDirectories(stores.newFolder(engine));
        try {
            for (Path file : Folders.list(checkpoint)) {
                Folders.linkOrCopy(file, folder.resolve(checkpoint.relativize(file)));
            }
            open(database, engine, folder);
        } catch (IOException | RuntimeException e) {
            Folders.delete(folder);
            throw e;
        }
    }

    @Override
    public StoreMigration migrate(int database, StorageEngine engine) {
        Owner owner = owners.caller();
        return new KernelStoreMigration(storeOf(database), stores.open(engine), databases, hasher, gate, heap, owner);
    }

    @Override
    public void listen(StoreListener listener) {
        owners.caller().own(listeners.add(listener));
    }

    private LockedStore storeOf(int database) {
        return databases.get(database).store();
    }
}
