package io.mortise.engines.rocksdb;

import io.mortise.engines.paged.RecordStore;
import io.mortise.engines.paged.RecordStoreConformance;
import java.io.IOException;
import java.nio.file.Path;

class RocksDbRecordsTest extends RecordStoreConformance {

    private final RocksDbEngine engine = new RocksDbEngine(4 << 20);

    @Override
    protected RecordStore open(Path folder) throws IOException {
        return engine.openRecords(folder);
    }

    @Override
    protected boolean reusesSpaceInPlace() {
        return false;
    }
}
