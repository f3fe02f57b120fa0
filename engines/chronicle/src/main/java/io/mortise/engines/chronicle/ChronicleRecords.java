package io.mortise.engines.chronicle;

import io.mortise.engines.chronicle.Segment.Moved;
import io.mortise.engines.paged.RecordStore;
import io.mortise.engines.paged.files.Ids;
import io.mortise.engines.paged.files.Layout;
import io.mortise.engines.paged.files.Room;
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

    /** The layout holds the prefix, depth and weight of each segment in use. */
    private static final long FORMAT = 0x6368726f6e000001L;

    private final Layout layout;
    private final MapFiles files;
    private final Room room;

    /** Prefetching shares it, and closing takes it for good. */
    private final StampedLock mapped = new StampedLock();

    private final AtomicBoolean unmapping = new AtomicBoolean();

    /** Keeps the compiler from dropping the loads of a prefetch. */
    @SuppressWarnings("UnusedVariable")
    private long sink;

    private volatile Segment[] directory = new Segment[1];
    private int segmentsInUse;
    private volatile long unusedBytes;

    private ChronicleRecords(Path folder) {
        layout = new Layout(folder, FORMAT);
        files = new MapFiles(folder);
        room = new Room(folder, this::bytesUsed);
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
            enter(files.segments().get(segmentsInUse++));
            return;
        }
        for (LongBuffer kept = layout.read(); kept.hasRemaining(); ) {
            if (segmentsInUse == files.segments().size()) {
                files.reopen();
            }
            Segment segment = files.segments().get(segmentsInUse++);
            segment.assign(new Range((int) kept.get(), (int) kept.get()), (int) kept.get());
            enter(segment);
        }
    }

    @Override
    public byte @Nullable [] get(long id) {
        long key = Ids.mix(id);
        while (true) {
            Segment segment = find(key);
            synchronized (segment) {
                if (segment.range().contains(key)) {
                    return segment.get(key);
                }
            }
        }
    }

    @Override
    public boolean put(long id, byte[] record) {
        long key = Ids.mix(id);
        while (true) {
            Segment segment = find(key);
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
        long key = Ids.mix(id);
        while (true) {
            Segment segment = find(key);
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
            tiers[index] = find(Ids.mix(ids[index])).tier();
        }
        for (int index = 0; index < ids.length; index++) {
            loaded += tiers[index].touchSlot(Ids.mix(ids[index]));
        }
        for (int index = 0; index < ids.length; index++) {
            loaded += tiers[index].touchEntry(Ids.mix(ids[index]));
        }
        if (loaded == Long.MIN_VALUE) {
            sink = loaded;
        }
    }

    private Segment find(long key) {
        Segment[] segments = directory;
        return segments[Range.position(key, Integer.numberOfTrailingZeros(segments.length))];
    }

    private boolean split(Segment lower) {
        Segment upper = takeUnused();
        if (upper == null) {
            return false;
        }
        synchronized (upper) {
            List<Moved> records = lower.drain();
            upper.assign(lower.range().upperHalf(), 0);
            lower.assign(lower.range().lowerHalf(), 0);
            for (Moved moved : records) {
                (lower.range().contains(moved.key()) ? lower : upper).put(moved.key(), moved.record());
            }
            enter(upper);
        }
        room.measure();
        return true;
    }

    private synchronized @Nullable Segment takeUnused() {
        boolean available = segmentsInUse < files.segments().size() || room.grow(files::create);
        return available ? files.segments().get(segmentsInUse++) : null;
    }

    /** Points the directory at the segment for all of its range. */
    private synchronized void enter(Segment segment) {
        Range range = segment.range();
        Segment[] old = directory;
        Segment[] segments = old;
        if (old.length < 1 << range.depth()) {
            segments = new Segment[1 << range.depth()];
            int factor = segments.length / old.length;
            Arrays.setAll(segments, index -> old[index / factor]);
        }
        int width = segments.length >> range.depth();
        Arrays.fill(segments, range.prefix() * width, (range.prefix() + 1) * width, segment);
        directory = segments;
        unusedBytes = (long) (files.segments().size() - segmentsInUse) * Segment.FILE_BYTES;
    }

    @Override
    public boolean hasRoom(long bytes) {
        return Room.OVERHEAD * bytes < unusedBytes || room.has(bytes, files.nextBytes());
    }

    @Override
    public synchronized long bytesUsed() {
        return files.segments().stream().mapToLong(Segment::weight).sum();
    }

    @Override
    public void keep() throws IOException {
        close();
        layout.keep(segments().stream()
                .limit(segmentsInUse)
                .flatMapToLong(segment ->
                        LongStream.of(segment.range().prefix(), segment.range().depth(), segment.weight()))
                .toArray());
    }

    @Override
    public void close() {
        if (!unmapping.getAndSet(true)) {
            long unused = mapped.writeLock();
            segments().forEach(Segment::close);
            synchronized (this) {
                files.close();
            }
        }
    }

    private synchronized List<Segment> segments() {
        return List.copyOf(files.segments());
    }
}
