package io.mortise.core.store;

import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.engine.StoreContext;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The installed engines, and how many stores each has open. Safe from anywhere. */
public final class EngineRegistry {

    private final Map<StorageEngine, Integer> openStores = new LinkedHashMap<>();

    public synchronized void add(StorageEngine engine) {
        openStores.put(engine, 0);
    }

    public synchronized void remove(StorageEngine engine) {
        openStores.remove(engine);
    }

    /** Removes the engines unless one of them has a store open, and tells whether it did. */
    public synchronized boolean retire(List<StorageEngine> engines) {
        if (engines.stream().anyMatch(engine -> openStores.getOrDefault(engine, 0) > 0)) {
            return false;
        }
        engines.forEach(this::remove);
        return true;
    }

    /** The engines, oldest first. */
    public synchronized List<StorageEngine> installed() {
        return List.copyOf(openStores.keySet());
    }

    /** The engine that databases begin on: one on the heap, if there is one. */
    public StorageEngine initial() {
        return Collections.min(installed(), Comparator.comparing(StorageEngine::residency));
    }

    Store open(StorageEngine engine, StoreContext context) {
        if (!count(engine, 1)) {
            throw new IllegalStateException("The engine " + engine.name() + " has been removed");
        }
        try {
            return engine.open(context);
        } catch (RuntimeException | Error e) {
            closed(engine);
            throw e;
        }
    }

    void closed(StorageEngine engine) {
        count(engine, -1);
    }

    private synchronized boolean count(StorageEngine engine, int change) {
        return openStores.computeIfPresent(engine, (same, stores) -> stores + change) != null;
    }
}
