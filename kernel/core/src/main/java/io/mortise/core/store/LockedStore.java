package io.mortise.core.store;

import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.Residency;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import io.mortise.core.lock.PartitionLocks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An engine's store with its locks. A flush gives a database a new one, and a swap exchanges those of two databases. */
public final class LockedStore {

    private static final Logger LOG = LoggerFactory.getLogger(LockedStore.class);
    private static final long ALL_PARTITIONS = -1;
    private static final int KEYS_PER_SCAN = 256;

    private final StorageEngine engine;
    private final Residency residency;
    private final boolean onHeap;
    private final Store engineStore;
    private final PartitionLocks locks = new PartitionLocks();
    private final KeyCounts counts = new KeyCounts();
    private final AtomicLongArray bytesByPartition = new AtomicLongArray(PartitionLocks.COUNT);
    private final Path folder;
    private final Runnable onClose;

    /** The engine's store, or the one that stands in front of it during a migration. It changes under the gate. */
    private Store store;

    private volatile boolean waitsForDisk;
    private volatile boolean everFilled;

    // These change under the gate.
    private @Nullable ChangeListener snapshot;
    private long markedPartitions;
    private boolean discarded;
    private boolean closed;

    LockedStore(StorageEngine engine, Store store, Path folder, Runnable onClose) {
        this.engine = engine;
        this.residency = engine.residency();
        this.onHeap = residency == Residency.HEAP;
        this.engineStore = store;
        this.store = store;
        this.folder = folder;
        this.onClose = onClose;
        this.waitsForDisk = residency == Residency.DISK;
    }

    public StorageEngine engine() {
        return engine;
    }

    /** The store to use. */
    public Store store() {
        return store;
    }

    /** The engine's own store, even while another stands in front of it. */
    public Store engineStore() {
        return engineStore;
    }

    public PartitionLocks locks() {
        return locks;
    }

    public KeyCounts counts() {
        return counts;
    }

    public boolean isOnHeap() {
        return onHeap;
    }

    /** Whether using the store may wait for the disk, as it also may during a migration to an engine on disk. */
    public boolean waitsForDisk() {
        return waitsForDisk;
    }

    /** Whether a key was ever created here. Most databases never have one, and can be passed over. */
    public boolean wasEverFilled() {
        return everFilled;
    }

    /** The exact number of keys, for a caller that holds the gate. */
    public long size() {
        return sum(Partition::size);
    }

    /** The exact number of keys with an expiry time, for a caller that holds the gate. */
    public long expiringSize() {
        return sum(Partition::expiringSize);
    }

    /**
     * About how many bytes the data takes, for a caller that shares the gate or has it whole. A partition that is busy
     * counts with what it took when it was last measured.
     */
    public long bytesUsed() {
        long total = 0;
        for (int partition = 0; everFilled && partition < PartitionLocks.COUNT; partition++) {
            if (locks.tryLock(partition)) {
                try {
                    bytesByPartition.setOpaque(partition, engineStore.bytesUsed(partition));
                } finally {
                    locks.unlock(partition);
                }
            }
            total += bytesByPartition.getOpaque(partition);
        }
        return total;
    }

    /** The partitions, for a caller that holds the gate. A store that never had a key has none. */
    public List<Partition> partitions() {
        return IntStream.range(0, everFilled ? PartitionLocks.COUNT : 0)
                .mapToObj(store::partition)
                .toList();
    }

    public Partition partitionOf(Key key) {
        return store.partition(key.partition(PartitionLocks.COUNT));
    }

    public boolean contains(Key key) {
        return partitionOf(key).find(key) != null;
    }

    /** Every change to a stored key calls this first, expiry included. */
    public void beforeChange(Key key, Entry entry) {
        if (snapshot != null) {
            snapshot.beforeChange(key, entry);
        }
    }

    public void created(Key key, Entry entry) {
        if (!everFilled) {
            everFilled = true;
        }
        if (snapshot != null) {
            snapshot.created(key, entry);
        }
    }

    /** Brings the {@link #counts()} of the partitions, which are locked, up to date. */
    public void publishCounts(long partitions) {
        if (!discarded) {
            counts.publish(store, partitions);
        }
    }

    /** Takes over keys that the engine has stored without the kernel: those of reopened files, or of a migration. */
    public void adoptExistingKeys() {
        everFilled = true;
        publishCounts(ALL_PARTITIONS);
    }

    /** Whether a value can come here from the other store without being copied. */
    public boolean canAdoptFrom(LockedStore other) {
        return equals(other)
                || (engine.equals(other.engine) && store.equals(engineStore) && other.store.equals(other.engineStore));
    }

    public boolean isDiscarded() {
        return discarded;
    }

    /** Keeps the store open for a snapshot, and tells it of changes. This and the following methods need the gate. */
    public void pin(ChangeListener listener) {
        snapshot = listener;
        markedPartitions = ALL_PARTITIONS;
    }

    /** Ends the snapshot, which has left its marks in those partitions. */
    public void unpin(long stillMarked) {
        markedPartitions = stillMarked;
        snapshot = null;
        if (discarded) {
            close();
        }
    }

    /** The partitions whose keys may have a snapshot's marks. Between snapshots, those in which one has failed. */
    public long markedPartitions() {
        return markedPartitions;
    }

    /** Closes the store, as soon as no snapshot needs it. */
    public void discard() {
        discarded = true;
        if (snapshot == null) {
            close();
        }
    }

    /** Has all use of the store go through another one from now on. */
    public void interpose(Store front, boolean frontWaitsForDisk) {
        store = front;
        waitsForDisk = frontWaitsForDisk || residency == Residency.DISK;
    }

    /** Closes the store without deleting its files, and returns their folder. */
    public Path keep() throws IOException {
        if (snapshot != null) {
            throw new IOException("a snapshot is still reading the store");
        }
        clearStrayMarks();
        engineStore.keep();
        closed = true;
        onClose.run();
        return folder;
    }

    /** Closes the store and deletes its files. Its replacement has taken effect, so a failure only leaves files behind. */
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            engineStore.close();
        } catch (RuntimeException e) {
            LOG.warn("Could not discard the store in {}", folder, e);
        }
        onClose.run();
    }

    /** Clears a snapshot's mark, and tells whether there was one. An entry without one is not rewritten. */
    public static boolean clearMark(Entry entry) {
        boolean marked = entry.isMarked();
        if (marked) {
            entry.setMarked(false);
        }
        return marked;
    }

    /** Whoever reopens the files trusts the marks. A failure does not stop the keeping, as they may be the only copy. */
    private void clearStrayMarks() {
        for (long bits = markedPartitions; bits != 0; bits &= bits - 1) {
            try {
                Partition partition = engineStore.partition(Long.numberOfTrailingZeros(bits));
                for (long position = 0; position < Partition.END; ) {
                    position = partition.scan(position, KEYS_PER_SCAN, LockedStore::clearMark);
                }
            } catch (RuntimeException e) {
                LOG.error("Part of the store in {} cannot be read; the next save from it may lack keys", folder, e);
            }
        }
    }

    private long sum(ToLongFunction<Partition> measure) {
        return partitions().stream().mapToLong(measure).sum();
    }

    /** Is told of each change to a key, under the key's lock. */
    public interface ChangeListener {

        void beforeChange(Key key, Entry entry);

        void created(Key key, Entry entry);
    }
}
