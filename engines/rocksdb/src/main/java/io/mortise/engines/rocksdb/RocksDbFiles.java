package io.mortise.engines.rocksdb;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongArrayList;
import io.mortise.engines.paged.OrderedRecordStore;
import io.mortise.engines.paged.RecordStore;
import io.mortise.spi.io.FileSync;
import io.mortise.spi.io.Folders;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.StampedLock;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Checkpoint;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.Holder;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.SstFileMetaData;
import org.rocksdb.SstFileWriter;

/**
 * One RocksDB database. A record's key is its id in big-endian order, and the empty key holds a header. The database is created when it gets its first
 * file, so a store that never fills a write buffer costs no I/O.
 *
 * <p>Any thread may read, even while the database is closed, after which it appears empty. One thread at a time changes it.
 */
final class RocksDbFiles implements AutoCloseable {

    /** What {@link #getIfCached} returns if the answer is on the disk. */
    static final byte[] NOT_CACHED = new byte[0];

    private static final byte[] HEADER_KEY = {};
    private static final int MAX_CACHE_MISSES = 16;

    private final Path folder;
    private final RocksDbOptions options;

    /** Shared while the database is in use. Native code would end the process if it met a closed one. */
    private final StampedLock inUse = new StampedLock();

    private volatile @Nullable RocksDB database;

    /** By how many RocksDB's cache has lately had more misses than hits. Threads may lose each other's updates. */
    private int cacheMisses;

    /** Opens the database in the folder, if there is one. */
    RocksDbFiles(Path folder, RocksDbOptions options) throws IOException {
        this.folder = folder;
        this.options = options;
        if (!Folders.list(folder).isEmpty()) {
            if (Files.notExists(folder.resolve("CURRENT"))) {
                throw new IOException(folder.resolve("CURRENT") + " is missing");
            }
            open();
        }
    }

    boolean exists() {
        return database != null;
    }

    byte @Nullable [] get(long id) throws IOException {
        return use(null, open -> open.get(key(id)));
    }

    byte @Nullable [] header() throws IOException {
        return use(null, open -> open.get(HEADER_KEY));
    }

    /**
     * Like {@link #get}, but returns {@link #NOT_CACHED} in place of reading a file. Asking RocksDB's cache costs about as much
     * as the hand-over to a worker that it may save. So while that cache mostly misses, it is asked only now and then.
     */
    @SuppressWarnings("ReferenceEquality")
    byte @Nullable [] getIfCached(long id) throws IOException {
        if (cacheMisses == MAX_CACHE_MISSES && ThreadLocalRandom.current().nextInt(MAX_CACHE_MISSES) != 0) {
            return NOT_CACHED;
        }
        byte[] record = askCache(id);
        cacheMisses = record == NOT_CACHED ? Math.min(cacheMisses + 1, MAX_CACHE_MISSES) : Math.max(cacheMisses - 1, 0);
        return record;
    }

    private byte @Nullable [] askCache(long id) throws IOException {
        return use(null, open -> {
            Holder<byte[]> found = new Holder<>();
            if (!open.keyMayExist(key(id), found)) {
                return null;
            }
            // When a part of an index is not cached, RocksDB reports an empty value. No record is empty.
            byte[] record = found.getValue();
            return record == null || record.length == 0 ? NOT_CACHED : record;
        });
    }

    /** See {@link OrderedRecordStore#range}. */
    NavigableMap<Long, byte[]> range(long first, long last, int limit) throws IOException {
        NavigableMap<Long, byte[]> found = new TreeMap<>();
        use(null, open -> {
            try (Slice end = last == -1 ? null : new Slice(key(last + 1));
                    ReadOptions bounded =
                            end == null ? new ReadOptions() : new ReadOptions().setIterateUpperBound(end);
                    RocksIterator records = open.newIterator(bounded)) {
                for (records.seek(key(first)); records.isValid() && found.size() < limit; records.next()) {
                    found.put(ByteBuffer.wrap(records.key()).getLong(), records.value());
                }
                records.status();
                return null;
            }
        });
        return found;
    }

