package io.mortise.core.snapshot;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.core.lock.BlockingLocks;
import io.mortise.core.lock.Gate;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.memory.JavaHeap;
import io.mortise.core.memory.MemoryBudget;
import io.mortise.core.store.LockedStore;
import io.mortise.spi.snapshot.KeyVisitor;
import io.mortise.spi.snapshot.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot. It pins the stores that the databases had when it began, so a flush or a swap does not disturb it. It walks
 * them a few keys at a time: it freezes the keys under the partition's lock, and visits them outside it.
 *
 * <p>After a failure it visits nothing more, but still walks every partition that it can, to clear the marks.
 */
final class SnapshotWalk implements Snapshot {

    private static final int KEYS_PER_LOCK = 256;

    /** Writes wait while the pre-images take this part of the heap's room for data. */
    private static final int PRE_IMAGE_SHARE = 8;

    private final Map<String, Map<String, Bytes>> states;
    private final long journalPosition;
    private final Gate gate;
    private final MemoryBudget budget;
    private final Runnable onEnd;
    private final long[] sizes;
    private final long[] expiringSizes;
    private final List<StoreSnapshot> parts = new ArrayList<>();
    private final PreImageQueue preImages;
    private volatile boolean cancelled;
    private volatile @Nullable Throwable failure;

    /** Begins the snapshot of each database's store, for a caller that holds the gate. */
    SnapshotWalk(
            List<LockedStore> stores,
            Set<Integer> leftOut,
            Map<String, Map<String, Bytes>> states,
            long journalPosition,
            Gate gate,
            JavaHeap heap,
            MemoryBudget budget,
            Supplier<Subscription> writePause,
            Runnable onEnd) {
        this.states = states;
        this.journalPosition = journalPosition;
        this.gate = gate;
        this.budget = budget;
        this.onEnd = onEnd;
        this.preImages = new PreImageQueue(
                heap.dataLimit() / PRE_IMAGE_SHARE,
                writePause,
                heap::hasRoomForData,
                () -> fail(new IOException("The Java heap has no room for the old values of the keys that changed")));
        this.sizes = stores.stream().mapToLong(LockedStore::size).toArray();
        this.expiringSizes =
                stores.stream().mapToLong(LockedStore::expiringSize).toArray();
        for (int database = 0; database < sizes.length; database++) {
            if (leftOut.contains(database)) {
                sizes[database] = 0;
                expiringSizes[database] = 0;
            } else if (sizes[database] > 0) {
                parts.add(new StoreSnapshot(database, stores.get(database), preImages, budget));
            }
        }
        parts.forEach(StoreSnapshot::pin);
    }

    @Override
    public long journalPosition() {
        return journalPosition;
    }

    @Override
    public Map<String, Map<String, Bytes>> states() {
        return states;
    }

    @Override
    public long size(int database) {
        return sizes[database];
    }

    @Override
    public long expiringSize(int database) {
        return expiringSizes[database];
    }

    @Override
    public boolean walk(KeyVisitor visitor) throws IOException {
        try (ThreadLocks own = new ThreadLocks(gate)) {
            BlockingLocks locks = new BlockingLocks(own);
            for (StoreSnapshot part : parts) {
                for (int partition = 0; partition < PartitionLocks.COUNT; partition++) {
                    walk(locks, part, partition, visitor);
                }
                locks.withGate(part::unpin);
            }
        } catch (RuntimeException | Error e) {
            fail(e);
        } finally {
            try {
                visitPreImages(visitor); // Writers may be waiting for room there.
            } finally {
                budget.setSnapshotHoldsOldValues(false);
                onEnd.run();
            }
        }
        if (failure instanceof IOException e) {
            throw e;
        }
        if (failure != null) {
            throw new IOException("The snapshot failed: " + failure, failure);
        }
        return !cancelled;
    }

    @Override
    public void cancel() {
        cancelled = true;
        parts.forEach(StoreSnapshot::abandon);
    }

    private void walk(BlockingLocks locks, StoreSnapshot part, int partition, KeyVisitor visitor) {
        List<FrozenKey> found = new ArrayList<>();
        AtomicBoolean ended = new AtomicBoolean();
        while (!ended.get()) {
            try {
                locks.withPartition(
                        part::locks, partition, () -> ended.set(part.advance(partition, KEYS_PER_LOCK, found::add)));
            } catch (RuntimeException | Error e) {
                fail(e);
                ended.set(true);
            }
            found.forEach(key -> visit(key, visitor));
            found.clear();
            visitPreImages(visitor);
        }
    }

    private void visitPreImages(KeyVisitor visitor) {
        for (FrozenKey key = preImages.poll(); key != null; key = preImages.poll()) {
            visit(key, visitor);
        }
    }

    private void visit(FrozenKey key, KeyVisitor visitor) {
        try (FrozenValue frozen = key.frozen()) {
            if (!cancelled) {
                visitor.visit(key.database(), key.name(), key.type(), frozen.value(), key.expiresAt());
            }
        } catch (IOException | RuntimeException | Error e) {
            fail(e);
        }
    }

    private void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        cancel();
    }
}
