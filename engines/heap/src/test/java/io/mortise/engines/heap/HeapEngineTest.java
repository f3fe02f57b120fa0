package io.mortise.engines.heap;

import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.testkit.engine.EngineConformance;

class HeapEngineTest extends EngineConformance {

    @Override
    protected StorageEngine engine() {
        return new HeapEngine();
    }

    @Override
    protected void checkInvariants(Store store) {
        Invariants.check(store);
    }
}
