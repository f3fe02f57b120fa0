package io.mortise.engines.mapdb;

import io.mortise.api.engine.StorageEngine;
import io.mortise.testkit.engine.EngineConformance;

class MapDbEngineTest extends EngineConformance {

    @Override
    protected StorageEngine engine() {
        return new MapDbEngine();
    }
}
