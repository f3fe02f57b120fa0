package io.mortise.core.memory;

import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.store.LockedStore;
import io.mortise.spi.memory.EvictionContext;
import io.mortise.spi.memory.EvictionPolicy;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tracks how far the data may grow before memory has to be measured again.
 *
 * <p>Each thread adds up roughly what it writes, and {@linkplain #charge charges} that every few hundred kilobytes. The
 * heap is checked then, and the eviction policy is due once the credit that it gave is spent. While memory is below the
 * limits, a command pays one volatile read, in {@link #isTight()}.
 */
public final class MemoryBudget {

    private static final Logger LOG = LoggerFactory.getLogger(MemoryBudget.class);
    private static final String OVER_MAXMEMORY = "OOM command not allowed when used memory > 'maxmemory'.";

    /** About what a database takes with no key in it: its locks, and its tables of partitions, watches and waiters. */
    private static final int DATABASE_OVERHEAD = PartitionLocks.BYTES + 1024;

    private static final int CHARGES_PER_CREDIT = 8;

    // The bits of the state.
    private static final int REVIEW_DUE = 1;
    private static final int OVER_LIMIT = 1 << 1;
    private static final int HEAP_FULL = 1 << 2;
    private static final int EVICTING = 1 << 3;

    private final JavaHeap heap;
    private final Supplier<List<LockedStore>> stores;
    private final LongSupplier indexBytes;
    private final BooleanSupplier evictionSuspended;
    private final AtomicInteger state = new AtomicInteger();
    private final AtomicLong credit = new AtomicLong(Long.MAX_VALUE);
    private final AtomicLong peak = new AtomicLong();
    private volatile long chargeInterval = JavaHeap.LARGE;
    private volatile @Nullable EvictionPolicy policy;
    private volatile boolean snapshotHoldsOldValues;
    private volatile boolean wasCompacting;

    /** Takes each database's current store, the size of all indexes, and whether eviction is suspended, as it is on a replica. */
    public MemoryBudget(
            JavaHeap heap,
            Supplier<List<LockedStore>> stores,
            LongSupplier indexBytes,
            BooleanSupplier evictionSuspended) {
        this.heap = heap;
        this.stores = stores;
        this.indexBytes = indexBytes;
        this.evictionSuspended = evictionSuspended;
    }

    /** False while no command has to be delayed or refused for lack of memory. */
    public boolean isTight() {
        return state.get() != 0;
    }

    public void setPolicy(@Nullable EvictionPolicy chosen) {
        policy = chosen;
        credit.set(0);
        set(REVIEW_DUE, true);
    }

    /** Whether the policy is to be asked before a command, which then needs the gate. */
    public boolean isReviewDue(boolean mayAddData) {
        return has(mayAddData ? REVIEW_DUE | OVER_LIMIT : REVIEW_DUE) && !evictionSuspended.getAsBoolean();
    }

    /**
     * Asks the policy, for a caller that holds the gate. A policy that fails lets no data in.
     *
     * @param bytesFreed tells afterwards how much the policy has evicted
     */
    public void review(EvictionContext context, LongSupplier bytesFreed) {
        EvictionPolicy asked = policy;
        long allowed = EvictionPolicy.OVER_LIMIT;
        try {
            allowed = asked == null ? Long.MAX_VALUE : asked.enforceLimit(context);
        } catch (RuntimeException | LinkageError e) {
            LOG.error("The eviction policy failed", e);
        }
        boolean unfinished = allowed == EvictionPolicy.UNFINISHED;
        if (unfinished) {
            // Writers may use half of what has been freed, so they make progress while the data still shrinks.
            credit.addAndGet(bytesFreed.getAsLong() / 2);
        } else {
            credit.set(allowed);
        }
        chargeInterval = Math.min(allowed / CHARGES_PER_CREDIT, JavaHeap.LARGE);
        set(EVICTING, unfinished);
        set(OVER_LIMIT, allowed < 0);
        set(REVIEW_DUE, unfinished);
    }

    /**
     * Whether a command that may add data has to wait, because the server is about to free the memory that it lacks:
     * by eviction, by compacting a store, or by ending a snapshot.
     */
    public boolean isFreeingMemory() {
        if (has(EVICTING) && credit.get() < 0 && !evictionSuspended.getAsBoolean()) {
            return true;
        }
        return isHeapFull() && (snapshotHoldsOldValues || isCompacting());
    }

    /** Notes that a snapshot has set old values aside, or that it has ended. */
    public void setSnapshotHoldsOldValues(boolean holds) {
        if (holds != snapshotHoldsOldValues) {
            if (!holds) {
                heap.noteRelease();
            }
            snapshotHoldsOldValues = holds;
        }
    }

    /** The error for a command that may add data, or null. */
    public @Nullable String refusal() {
        boolean isOver = has(OVER_LIMIT) && !evictionSuspended.getAsBoolean();
        return isOver ? OVER_MAXMEMORY : isHeapFull() ? JavaHeap.FULL : null;
    }

    public boolean isHeapFull() {
        if (has(HEAP_FULL) && heap.hasRecovered()) {
            set(HEAP_FULL, false);
        }
        return has(HEAP_FULL);
    }

    /** About how many bytes the databases and their indexes take, for a caller that shares the gate or has it whole. */
    public long bytesUsed() {
        long used = indexBytes.getAsLong();
        for (LockedStore store : stores.get()) {
            used += DATABASE_OVERHEAD + store.bytesUsed();
        }
        peak.accumulateAndGet(used, Math::max);
        return used;
    }

    /** The part of {@link #bytesUsed()} that is data or an index on the Java heap. */
    public long bytesOnHeap() {
        return indexBytes.getAsLong()
                + stores.get().stream()
                        .filter(store -> store.wasEverFilled() && store.isOnHeap())
                        .mapToLong(LockedStore::bytesUsed)
                        .sum();
    }

    /** The part of {@link #bytesUsed()} that is not data. */
    public long overhead() {
        return (long) stores.get().size() * DATABASE_OVERHEAD + indexBytes.getAsLong();
    }

    public long peak() {
        return peak.get();
    }

    /** Notes that about that many bytes have been written, and checks the heap. */
    public void charge(long bytes) {
        if (credit.addAndGet(-bytes) < 0 && !has(REVIEW_DUE)) {
            set(REVIEW_DUE, true);
        }
        if (!has(HEAP_FULL) && !heap.hasRoomForData(0)) {
            set(HEAP_FULL, true);
            LOG.warn("The Java heap is full. Commands that add data are refused until some is deleted");
        }
    }

    /** How many bytes a thread may write before it has to {@link #charge} them. */
    long chargeInterval() {
        return chargeInterval;
    }

    /** Whether a store on the heap has free space or deleted values to give back. Expired keys do not count. */
    private boolean isCompacting() {
        for (LockedStore store : stores.get()) {
            boolean onHeap = store.wasEverFilled() && store.isOnHeap();
            for (int partition = 0; onHeap && partition < PartitionLocks.COUNT; partition++) {
                if (store.store().hasChores(partition, 0)) {
                    wasCompacting = true;
                    return true;
                }
            }
        }
        if (wasCompacting) {
            wasCompacting = false;
            heap.noteRelease();
        }
        return false;
    }

    private boolean has(int bits) {
        return (state.get() & bits) != 0;
    }

    private void set(int bit, boolean on) {
        state.updateAndGet(bits -> on ? bits | bit : bits & ~bit);
    }
}
