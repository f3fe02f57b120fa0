package io.mortise.engines.heap;

import io.mortise.api.engine.StorageEngine;

/** Collections stay packed with elements of any length, and far beyond the size of a record. */
class HugeThresholdsTest extends HeapEngineTest {

    @Override
    protected StorageEngine engine() {
        HeapEngine engine = new HeapEngine();
        engine.settings().forEach(setting -> setting.assign(limit(setting.name())));
        return engine;
    }

    /** The counts stay below what the kit takes to be large. */
    private static String limit(String setting) {
        if (setting.endsWith("-value")) {
            return String.valueOf(Long.MAX_VALUE);
        }
        return setting.startsWith("list") ? String.valueOf(Integer.MIN_VALUE) : "1000";
    }
}
