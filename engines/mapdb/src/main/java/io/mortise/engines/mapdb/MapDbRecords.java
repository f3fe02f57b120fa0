package io.mortise.engines.mapdb;

import io.mortise.engines.paged.RecordStore;
import io.mortise.engines.paged.files.FreeSpace;
import io.mortise.engines.paged.files.LayoutFile;
import io.mortise.engines.paged.files.RecordIds;
import java.io.IOException;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/**
 * Records in two MapDB stores, by linear hashing.
 *
 * <p>MapDB's maps pass through several tree nodes for each key. Its store finds a numbered record directly, so here
 * record {@code n + 1} of the first file is {@link Bucket} {@code n}, and a short record is one read away. Long records
 * are in {@link LongRecords}. Whenever the buckets have grown too long on average, the next in turn is split in two. Nothing
 * on the Java heap grows with the number of records.
 *
 * <p>Readers share a lock, and a writer holds it alone.
 */
final class MapDbRecords implements RecordStore {

    /**
     * The layout holds the number of buckets, the bytes in them, the bytes of long records, and their generation. Version 1
     * lacks the last, which is 0 there.
     */
    private static final long FORMAT = 0x6d61706462000002L;

    private static final long FORMAT_1 = 0x6d61706462000001L;
    private static final int BUCKETS_PER_STEP = 16;

    private static final int AVERAGE_BUCKET = 224;

    /** Buckets that are made in advance will be half as full, so that most new records need not read their bucket. */
    private static final int EXPECTED_BUCKET = AVERAGE_BUCKET / 2;

    /** While there are fewer buckets than {@link #expectGrowth} has asked for, each write adds this many. */
    private static final int EARLY_SPLITS = 32;

    private final StampedLock lock = new StampedLock();
    private final LayoutFile layout;
    private final StoreFile buckets;
    private final LongRecords longRecords;
    private final FreeSpace freeSpace;
    private long bucketCount;
    private long expectedBuckets;

    /** While long records move to a new file, the first bucket that may still refer to the old one. */
    private long nextToMove = 1;

    // These two change under the write lock, but bytesUsed() reads them without a lock.
    private final AtomicLong bucketBytes = new AtomicLong();
    private final AtomicLong longBytes = new AtomicLong();

    private volatile boolean outOfSpace;

    private MapDbRecords(LayoutFile layout, LongBuffer state, StoreFile buckets, LongRecords longRecords) {
        this.layout = layout;
        this.buckets = buckets;
        this.longRecords = longRecords;
        bucketCount = state.get();
        bucketBytes.set(state.get());
        longBytes.set(state.get());
        freeSpace = new FreeSpace(layout.folder(), this::bytesUsed);
    }

    static RecordStore open(Path folder) throws IOException {
        LayoutFile layout = new LayoutFile(folder, FORMAT);
        boolean kept = layout.isKept();
        LongBuffer state = kept ? layout.read(FORMAT_1) : LongBuffer.wrap(new long[] {1, 0, 0});
        StoreFile buckets = new StoreFile(folder.resolve("buckets"), kept);
        try {
            if (!kept) {
                buckets.add(new byte[0]);
            }
            long generation = state.remaining() > 3 ? state.get(state.position() + 3) : 0;
            return new MapDbRecords(layout, state, buckets, new LongRecords(folder, kept, generation));
        } catch (IOException e) {
            buckets.close();
            throw e;
        }
    }

    @Override
    public byte @Nullable [] get(long id) {
        long key = RecordIds.mix(id);
        long stamp = lock.readLock();
        try {
            Bucket bucket = new Bucket(buckets.get(home(key)));
            int entry = bucket.find(key);
            if (entry == Bucket.ABSENT) {
                return null;
            }
            return bucket.isLong(entry)
                    ? longRecords.get(bucket.number(entry), bucket.length(entry))
                    : bucket.shortRecord(entry);
        } finally {
            lock.unlockRead(stamp);
        }
    }

    @Override
    public boolean put(long id, byte[] record) {
        long stamp = lock.writeLock();
        try {
            long key = RecordIds.mix(id);
            if (!reserve() && !canReuse(record.length) && !fitsInPlace(key, record.length)) {
                return false;
            }
            long sizeBefore = longRecords.current().size();
            store(key, record);
            beginMoveIfSparse(sizeBefore);
            compact();
            long wanted =
                    Math.max(bucketBytes.get() / AVERAGE_BUCKET, Math.min(expectedBuckets, bucketCount + EARLY_SPLITS));
            while (bucketCount < wanted && reserve()) {
                split();
            }
            return true;
        } finally {
            lock.unlockWrite(stamp);
        }
    }

    /** An empty bucket takes only eight bytes, and splitting it moves no record. */
    @Override
    public void expectGrowth(double factor) {
        long stamp = lock.writeLock();
        try {
            expectedBuckets = (long) (bucketBytes.get() * factor / EXPECTED_BUCKET);
        } finally {
            lock.unlockWrite(stamp);
        }
    }

    /** Whether the record would take the very space of the one that it replaces. */
    private boolean fitsInPlace(long key, int length) {
        Bucket bucket = new Bucket(buckets.get(home(key)));
        int entry = bucket.find(key);
        if (entry == Bucket.ABSENT) {
            return false;
        }
        return bucket.isLong(entry)
                ? length > Bucket.LONGEST_INLINE
                        && !longRecords.isInOldFile(bucket.number(entry))
                        && LongRecords.paddedLength(length) == LongRecords.paddedLength(bucket.length(entry))
                : length <= bucket.length(entry);
    }

