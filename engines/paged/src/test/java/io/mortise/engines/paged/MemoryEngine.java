package io.mortise.engines.paged;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.mortise.api.engine.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An engine whose record stores are in memory. A file in each folder stands for their files. */
final class MemoryEngine extends PagedEngine {

    /** Pages of a few elements, so that a modest value is a deep tree. */
    static final PageSizes TINY = new PageSizes(512);

    private final Map<Path, MemoryRecordStore> stores = new ConcurrentHashMap<>();

    /** The most that waits on the heap in a store with tiny pages. */
    static final int BACKLOG_LIMIT = 2 << 20;

    MemoryEngine() {}

    MemoryEngine(PageSizes sizes, long cacheBytes) {
        super(sizes, cacheBytes, BACKLOG_LIMIT);
    }

    @Override
    public String name() {
        return "memory";
    }

    @Override
    protected RecordStore openRecords(Path folder) throws IOException {
        Files.writeString(folder.resolve("records"), "");
        return records(folder);
    }

    MemoryRecordStore records(Path folder) {
        return stores.computeIfAbsent(folder, absent -> new MemoryRecordStore());
    }

    /** Checks the store's structures, and that its records are exactly those that they refer to. */
    void audit(Store store) {
        PagedStore paged = (PagedStore) store;
        Set<Long> reached = new StoreInvariants(paged).run();
        assertEquals(records(paged.pages.records.folder).ids(), reached);
    }
}
