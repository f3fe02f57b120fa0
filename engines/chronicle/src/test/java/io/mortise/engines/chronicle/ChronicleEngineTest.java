package io.mortise.engines.chronicle;

import io.mortise.api.engine.StorageEngine;
import io.mortise.testkit.engine.EngineConformance;

class ChronicleEngineTest extends EngineConformance {

    @Override
    protected StorageEngine engine() {
        return new ChronicleEngine();
    }
}
