package io.mortise.engines.paged;

import static java.util.Objects.requireNonNull;

import io.mortise.api.engine.Hasher;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.PrefetchedKeys;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.paged.files.FreeSpace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** One database in one record store. */
final class PagedStore implements Store {

    final PageManager pages;
    final List<PagedPartition> partitions;
    private final StoreManifest manifest;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Keeps the compiler from dropping the loads of a prefetch. */
    @SuppressWarnings("UnusedVariable")
    private long sink;

    PagedStore(PageManager pages, Hasher hasher, EncodingRules rules, int count, boolean ordered) {
        ValueReader reader = new ValueReader(hasher, rules);
        this.pages = pages;
        this.partitions = IntStream.range(0, count)
                .mapToObj(index -> new PagedPartition(pages, reader, index, count, ordered))
                .toList();
        this.manifest = new StoreManifest(pages, partitions, hasher);
    }

    /** Reopens the kept store in the folder, if there is one. If the files are refused, they are left unchanged. */
    void reopen() throws IOException {
        if (pages.records.hasFiles()) {
            manifest.read();
            pages.records.reopen();
            try {
                partitions.forEach(partition -> partition.expiryIndex.refresh());
                manifest.remove();
            } catch (IOException | RuntimeException e) {
                pages.cache.evictAll(false);
                pages.records.keep();
                throw e;
            }
        }
    }

    @Override
    public Partition partition(int index) {
        return partitions.get(index);
    }

    @Override
    public PrefetchedKeys prefetch(int[] slots, long[] hashes, int count) {
        long[] homes = new long[count];
        long loaded = 0;
        for (int index = 0; index < count; index++) {
            PagedPartition partition = partitions.get(slots[index] & (partitions.size() - 1));
            homes[index] = partition.keys.homeOf(hashes[index]);
            loaded += partition.touchUsage(homes[index]);
        }
        if (loaded == Long.MIN_VALUE) {
            sink = loaded;
        }
        pages.records.prefetch(homes);
        return PrefetchedKeys.NONE;
    }

    @Override
    public boolean isCached(Key key) {
        RecordStore records = pages.records.store();
        if (records == null || !records.isCached(homeOf(key))) {
            return false;
        }
        byte[] record = records.preload(homeOf(key));
        return record == null || PagedKeyRecord.isSelfContained(record);
    }

    @Override
    public void preload(Key key) {
        RecordStore records = pages.records.store();
        if (records != null) {
            records.preload(homeOf(key));
        }
    }

    @Override
    public void preloadAll(List<Key> keys) {
        RecordStore records = pages.records.store();
        if (records != null) {
            records.preloadAll(keys.stream().mapToLong(this::homeOf).toArray());
        }
    }

    @Override
    public void expectGrowth(double factor) {
        RecordStore records = pages.records.store();
        if (records != null) {
            records.expectGrowth(factor);
        }
    }

    @Override
    public boolean hasChores(int partition, long now) {
        return partitions.get(partition).expiryIndex.mayBeDue(now)
                || pages.hasGarbage()
                || pages.records.canWriteBacklog();
    }

    @Override
    public long bytesUsed() {
        return pages.bytesUsed();
    }

    @Override
    public long unreclaimed() {
        return pages.garbageCount();
    }

    @Override
    public boolean hasRoom(long bytes) {
        long needed = bytes + pages.sizes.headroom();
        return pages.records.isOpen()
                ? pages.hasRoom(needed)
                : bytes == 0 || FreeSpace.hasForNewStore(pages.records.folder, needed);
    }

    @Override
    public boolean isOverdrawn() {
        return pages.records.backlogBytes() > pages.sizes.headroom();
    }

    @Override
    public void flush() throws IOException {
        if (pages.records.isOpen()) {
            partitions.forEach(PagedPartition::flush);
            pages.reclaim(Long.MAX_VALUE);
            pages.cache.evictAll(true);
            pages.records.flush();
            requireNonNull(pages.records.store()).flush();
        }
    }

    @Override
    public CompletableFuture<Void> checkpoint(Path folder) throws IOException {
        partitions.forEach(PagedPartition::flush);
        pages.cache.writeAll();
        pages.records.flush();
        byte[] content = manifest.encode();
        CompletableFuture<Void> records = requireNonNull(pages.records.store()).checkpoint(folder);
        pages.retain();
        return records.thenRun(() -> StoreManifest.addTo(folder, content))
                .whenCompleteAsync((done, failure) -> pages.release());
    }

    @Override
    public long changesSinceCheckpoint() {
        RecordStore records = pages.records.store();
        return records == null ? 0 : records.changesSinceCheckpoint();
    }

    @Override
    public boolean isCheckpointStale() {
        RecordStore records = pages.records.store();
        return records != null && records.isCheckpointStale();
    }

    @Override
    public void keep() throws IOException {
        if (pages.records.isOpen()) {
            flush();
            manifest.write();
            pages.records.keep();
        }
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            pages.release();
        }
    }

    private long homeOf(Key key) {
        return partitions.get(key.partition(partitions.size())).keys.homeOf(key.hash());
    }
}