    /** At most {@code limit} ids of records, from the first on, in ascending order as unsigned numbers. */
    long[] ids(long first, int limit) throws IOException {
        LongArrayList ids = new LongArrayList(limit);
        byte[] key = key(first);
        use(null, open -> {
            try (ReadOptions uncached = new ReadOptions().setFillCache(false);
                    RocksIterator records = open.newIterator(uncached)) {
                for (records.seek(key); ids.size() < limit && records.isValid(); records.next()) {
                    records.key(key);
                    ids.add(ByteBuffer.wrap(key).getLong());
                }
                records.status();
                return null;
            }
        });
        return ids.toArray();
    }

    /**
     * Adds a header and records as one synced file, atomically.
     *
     * @param ids in ascending order as unsigned numbers
     * @param records gives each id's record, or an empty one to remove it
     */
    void ingest(byte[] header, long[] ids, LongFunction<byte[]> records) throws IOException {
        if (database == null) {
            open();
        }
        Path file = folder.resolve("incoming");
        try {
            use(null, open -> {
                write(file, header, ids, records);
                open.ingestExternalFile(List.of(file.toString()), options.ingestion);
                return null;
            });
        } finally {
            Files.deleteIfExists(file);
        }
    }

    /** Links the present files into a new folder, and syncs it. */
    void checkpoint(Path target) throws IOException {
        use(null, open -> {
            try (Checkpoint checkpoint = Checkpoint.create(open)) {
                checkpoint.createCheckpoint(target.toString());
                return null;
            }
        });
    }

    /** Merges all files, which drops what was removed or overwritten. It may run beside the other changes. */
    void compact() throws IOException {
        use(null, open -> {
            try (CompactRangeOptions whole = new CompactRangeOptions()
                    .setExclusiveManualCompaction(false)
                    .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForceOptimized)) {
                open.compactRange(open.getDefaultColumnFamily(), null, null, whole);
                return null;
            }
        });
    }

    /** The size of each file of records, by name. */
    Map<String, Long> fileSizes() throws IOException {
        return requireNonNull(use(
                Map.of(),
                open -> open.getLiveFilesMetaData().stream()
                        .collect(Collectors.toMap(SstFileMetaData::fileName, SstFileMetaData::size))));
    }

    /** One of RocksDB's numeric properties, named without {@code rocksdb.}. */
    long property(String name) throws IOException {
        return requireNonNull(use(0L, open -> Long.valueOf(open.getProperty("rocksdb." + name))));
    }

    /** Syncs every file in the folder, including those that are not RocksDB's. */
    void sync() throws IOException {
        for (Path file : Folders.list(folder)) {
            FileSync.file(file);
        }
        FileSync.folder(folder);
    }

    @Override
    public void close() {
        RocksDB open = database;
        if (open != null) {
            open.cancelAllBackgroundWork(false); // Ends a compaction, which holds the lock.
            long stamp = inUse.writeLock();
            database = null;
            inUse.unlockWrite(stamp);
            open.close();
        }
    }

    private void open() throws IOException {
        try {
            database = RocksDB.open(options.database, folder.toString());
        } catch (RocksDBException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private void write(Path file, byte[] header, long[] ids, LongFunction<byte[]> records) throws RocksDBException {
        ByteBuffer key = ByteBuffer.allocateDirect(Long.BYTES);
        ByteBuffer value = ByteBuffer.allocateDirect(RecordStore.MAX_RECORD);
        try (SstFileWriter writer = new SstFileWriter(options.environment, options.incomingFile)) {
            writer.open(file.toString());
            writer.put(HEADER_KEY, header);
            for (long id : ids) {
                byte[] record = records.apply(id);
                if (record.length == 0) {
                    writer.delete(key(id));
                } else {
                    writer.put(
                            key.clear().putLong(id).flip(),
                            value.clear().put(record).flip());
                }
            }
            writer.finish();
        }
    }

    private <T> @Nullable T use(@Nullable T ifAbsent, Operation<T> operation) throws IOException {
        long stamp = inUse.readLock();
        try {
            RocksDB open = database;
            return open == null ? ifAbsent : operation.run(open);
        } catch (RocksDBException e) {
            throw new IOException(e.getMessage(), e);
        } finally {
            inUse.unlockRead(stamp);
        }
    }

    private static byte[] key(long id) {
        return ByteBuffer.allocate(Long.BYTES).putLong(id).array();
    }

    private interface Operation<T> {
        @Nullable
        T run(RocksDB open) throws RocksDBException;
    }
}
