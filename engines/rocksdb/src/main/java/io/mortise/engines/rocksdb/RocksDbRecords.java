package io.mortise.engines.rocksdb;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mortise.api.engine.StoreReadException;
import io.mortise.engines.paged.OrderedRecordStore;
import io.mortise.engines.paged.files.FreeSpace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One store's records: those in its {@link RocksDbFiles}, overlaid by the changes in its {@link RecordStripes}. */
final class RocksDbRecords implements OrderedRecordStore, HeapBudget.User {

    private static final Logger LOG = LoggerFactory.getLogger(RocksDbRecords.class);
    private static final long UPKEEP_MILLIS = 500;
    private static final int PARALLEL_READS = 8;

    private final RocksDbFiles files;
    private final HeapBudget budget;
    private final RecordStripes stripes;
    private final StoredIds storedIds;
    private final ChangeWriter writer;
    private final SpaceReclaimer reclaimer;
    private final FreeSpace freeSpace;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(daemons("mortise-rocksdb"));

    /** Has threads only while records are being preloaded, and for a minute after. */
    private final ExecutorService readers = Executors.newCachedThreadPool(daemons("mortise-rocksdb-reader"));

    private final LongAdder changedRecords = new LongAdder();
    private volatile long compactionRoom;

    /** Keeps the compiler from dropping the loads of a prefetch. */
    @SuppressWarnings("UnusedVariable")
    private long sink;

    private RocksDbRecords(Path folder, RocksDbFiles files, HeapBudget budget) throws IOException {
        this.files = files;
        this.budget = budget;
        this.stripes = new RecordStripes(budget);
        this.storedIds = new StoredIds(files, budget, thread);
        this.writer = new ChangeWriter(folder, files, stripes, storedIds, budget, thread);
        this.reclaimer = new SpaceReclaimer(files);
        this.freeSpace = new FreeSpace(folder, this::bytesUsed);
    }

    static RocksDbRecords open(Path folder, RocksDbOptions options, HeapBudget budget) throws IOException {
        RocksDbFiles files = new RocksDbFiles(folder, options);
        try {
            RocksDbRecords records = new RocksDbRecords(folder, files, budget);
            budget.join(records);
            Future<?> unused = records.thread.scheduleWithFixedDelay(
                    records::keepUp, UPKEEP_MILLIS, UPKEEP_MILLIS, TimeUnit.MILLISECONDS);
            return records;
        } catch (IOException | RuntimeException e) {
            files.close();
            throw e;
        }
    }

    @Override
    public byte @Nullable [] get(long id) {
        try {
            byte[] record = requireNonNull(read(id, true));
            return record.length == 0 ? null : record;
        } catch (IOException e) {
            throw new StoreReadException(e);
        }
    }

    @Override
    public void prefetch(long[] ids) {
        long loaded = 0;
        for (long id : ids) {
            loaded += stripes.of(id).touchSlots(id);
        }
        for (long id : ids) {
            loaded += stripes.of(id).touchRecords(id);
        }
        if (loaded == Long.MIN_VALUE) {
            sink = loaded;
        }
    }

    @Override
    public boolean isCached(long id) {
        try {
            return !budget.isNearlyFull() && read(id, false) != null;
        } catch (IOException e) {
            return false; // The command reports it.
        }
    }

    @Override
    public byte @Nullable [] preload(long id) {
        try {
            return get(id);
        } catch (StoreReadException e) {
            return null; // The command reports it.
        }
    }

    @Override
    public void preloadAll(long[] ids) {
        long[] missing = Arrays.stream(ids)
                .filter(id -> files.exists() && stripes.of(id).find(id) == null && storedIds.mayContain(id))
                .toArray();
        AtomicInteger taken = new AtomicInteger();
        Runnable reader = () -> {
            for (int next; (next = taken.getAndIncrement()) < missing.length; ) {
                preload(missing[next]);
            }
        };
        CompletableFuture<?>[] others = IntStream.range(1, Math.min(missing.length, PARALLEL_READS))
                .mapToObj(number -> CompletableFuture.runAsync(reader, readers))
                .toArray(CompletableFuture<?>[]::new);
        reader.run();
        CompletableFuture.allOf(others).join();
    }

    @Override
    public NavigableMap<Long, byte[]> range(long first, long last, int limit) {
        NavigableMap<Long, byte[]> found = new TreeMap<>();
        for (long next = first; next <= last && found.size() < limit; ) {
            next = addRange(found, next, Math.min(last, RecordStripes.lastOfStripe(next)), limit - found.size()) + 1;
        }
        return found;
    }

