package io.mortise.engines.chronicle;

import io.mortise.engines.paged.RecordStore;
import io.mortise.engines.paged.RecordStoreConformance;
import java.io.IOException;
import java.nio.file.Path;

class ChronicleRecordsTest extends RecordStoreConformance {

    @Override
    protected RecordStore open(Path folder) throws IOException {
        return ChronicleRecords.open(folder);
    }
}
