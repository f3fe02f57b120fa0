package io.mortise.engines.rocksdb;

import io.mortise.api.engine.StorageEngine;
import io.mortise.testkit.engine.EngineConformance;

class RocksDbEngineTest extends EngineConformance {

    /** So little memory that every test's records pass through the buffers, the files and the cache. */
    @Override
    protected StorageEngine engine() {
        return new RocksDbEngine(1 << 20);
    }
}