    private void store(long key, byte[] record) {
        long home = home(key);
        Bucket bucket = new Bucket(buckets.get(home));
        long vacated = removeEntry(bucket, key);
        if (record.length <= Bucket.LONGEST_INLINE) {
            longRecords.remove(vacated, freeSpace);
            bucket.addShort(key, record);
        } else {
            bucket.addLong(key, record.length, longRecords.put(vacated, record));
        }
        buckets.set(home, bucket.content());
        count(record.length, 1);
    }

    @Override
    public void remove(long id) {
        long key = RecordIds.mix(id);
        long stamp = lock.writeLock();
        try {
            long home = home(key);
            Bucket bucket = new Bucket(buckets.get(home));
            if (bucket.find(key) != Bucket.ABSENT) {
                longRecords.remove(removeEntry(bucket, key), freeSpace);
                buckets.set(home, bucket.content());
                compact();
            }
        } finally {
            lock.unlockWrite(stamp);
        }
    }

    /** Removes the key's entry, if there is one. Returns the number of its long record, or 0. */
    private long removeEntry(Bucket bucket, long key) {
        int entry = bucket.find(key);
        if (entry == Bucket.ABSENT) {
            return 0;
        }
        long number = bucket.isLong(entry) ? bucket.number(entry) : 0;
        count(bucket.length(entry), -1);
        bucket.remove(entry);
        return number;
    }

    /** Moves the long records of a few buckets out of a sparse file, for as long as there is room for them. */
    private void compact() {
        for (int step = 0; step < BUCKETS_PER_STEP && longRecords.isMoving() && moveFrom(nextToMove); step++) {
            if (++nextToMove > bucketCount) {
                longRecords.endMove();
                nextToMove = 1;
            }
        }
    }

    /** Returns false if there is no room. */
    private boolean moveFrom(long home) {
        Bucket bucket = new Bucket(buckets.get(home));
        for (int entry : bucket.longEntries()) {
            long number = bucket.number(entry);
            if (longRecords.isInOldFile(number)) {
                if (!longRecords.current().reserve(freeSpace)) {
                    return false;
                }
                bucket.setNumber(entry, longRecords.put(0, longRecords.get(number, bucket.length(entry))));
                buckets.set(home, bucket.content());
            }
        }
        return true;
    }

    /** A sparse file is given up only when it has had to grow all the same, so steady sizes never cause a move. */
    private void beginMoveIfSparse(long sizeBefore) {
        if (longRecords.current().size() > sizeBefore
                && !longRecords.isMoving()
                && longRecords.isSparse(longBytes.get())
                && freeSpace.hasOnDisk(longBytes.get(), StoreFile.LARGEST_STEP)) {
            freeSpace.grow(longRecords::beginMove);
        }
    }

    private void count(int length, int records) {
        bucketBytes.addAndGet((long) records * Bucket.entrySize(length));
        longBytes.addAndGet(length > Bucket.LONGEST_INLINE ? (long) records * length : 0);
    }

    /** The number of the record that is the key's bucket. */
    private long home(long key) {
        long unsplit = Long.highestOneBit(bucketCount);
        long bucket = key & (2 * unsplit - 1);
        return 1 + (bucket < bucketCount ? bucket : bucket - unsplit);
    }

    private void split() {
        long bit = Long.highestOneBit(bucketCount);
        long home = 1 + bucketCount - bit;
        Bucket whole = new Bucket(buckets.get(home));
        byte[] moved = whole.filter(key -> (key & bit) != 0).content();
        if (moved.length > 0) {
            buckets.set(home, whole.filter(key -> (key & bit) == 0).content());
        }
        bucketCount = buckets.add(moved);
    }

    private boolean reserve() {
        boolean reserved = buckets.reserve(freeSpace) && longRecords.current().reserve(freeSpace);
        if (outOfSpace == reserved) {
            outOfSpace = !reserved;
        }
        return reserved;
    }

    /** Whether files that cannot grow take that many bytes all the same. */
    private boolean canReuse(long bytes) {
        return freeSpace.hasVacated(bytes)
                && buckets.hasSpare()
                && longRecords.current().hasSpare();
    }

    @Override
    public boolean hasRoom(long bytes) {
        return (!outOfSpace || hasRoomAgain(bytes)) && freeSpace.has(bytes, 2 * StoreFile.LARGEST_STEP);
    }

    private boolean hasRoomAgain(long bytes) {
        long stamp = lock.writeLock();
        try {
            return reserve() || canReuse(bytes);
        } finally {
            lock.unlockWrite(stamp);
        }
    }

    @Override
    public long bytesUsed() {
        return bucketBytes.get() + longBytes.get();
    }

    @Override
    public void keep() throws IOException {
        buckets.close();
        longRecords.close();
        layout.keep(bucketCount, bucketBytes.get(), longBytes.get(), longRecords.generation());
    }

    @Override
    public void close() {
        long stamp = lock.writeLock();
        try {
            buckets.discard();
            longRecords.discard();
        } finally {
            lock.unlockWrite(stamp);
        }
    }
}
