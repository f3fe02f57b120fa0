package io.mortise.engines.paged;

import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.testkit.engine.EngineConformance;

class PagedEngineTest extends EngineConformance {

    private final MemoryEngine engine = newEngine();

    MemoryEngine newEngine() {
        return new MemoryEngine();
    }

    @Override
    protected StorageEngine engine() {
        return engine;
    }

    @Override
    protected void checkInvariants(Store store) {
        engine.audit(store);
    }
}
