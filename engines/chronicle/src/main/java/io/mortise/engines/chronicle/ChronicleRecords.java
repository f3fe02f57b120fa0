package io.mortise.engines.chronicle;

import io.mortise.engines.chronicle.MapSegment.MovedRecord;
import io.mortise.engines.paged.RecordStore;
import io.mortise.engines.paged.files.FreeSpace;
import io.mortise.engines.paged.files.LayoutFile;
import io.mortise.engines.paged.files.RecordIds;
import java.io.IOException;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Records in Chronicle Maps, by extendible hashing over their segments.
 *
 * <p>A directory leads from the first bits of a key's position to the segment that holds that range, so a record is one
 * lookup away. A full segment gives half of its range to an unused one, which moves a few thousand records at most. When
 * no segment is unused, a map is added.
 *
 * <p>A segment's monitor guards its range and records. The directory is read without a lock, so whoever gets the monitor
 * checks that the key is still in the range. This object's monitor is taken last, and guards the files and changes to the
 * directory.
 */
final class ChronicleRecords implements RecordStore {

    /** The layout holds the prefix, depth and used bytes of each segment in use. */
    private static final long FORMAT = 0x6368726f6e000001L;

    private final LayoutFile layout;
    private final MapFiles files;
    private final FreeSpace freeSpace;

    /** A prefetch takes the read lock. Closing takes the write lock, so that no prefetch reads unmapped memory. */
    private final StampedLock mapped = new StampedLock();

    private final AtomicBoolean unmapping = new AtomicBoolean();

    /** Keeps the compiler from dropping the loads of a prefetch. */
    @SuppressWarnings("UnusedVariable")
    private long sink;

    private volatile MapSegment[] directory = new MapSegment[1];
    private int segmentsInUse;
    private volatile long unusedBytes;

    private ChronicleRecords(Path folder) {
        layout = new LayoutFile(folder, FORMAT);
        files = new MapFiles(folder);
        freeSpace = new FreeSpace(folder, this::bytesUsed);
    }

    static RecordStore open(Path folder) throws IOException {
        ChronicleRecords records = new ChronicleRecords(folder);
        try {
            records.load();
            return records;
        } catch (IOException | RuntimeException e) {
            records.close();
            throw e;
        }
    }

    private void load() throws IOException {
        if (!layout.isKept()) {
            files.create();
            addToDirectory(files.segments().get(segmentsInUse++));
            return;
        }
        for (LongBuffer kept = layout.read(); kept.hasRemaining(); ) {
            if (segmentsInUse == files.segments().size()) {
                files.reopen();
            }
            MapSegment segment = files.segments().get(segmentsInUse++);
            segment.assign(new HashRange((int) kept.get(), (int) kept.get()), (int) kept.get());
            addToDirectory(segment);
        }
    }

    @Override
    public byte @Nullable [] get(long id) {
        long key = RecordIds.mix(id);
        while (true) {
            MapSegment segment = find(key);
            synchronized (segment) {
                if (segment.range().contains(key)) {
                    return segment.get(key);
                }
            }
        }
    }

    @Override
    public boolean put(long id, byte[] record) {
        long key = RecordIds.mix(id);
        while (true) {
            MapSegment segment = find(key);
            synchronized (segment) {
                if (!segment.range().contains(key)) {
                    continue;
                }
                if (segment.offer(key, record)) {
                    return true;
                }
                if (!segment.isCrowded() || !split(segment)) {
                    return segment.packAndOffer(key, record);
                }
            }
        }
    }

    @Override
    public void remove(long id) {
        long key = RecordIds.mix(id);
        while (true) {
            MapSegment segment = find(key);
            synchronized (segment) {
                if (segment.range().contains(key)) {
                    segment.remove(key);
                    return;
                }
            }
        }
    }

    @Override
    public void prefetch(long[] ids) {
        long stamp = mapped.tryReadLock();
        if (stamp != 0) {
            try {
                touch(ids);
            } finally {
                mapped.unlockRead(stamp);
            }
        }
    }

    /** Each loop's cache misses overlap. */
    private void touch(long[] ids) {
        Tier[] tiers = new Tier[ids.length];
        long loaded = 0;
        for (int index = 0; index < ids.length; index++) {
            tiers[index] = find(RecordIds.mix(ids[index])).tier();
        }
        for (int index = 0; index < ids.length; index++) {
            loaded += tiers[index].touchSlot(RecordIds.mix(ids[index]));
        }
        for (int index = 0; index < ids.length; index++) {
            loaded += tiers[index].touchEntry(RecordIds.mix(ids[index]));
        }
        if (loaded == Long.MIN_VALUE) {
            sink = loaded;
        }
    }

    private MapSegment find(long key) {
        MapSegment[] segments = directory;
        return segments[HashRange.position(key, Integer.numberOfTrailingZeros(segments.length))];
    }

    private boolean split(MapSegment lower) {
        MapSegment upper = takeUnused();
        if (upper == null) {
            return false;
        }
        synchronized (upper) {
            List<MovedRecord> records = lower.drain();
            upper.assign(lower.range().upperHalf(), 0);
            lower.assign(lower.range().lowerHalf(), 0);
            for (MovedRecord moved : records) {
                (lower.range().contains(moved.key()) ? lower : upper).add(moved.key(), moved.record());
            }
            addToDirectory(upper);
        }
        freeSpace.measure();
        return true;
    }

    private synchronized @Nullable MapSegment takeUnused() {
        boolean available = segmentsInUse < files.segments().size() || freeSpace.grow(files::create);
        return available ? files.segments().get(segmentsInUse++) : null;
    }

    /** Points the directory at the segment for all of its range. */
    private synchronized void addToDirectory(MapSegment segment) {
        HashRange range = segment.range();
        MapSegment[] old = directory;
        MapSegment[] segments = old;
        if (old.length < 1 << range.depth()) {
            segments = new MapSegment[1 << range.depth()];
            int factor = segments.length / old.length;
            Arrays.setAll(segments, index -> old[index / factor]);
        }
        int width = segments.length >> range.depth();
        Arrays.fill(segments, range.prefix() * width, (range.prefix() + 1) * width, segment);
        directory = segments;
        unusedBytes = (long) (files.segments().size() - segmentsInUse) * MapSegment.FILE_BYTES;
    }

    @Override
    public boolean hasRoom(long bytes) {
        return FreeSpace.OVERHEAD * bytes < unusedBytes || freeSpace.has(bytes, files.nextBytes());
    }

    @Override
    public synchronized long bytesUsed() {
        return files.segments().stream().mapToLong(MapSegment::usedBytes).sum();
    }

    @Override
    public void keep() throws IOException {
        close();
        layout.keep(segments().stream()
                .limit(segmentsInUse)
                .flatMapToLong(segment ->
                        LongStream.of(segment.range().prefix(), segment.range().depth(), segment.usedBytes()))
                .toArray());
    }

    @Override
    public void close() {
        if (!unmapping.getAndSet(true)) {
            long unused = mapped.writeLock();
            segments().forEach(MapSegment::close);
            synchronized (this) {
                files.close();
            }
        }
    }

    private synchronized List<MapSegment> segments() {
        return List.copyOf(files.segments());
    }
}
