package io.mortise.core.keyspace;

import static java.util.Objects.requireNonNull;

import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import io.mortise.core.lock.PartitionLocks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.ToLongFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A store with its locks. A flush gives a database new contents, and a swap exchanges those of two. */
public final class Contents {

    private static final Logger LOG = LoggerFactory.getLogger(Contents.class);

    private static final long ALL_PARTITIONS = -1;
    private static final int KEYS_PER_STEP = 256;

    final StorageEngine engine;

    /** The engine's store. */
    final Store own;

    /** The store to use: the engine's, or one that stands in front of it during a handover. It changes under the gate. */
    Store store;

    final PartitionLocks locks = new PartitionLocks();
    private final Path folder;
    private final Runnable onClose;
    private volatile boolean waitsForDisk;
    private volatile boolean everFilled;
    private @Nullable Capture capture;
    private long markedPartitions;
    private boolean discarded;
    private boolean closed;

    Contents(StorageEngine engine, Store store, Path folder, Runnable onClose) {
        this.engine = engine;
        this.own = store;
        this.store = store;
        this.folder = folder;
        this.onClose = onClose;
        this.waitsForDisk = engine.waitsForDisk();
    }

    public boolean waitsForDisk() {
        return waitsForDisk;
    }

    public Store store() {
        return store;
    }

    public PartitionLocks locks() {
        return locks;
    }

    /** Whether a key was ever created here. Most databases never have one, and can be passed over. */
    public boolean wasEverFilled() {
        return everFilled;
    }

    /** The number of keys, for a caller that holds the gate. */
    public long size() {
        return sum(Partition::size);
    }

    /** The number of keys with an expiry time, for a caller that holds the gate. */
    public long expiringSize() {
        return sum(Partition::expiringSize);
    }

    /** See {@link Store#unreclaimed()}; for a caller that holds the gate. */
    public long unreclaimed() {
        return own.unreclaimed();
    }

    /**
     * The mean milliseconds to live among a few keys from all over the store, or 0 if none of them expires. The caller
     * holds the gate.
     */
    public long estimateTimeToLive(long now, RandomGenerator random) {
        return (long) IntStream.range(0, PartitionLocks.COUNT)
                .mapToObj(store::partition)
                .filter(partition -> partition.expiringSize() > 0)
                .mapToLong(partition -> partition.random(random).expiresAt())
                .filter(time -> time > now)
                .mapToDouble(time -> time - now)
                .average()
                .orElse(0);
    }

    Partition partitionOf(Key key) {
        return store.partition(key.partition(PartitionLocks.COUNT));
    }

    boolean has(Key key) {
        return partitionOf(key).find(key) != null;
    }

    /** The hook that every change to a stored key passes first, expiry included. */
    void beforeChange(Key key, Entry entry) {
        if (capture != null) {
            capture.beforeChange(key, entry);
        }
    }

    void created(Key key, Entry entry) {
        noteFilled();
        if (capture != null) {
            capture.created(key, entry);
        }
    }

    void noteFilled() {
        if (!everFilled) {
            everFilled = true;
        }
    }

    /** Whether a value can come here from the other without being copied. */
    boolean canAdoptFrom(Contents other) {
        return equals(other) || (engine.equals(other.engine) && store.equals(own) && other.store.equals(other.own));
    }

    boolean isDiscarded() {
        return discarded;
    }

    /** Keeps the store open for a snapshot. Like those that follow, it is called under the gate. */
    void pin(Capture snapshot) {
        capture = snapshot;
        markedPartitions = ALL_PARTITIONS;
    }

    /** A bit for each partition whose keys may have a snapshot's marks. Between snapshots, those where one failed. */
    long markedPartitions() {
        return markedPartitions;
    }

    void unpin() {
        markedPartitions = requireNonNull(capture).unfinishedPartitions();
        capture = null;
        if (discarded) {
            close();
        }
    }

    /** Closes the store, as soon as no snapshot needs it. */
    void discard() {
        discarded = true;
        if (capture == null) {
            close();
        }
    }

    void reachThrough(Store front, boolean frontWaitsForDisk) {
        store = front;
        waitsForDisk = frontWaitsForDisk || engine.waitsForDisk();
    }

    /** Closes the store without deleting its files, and returns their folder. */
    Path keep() throws IOException {
        if (capture != null) {
            throw new IOException("a snapshot is still reading the store");
        }
        clearStrayMarks();
        own.keep();
        closed = true;
        onClose.run();
        return folder;
    }

    /** Whatever replaced the store has taken effect, so a failure here only leaves files behind. */
    void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            own.close();
        } catch (RuntimeException e) {
            LOG.warn("Could not discard the store in {}", folder, e);
        }
        onClose.run();
    }

    /** Whoever reopens the files trusts the marks. A failure does not stop the keeping, as they may be the only copy. */
    private void clearStrayMarks() {
        for (long bits = markedPartitions; bits != 0; bits &= bits - 1) {
            try {
                Partition partition = own.partition(Long.numberOfTrailingZeros(bits));
                for (long position = 0; position < Partition.END; ) {
                    position = partition.scan(position, KEYS_PER_STEP, Capture::clearMark);
                }
            } catch (RuntimeException e) {
                LOG.error("Part of the store in {} cannot be read; the next save from it may lack keys", folder, e);
            }
        }
    }

    private long sum(ToLongFunction<Partition> measure) {
        int partitions = everFilled ? PartitionLocks.COUNT : 0;
        return IntStream.range(0, partitions)
                .mapToObj(store::partition)
                .mapToLong(measure)
                .sum();
    }
}