    /** A page may be written long after it was read, so the size of its old record is left for the writer to find out. */
    @Override
    public boolean put(long id, byte[] record) {
        if (!budget.awaitRoom()) {
            return false;
        }
        byte[] old = id < 0
                ? requireNonNullElse(get(id), RecordStripe.ABSENT)
                : stripes.of(id).find(id);
        change(id, record, RecordStripes.sizeOf(record) - RecordStripes.sizeOf(old), old != null);
        return true;
    }

    @Override
    public void remove(long id) {
        long size = RecordStripes.sizeOf(get(id));
        if (size > 0) {
            budget.awaitRoom();
            change(id, RecordStripe.ABSENT, -size, true);
            reclaimer.removed(size);
        }
    }

    @Override
    public boolean hasRoom(long bytes) {
        return !writer.isFailing() && freeSpace.hasOnDisk(bytes, budget.unwrittenBytes() + compactionRoom);
    }

    @Override
    public long bytesUsed() {
        return stripes.bytesUsed();
    }

    @Override
    public CompletableFuture<Void> checkpoint(Path folder) {
        changedRecords.reset();
        return writer.writeAll(() -> {
            files.checkpoint(folder);
            reclaimer.checkpointed();
        });
    }

    @Override
    public long changesSinceCheckpoint() {
        return changedRecords.sum();
    }

    @Override
    public boolean isCheckpointStale() {
        return reclaimer.isCheckpointStale();
    }

    @Override
    public void writeSoon() {
        Future<?> unused = writer.writeAll(freeSpace::measure);
    }

    @Override
    public boolean isFailing() {
        return writer.isFailing();
    }

    @Override
    public void ageCache() {
        stripes.ageCache();
    }

    @Override
    public void flush() throws IOException {
        try {
            writer.writeAll(() -> {}).join();
        } catch (CompletionException e) {
            throw new IOException(e.getCause());
        }
    }

    @Override
    public void keep() throws IOException {
        flush();
        close();
        files.sync();
    }

    @Override
    public synchronized void close() {
        if (!thread.isShutdown()) {
            budget.leave(this);
            writer.stop().join();
            thread.shutdown();
            readers.shutdown();
            files.close();
        }
    }

    private void change(long id, byte[] record, long growth, boolean measured) {
        if (stripes.of(id).change(id, record, growth, measured)) {
            changedRecords.increment();
        }
        stripes.addBytesUsed(growth);
    }

    /** The record, or {@link RecordStripe#ABSENT}, or null if it is on the disk and the caller may not wait. */
    @SuppressWarnings("ReferenceEquality")
    private byte @Nullable [] read(long id, boolean mayWait) throws IOException {
        RecordStripe stripe = stripes.of(id);
        int writes = stripe.writes();
        byte[] record = stripe.find(id);
        if (record == null && !storedIds.mayContain(id)) {
            return RecordStripe.ABSENT;
        }
        if (record == null) {
            record = requireNonNullElse(mayWait ? files.get(id) : files.getIfCached(id), RecordStripe.ABSENT);
            if (record == RocksDbFiles.NOT_CACHED) {
                return null;
            }
            if (record == RecordStripe.ABSENT) {
                storedIds.missed();
            }
            stripe.cache(id, record, writes);
        }
        budget.trimCaches();
        return record;
    }

    /** Adds at most {@code limit} records of one stripe, and returns the id up to which it has added all. */
    private long addRange(NavigableMap<Long, byte[]> found, long first, long last, int limit) {
        RecordStripe stripe = stripes.of(first);
        List<Changes> layers = stripe.layers(); // Before the files are read, so that no change is missed in both.
        try {
            NavigableMap<Long, byte[]> part = files.range(first, last, limit);
            long end = part.size() < limit ? last : part.lastKey();
            synchronized (stripe) {
                for (int layer = layers.size() - 1; layer >= 0; layer--) {
                    end = layers.get(layer).applyTo(part, first, end, limit);
                }
            }
            found.putAll(part);
            return end;
        } catch (IOException e) {
            throw new StoreReadException(e);
        }
    }

    private void keepUp() {
        try {
            freeSpace.measure();
            compactionRoom = reclaimer.roomToKeep();
            writer.retry();
            reclaimer.examineCheckpoint();
            storedIds.buildIfDue();
            if (!writer.isFailing() && reclaimer.isCompactionDue(bytesUsed())) {
                Future<?> unused = writer.writeAll(reclaimer::compactSoon);
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Examining a store's files failed", e);
        }
    }

    private static ThreadFactory daemons(String name) {
        return task -> {
            Thread daemon = new Thread(task, name);
            daemon.setDaemon(true);
            return daemon;
        };
    }
}
