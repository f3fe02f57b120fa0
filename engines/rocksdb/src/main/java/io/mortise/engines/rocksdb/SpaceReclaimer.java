package io.mortise.engines.rocksdb;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the space of removed records back to the disk. RocksDB merges files as new data arrives, but removals are too
 * small to set that off. And a file that was merged away stays on the disk while a checkpoint has a link to it.
 *
 * <p>Apart from {@link #removed} and {@link #isCheckpointStale}, it is used on the writer's thread.
 */
final class SpaceReclaimer {

    private static final Logger LOG = LoggerFactory.getLogger(SpaceReclaimer.class);

    /** Less than this is not worth reclaiming. */
    private static final long MIN_BYTES = 1 << 20;

    private static final long MAX_STALE_BYTES = 1L << 30;

    /** Two steps of compaction may run at once. Each writes about 1.5 GB, and a checkpoint may hold on to the files that it replaces. */
    private static final long MAX_ROOM = 6L << 30;

    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final RocksDbFiles files;
    private final LongAdder removedBytes = new LongAdder();
    private Map<String, Long> checkpointFiles;
    private long filesVersion;
    private volatile boolean compacting;
    private volatile boolean checkpointStale;

    /** The files that a store is opened with are taken to be those of a checkpoint. */
    SpaceReclaimer(RocksDbFiles files) throws IOException {
        this.files = files;
        this.checkpointFiles = files.fileSizes();
    }

    void removed(long bytes) {
        removedBytes.add(bytes);
    }

    boolean isCheckpointStale() {
        return checkpointStale;
    }

    void checkpointed() throws IOException {
        checkpointFiles = files.fileSizes();
        checkpointStale = false;
    }

    /** Whether a third of the data has been removed since the last compaction. That keeps its cost in proportion. */
    boolean isCompactionDue(long bytesUsed) {
        return !compacting && files.exists() && removedBytes.sum() > Math.max(bytesUsed / 2, MIN_BYTES);
    }

    /** What has to stay free on the disk, so that the data that is left when a compaction is due can be written again. */
    long roomToKeep() throws IOException {
        return Math.min(files.property("live-sst-files-size") * 2 / 3, MAX_ROOM);
    }

    /** Begins to compact all files, on another thread. */
    void compactSoon() {
        if (compacting) {
            return;
        }
        compacting = true;
        long removed = removedBytes.sum();
        Thread thread = new Thread(() -> compact(removed), "mortise-rocksdb-compaction");
        thread.setDaemon(true);
        thread.start();
    }

    /** A checkpoint is stale once the files that only it has are a quarter as large as the store's, or 1 GB. */
    void examineCheckpoint() throws IOException {
        long version = files.property("current-super-version-number");
        if (version != filesVersion) {
            filesVersion = version;
            Map<String, Long> live = files.fileSizes();
            long replaced = checkpointFiles.entrySet().stream()
                    .filter(file -> !live.containsKey(file.getKey()))
                    .mapToLong(Map.Entry::getValue)
                    .sum();
            long liveBytes = live.values().stream().mapToLong(Long::longValue).sum();
            checkpointStale = replaced > Math.min(Math.max(liveBytes / 4, MIN_BYTES), MAX_STALE_BYTES);
        }
    }

    private void compact(long removed) {
        try {
            files.compact();
            removedBytes.add(-removed);
        } catch (IOException e) {
            LOG.info("A compaction ended early: {}", e.getMessage());
            LockSupport.parkNanos(RETRY_NANOS);
        } finally {
            compacting = false;
        }
    }
}
