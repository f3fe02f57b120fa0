package io.mortise.engines.mapdb;

import io.mortise.engines.paged.RecordStore;
import io.mortise.engines.paged.RecordStoreConformance;
import java.io.IOException;
import java.nio.file.Path;

class MapDbRecordsTest extends RecordStoreConformance {

    @Override
    protected RecordStore open(Path folder) throws IOException {
        return MapDbRecords.open(folder);
    }
}
