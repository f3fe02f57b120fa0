package io.mortise.engines.heap;

import io.mortise.api.engine.StorageEngine;

/** Collections convert just above what the kit takes to be small, and lists back again. */
class TinyThresholdsTest extends HeapEngineTest {

    @Override
    protected StorageEngine engine() {
        HeapEngine engine = new HeapEngine();
        engine.settings().stream()
                .filter(setting -> !setting.name().endsWith("-value"))
                .forEach(setting -> setting.assign(setting.name().startsWith("list") ? "4" : "20"));
        return engine;
    }
}
