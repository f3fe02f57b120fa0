package io.mortise.engines.rocksdb;

import com.carrotsearch.hppc.cursors.LongCursor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes one store's changes to its files, in order, on a thread of its own. Changes that cannot be written stay on the
 * heap, and are tried again.
 *
 * <p>Each file also gets a new header:
 *
 * <pre>
 * | format version (8) | the bytes that the store's records take (8) |
 * </pre>
 */
final class ChangeWriter {

    private static final Logger LOG = LoggerFactory.getLogger(ChangeWriter.class);
    private static final long FORMAT = 1;

    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** The most pauses for one file, in case that compaction does not catch up at all. */
    private static final int MAX_PAUSES = 500;

    private final Path folder;
    private final RocksDbFiles files;
    private final RecordStripes stripes;
    private final StoredIds storedIds;
    private final HeapBudget budget;
    private final ScheduledExecutorService thread;

    /** Each element holds every stripe's changes up to one moment. */
    private final Queue<List<Changes>> waiting = new ConcurrentLinkedQueue<>();

    private long frozenCount;
    private volatile boolean failing;
    private volatile boolean stopping;

    // These belong to the thread.
    private long writtenCount;
    private long storedBytes;

    ChangeWriter(
            Path folder,
            RocksDbFiles files,
            RecordStripes stripes,
            StoredIds storedIds,
            HeapBudget budget,
            ScheduledExecutorService thread)
            throws IOException {
        this.folder = folder;
        this.files = files;
        this.stripes = stripes;
        this.storedIds = storedIds;
        this.budget = budget;
        this.thread = thread;
        if (files.exists()) {
            byte[] totals = files.header();
            if (totals == null || ByteBuffer.wrap(totals).getLong() != FORMAT) {
                throw new IOException(folder + " was written by another engine or version");
            }
            storedBytes = ByteBuffer.wrap(totals).getLong(Long.BYTES);
            stripes.addBytesUsed(storedBytes);
        }
    }

    boolean isFailing() {
        return failing;
    }

    /** Writes all changes made so far, and then takes a step, before any later change reaches the files. */
    synchronized CompletableFuture<Void> writeAll(IoStep then) {
        if (stopping) {
            return CompletableFuture.failedFuture(new IOException(folder + " is closed"));
        }
        List<Changes> batch = stripes.freeze();
        if (batch.stream().anyMatch(changes -> !changes.records.isEmpty()) || (frozenCount == 0 && !files.exists())) {
            waiting.add(batch);
            frozenCount++;
        }
        return writeFrozen(then);
    }

    /** Tries again to write the changes that could not be written. */
    void retry() {
        if (failing) {
            Future<?> unused = writeFrozen(() -> {});
        }
    }

    /** Accepts no more work. The changes that the files lack leave the budget when the thread has ended its task. */
    synchronized CompletableFuture<Void> stop() {
        stopping = true;
        waiting.add(stripes.freeze());
        return CompletableFuture.runAsync(
                () -> {
                    waiting.forEach(this::release);
                    storedIds.close();
                },
                thread);
    }

    private synchronized CompletableFuture<Void> writeFrozen(IoStep then) {
        long count = frozenCount;
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        writeUpTo(count);
                        then.run();
                    } catch (IOException e) {
                        throw new CompletionException(e);
                    }
                },
                thread);
    }

    private void writeUpTo(long count) throws IOException {
        try {
            for (; writtenCount < count && !stopping; writtenCount++) {
                write(waiting.element());
                release(waiting.remove());
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            if (!failing) {
                LOG.error(
                        "The store in {} takes no more data until its files can be written: {}", folder, e.toString());
            }
            failing = true;
            throw e;
        }
        if (failing && waiting.isEmpty()) {
            LOG.warn("The files in {} can be written again", folder);
            failing = false;
        }
    }

    private void write(List<Changes> batch) throws IOException {
        awaitCompaction();
        long replaced = 0;
        long growth = 0;
        for (Changes changes : batch) {
            growth += changes.growth;
            for (LongCursor id : changes.unmeasured) {
                replaced += RecordStripes.sizeOf(files.get(id.value));
            }
        }
        long total = storedBytes + growth - replaced;
        byte[] totals = ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(FORMAT)
                .putLong(total)
                .array();
        long[] ids = sortedIds(batch);
        storedIds.add(ids);
        files.ingest(
                totals, ids, id -> batch.get(RecordStripes.indexOf(id)).records.get(id));
        storedBytes = total;
        stripes.written(batch);
        stripes.addBytesUsed(-replaced);
    }

    /** Sorts as unsigned numbers, by flipping the sign bit before and after. */
    private static long[] sortedIds(List<Changes> batch) {
        return batch.stream()
                .flatMapToLong(changes -> LongStream.of(changes.records.keys().toArray()))
                .map(id -> id ^ Long.MIN_VALUE)
                .sorted()
                .map(id -> id ^ Long.MIN_VALUE)
                .toArray();
    }

    private void awaitCompaction() throws IOException {
        if (!isCompactionBehind()) {
            return;
        }
        budget.beginStall();
        try {
            for (int pauses = 0; pauses < MAX_PAUSES && !stopping && isCompactionBehind(); pauses++) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        } finally {
            budget.endStall();
        }
    }

    private boolean isCompactionBehind() throws IOException {
        return files.property("num-files-at-level0") >= RocksDbOptions.MAX_LEVEL_0_FILES;
    }

    private void release(List<Changes> batch) {
        budget.released(batch.stream().mapToLong(changes -> changes.heapBytes).sum());
    }

    interface IoStep {
        void run() throws IOException;
    }
}
