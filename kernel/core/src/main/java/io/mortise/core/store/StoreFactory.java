package io.mortise.core.store;

import io.mortise.api.engine.Residency;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.engine.StoreContext;
import io.mortise.core.lock.PartitionLocks;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/** Opens stores, each in a folder of its own, and knows whether any open store is on disk. Safe on any thread. */
public final class StoreFactory {

    private final EngineRegistry engines;
    private final KeyHasher hasher;
    private final Path folder;
    private final RandomGenerator folderNames = new SecureRandom();
    private final AtomicInteger storesOnDisk = new AtomicInteger();

    public StoreFactory(EngineRegistry engines, KeyHasher hasher, Path folder) {
        this.engines = engines;
        this.hasher = hasher;
        this.folder = folder;
    }

    /** The folder that holds the stores' folders. */
    public Path folder() {
        return folder;
    }

    /** Opens an empty store. */
    public LockedStore open(StorageEngine engine) {
        return open(engine, newFolder(engine));
    }

    /** The path for a store's folder, with a name that no other store has had. */
    public Path newFolder(StorageEngine engine) {
        return folder.resolve(engine.name() + "-" + HexFormat.of().toHexDigits(folderNames.nextLong()));
    }

    /** Opens the store whose files are in that folder. */
    public LockedStore open(StorageEngine engine, Path storeFolder) {
        Store store = engines.open(engine, new StoreContext(PartitionLocks.COUNT, hasher, storeFolder));
        int onDisk = engine.residency() == Residency.DISK ? 1 : 0;
        storesOnDisk.addAndGet(onDisk);
        return new LockedStore(engine, store, storeFolder, () -> {
            storesOnDisk.addAndGet(-onDisk);
            engines.closed(engine);
        });
    }

    public boolean hasStoreOnDisk() {
        return storesOnDisk.get() > 0;
    }
}
