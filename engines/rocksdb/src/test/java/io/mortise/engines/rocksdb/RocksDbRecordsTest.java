package io.mortise.engines.rocksdb;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.mortise.engines.paged.RecordStore;
import io.mortise.engines.paged.RecordStoreConformance;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

    @Test
    void preloadedRecordsAreCached(@TempDir Path kept) throws IOException {
        long[] ids = LongStream.rangeClosed(1, 200).toArray();
        try (RecordStore store = open(kept)) {
            Arrays.stream(ids).forEach(id -> store.put(id, record(id)));
            store.keep();
        }
        try (RecordStore store = new RocksDbEngine(4 << 20).openRecords(kept)) {
            assertFalse(store.isCached(ids[ids.length - 1]));
            store.preloadAll(ids);
            for (long id : ids) {
                assertTrue(store.isCached(id));
                assertArrayEquals(record(id), store.get(id));
            }
        }
    }

    @Test
    void eachChangedRecordCountsOnceUntilTheNextCheckpoint(@TempDir Path records, @TempDir Path parent)
            throws IOException {
        try (RecordStore store = open(records)) {
            LongStream.of(1, 2, 1, 3, 2).forEach(id -> store.put(id, record(id)));
            assertEquals(3, store.changesSinceCheckpoint());

            store.checkpoint(parent.resolve("checkpoint")).join();
            store.remove(1);
            store.remove(4);
            assertEquals(1, store.changesSinceCheckpoint());
        }
    }

    private static byte[] record(long id) {
        return Arrays.copyOf(new byte[] {(byte) id}, 1000);
    }
}
