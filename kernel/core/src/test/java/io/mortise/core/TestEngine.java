package io.mortise.core;

import io.mortise.api.engine.Partition;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.engine.StoreContext;
import io.mortise.engines.heap.HeapEngine;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** The heap engine under another name, which claims to use the disk and lets a test step in. */
final class TestEngine implements StorageEngine {

    final AtomicInteger openStores = new AtomicInteger();
    volatile boolean full;

    /** Runs whenever a partition is asked for. */
    volatile Runnable onUse = () -> {};

    /** Is given each partition that is asked for its chores. */
    volatile IntConsumer onChores = partition -> {};

    private final HeapEngine heap = new HeapEngine();
    private final Map<Path, Store> kept = new HashMap<>();

    @Override
    public String name() {
        return "slow";
    }

    @Override
    public boolean waitsForDisk() {
        return true;
    }

    @Override
    public boolean isPersistent() {
        return true;
    }

    @Override
    public Store open(StoreContext context) {
        Store store = kept.containsKey(context.folder()) ? kept.remove(context.folder()) : heap.open(context);
        openStores.incrementAndGet();
        return new Store() {
            @Override
            public Partition partition(int index) {
                onUse.run();
                return store.partition(index);
            }

            @Override
            public boolean hasChores(int partition, long now) {
                onChores.accept(partition);
                return store.hasChores(partition, now);
            }

            @Override
            public long bytesUsed() {
                return store.bytesUsed();
            }

            @Override
            public boolean hasRoom(long bytes) {
                return !full;
            }

            @Override
            public void keep() {
                openStores.decrementAndGet();
                kept.put(context.folder(), store);
            }

            @Override
            public void close() {
                openStores.decrementAndGet();
                store.close();
            }
        };
    }
}
