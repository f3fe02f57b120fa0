package io.mortise.engines.rocksdb;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.engines.paged.PagedEngine;
import io.mortise.engines.paged.RecordStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Keeps the data in RocksDB, on disk. Nothing of RocksDB is loaded until a database is put on this engine. */
@Component(service = {StorageEngine.class, Extension.class})
public final class RocksDbEngine extends PagedEngine {

    /** The write buffers take at most the maximum heap size divided by this, and so does the cache of records. */
    private static final int HEAP_SHARE = 8;

    private final Setting<Long> memory;

    private @Nullable RocksDbOptions options;
    private @Nullable HeapBudget budget;

    public RocksDbEngine() {
        this(256 << 20);
    }

    RocksDbEngine(long defaultMemory) {
        memory = Setting.of("rocksdb-memory", Format.memory(1 << 20, Long.MAX_VALUE), Long.toString(defaultMemory))
                .summary(
                        "The memory for the caches and write buffers of the rocksdb engine, shared by all its databases.")
                .fixed();
    }

    @Override
    public String name() {
        return "rocksdb";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(memory);
    }

    @Override
    public boolean waitsForDisk() {
        return true;
    }

    @Override
    public boolean hasCheckpoints() {
        return true;
    }

    @Override
    protected boolean hasOrderedRecords() {
        return true;
    }

    @Override
    protected synchronized void prepare() {
        if (options == null) {
            NativeLibrary.load();
            long onHeap = Math.min(memory.get() / 4, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
            budget = new HeapBudget(onHeap, onHeap);
            options = new RocksDbOptions(memory.get() - 2 * onHeap);
        }
    }

    @Override
    protected synchronized RecordStore openRecords(Path folder) throws IOException {
        prepare();
        return RocksDbRecords.open(folder, requireNonNull(options), requireNonNull(budget));
    }
}
