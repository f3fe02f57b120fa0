package io.mortise.core.keyspace;

import io.mortise.api.memory.Governor;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.memory.Heap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How far the data may grow before somebody looks. Each thread adds up roughly what it writes, and hands that in once it
 * passes the grain. The heap is checked then, and the governor is due when its credit is spent. So a command on a server
 * with room only reads {@link #alarms()}.
 */
public final class Budget {

    private static final Logger LOG = LoggerFactory.getLogger(Budget.class);
    private static final String OVER_MAXMEMORY = "OOM command not allowed when used memory > 'maxmemory'.";

    /** What a stored element takes besides its bytes, generously. */
    static final int ELEMENT_OVERHEAD = 48;

    private static final int GRAINS_PER_CREDIT = 8;
    private static final int REVIEW_DUE = 1;
    private static final int OVER_LIMIT = 1 << 1;
    private static final int HEAP_FULL = 1 << 2;
    private static final int EVICTING = 1 << 3;

    private final Databases databases;
    private final Heap heap = new Heap();
    private final AtomicInteger alarms = new AtomicInteger();
    private final AtomicLong credit = new AtomicLong(Long.MAX_VALUE);
    private volatile long grain = Heap.LARGE;
    private volatile @Nullable Governor governor;
    private volatile long peak;
    private volatile boolean wasCompacting;
    private volatile boolean snapshotHoldsOldValues;

    Budget(Databases databases) {
        this.databases = databases;
    }

    public Heap heap() {
        return heap;
    }

    /** Zero while no command has to be held up or refused. */
    public int alarms() {
        return alarms.get();
    }

    public void govern(@Nullable Governor chosen) {
        governor = chosen;
        credit.set(0);
        set(REVIEW_DUE, true);
    }

    /** Whether the governor is to be asked before a command, which then needs the gate. */
    public boolean wantsReview(boolean mayAddData) {
        return has(mayAddData ? REVIEW_DUE | OVER_LIMIT : REVIEW_DUE) && !databases.isExpirySuspended();
    }

    /** Asks the governor. The step holds the gate. A governor that fails lets no data in. */
    public void review(Step step) {
        Governor asked = governor;
        long allowed = Governor.OVER_LIMIT;
        KernelCensus census = new KernelCensus(step);
        try {
            allowed = asked == null ? Long.MAX_VALUE : asked.review(census);
        } catch (RuntimeException | LinkageError e) {
            LOG.error("The memory governor failed", e);
        }
        if (allowed == Governor.UNFINISHED) {
            // Writers may use half of what has been freed, so they make progress while the data still shrinks.
            credit.addAndGet(census.bytesFreed() / 2);
        } else {
            credit.set(allowed);
        }
        set(EVICTING, allowed == Governor.UNFINISHED);
        grain = Math.min(allowed / GRAINS_PER_CREDIT, Heap.LARGE);
        set(OVER_LIMIT, allowed < 0);
        set(REVIEW_DUE, allowed == Governor.UNFINISHED);
    }

    /**
     * Whether a command that may add data has to wait, because the server is about to free the memory that it lacks:
     * by eviction, by compacting a store, or by ending a snapshot.
     */
    public boolean isFreeingMemory() {
        if (has(EVICTING) && credit.get() < 0 && !databases.isExpirySuspended()) {
            return true;
        }
        return isHeapFull() && (snapshotHoldsOldValues || isCompacting());
    }

    /** Whether a store on the heap has free space or deleted values to give back. Expired keys do not count. */
    private boolean isCompacting() {
        for (Database database : databases.all()) {
            Contents contents = database.contents();
            boolean onHeap = contents.wasEverFilled() && !contents.engine.isPersistent();
            for (int partition = 0; onHeap && partition < PartitionLocks.COUNT; partition++) {
                if (contents.store.hasChores(partition, 0)) {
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

    /** Notes that a snapshot has set old values aside, or that it has ended. */
    void setSnapshotHoldsOldValues(boolean holds) {
        if (holds != snapshotHoldsOldValues) {
            if (!holds) {
                heap.noteRelease();
            }
            snapshotHoldsOldValues = holds;
        }
    }

    /** The error for a command that may add data, or null. */
    public @Nullable String refusal() {
        boolean isOver = has(OVER_LIMIT) && !databases.isExpirySuspended();
        return isOver ? OVER_MAXMEMORY : isHeapFull() ? Heap.FULL : null;
    }

    public boolean isHeapFull() {
        if (has(HEAP_FULL) && heap.hasRecovered()) {
            set(HEAP_FULL, false);
        }
        return has(HEAP_FULL);
    }

    /** The caller holds the gate. */
    public long bytesUsed() {
        long used = overhead();
        for (Database database : databases.all()) {
            used += database.contents().store().bytesUsed();
        }
        peak = Math.max(peak, used);
        return used;
    }

    /** The part of {@link #bytesUsed()} that is not data. */
    public long overhead() {
        return (long) databases.all().size() * Database.OVERHEAD;
    }

    public long peak() {
        return peak;
    }

    long grain() {
        return grain;
    }

    void charge(long bytes) {
        if (credit.addAndGet(-bytes) < 0 && !has(REVIEW_DUE)) {
            set(REVIEW_DUE, true);
        }
        if (!has(HEAP_FULL) && !heap.hasRoomForData(0)) {
            set(HEAP_FULL, true);
            LOG.warn("The Java heap is full. Commands that add data are refused until some is deleted");
        }
    }

    private boolean has(int alarm) {
        return (alarms.get() & alarm) != 0;
    }

    private void set(int alarm, boolean on) {
        alarms.updateAndGet(raised -> on ? raised | alarm : raised & ~alarm);
    }
}
