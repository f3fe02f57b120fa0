package io.mortise.engines.paged;

import io.mortise.api.engine.Hasher;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.Store;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.paged.files.Room;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** One database in one record store. */
final class PagedStore implements Store {

    final Pages pages;
    final List<PagedPartition> partitions;
    private final Manifest manifest;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Keeps the compiler from dropping the loads of a prefetch. */
    @SuppressWarnings("UnusedVariable")
    private long sink;

    PagedStore(Pages pages, Hasher hasher, EncodingRules rules, int count) {
        ValueReader reader = new ValueReader(hasher, rules);
        this.pages = pages;
        this.partitions = IntStream.range(0, count)
                .mapToObj(index -> new PagedPartition(pages, reader, index, count))
                .toList();
        this.manifest = new Manifest(pages, partitions, hasher);
    }

    /** Takes up the kept store in the folder, if there is one. Files that it refuses are left as they are. */
    void reopen() throws IOException {
        if (pages.records.hasFiles()) {
            manifest.read();
            pages.records.reopen();
            try {
                partitions.forEach(partition -> partition.deadlines.refresh());
                manifest.remove();
            } catch (IOException | RuntimeException e) {
                pages.cache.leave(false);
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
    public void prefetch(int[] slots, long[] hashes, int count) {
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
    }

    @Override
    public boolean hasChores(int partition, long now) {
        return partitions.get(partition).deadlines.mayBeDue(now) || pages.hasGarbage() || pages.records.canCatchUp();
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
        long needed = bytes + pages.geometry.headroom();
        return pages.records.isOpen()
                ? pages.hasRoom(needed)
                : bytes == 0 || Room.hasForNewStore(pages.records.folder, needed);
    }

    @Override
    public boolean isOverdrawn() {
        return pages.records.backlogBytes() > pages.geometry.headroom();
    }

    @Override
    public void flush() throws IOException {
        if (pages.records.isOpen()) {
            partitions.forEach(PagedPartition::commit);
            pages.reclaim(Long.MAX_VALUE);
            pages.cache.leave(true);
            pages.records.flush();
        }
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
}
