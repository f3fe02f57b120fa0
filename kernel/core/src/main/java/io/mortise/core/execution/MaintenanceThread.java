package io.mortise.core.execution;

import io.mortise.api.engine.Partition;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.keyspace.Database;
import io.mortise.core.keyspace.Databases;
import io.mortise.core.keyspace.Evictor;
import io.mortise.core.keyspace.ExpirySuspension;
import io.mortise.core.keyspace.KeyRemover;
import io.mortise.core.lock.BlockingLocks;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.memory.MemoryBudget;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * The background thread that deletes expired keys, frees space, and lets eviction catch up. It holds one partition at a
 * time, briefly, and works for at most half of the time, so that a mass expiry leaves the clients their share of even a
 * single core. Whatever an engine throws for one partition, the other partitions and the clock go on.
 */
public final class MaintenanceThread implements AutoCloseable {

    private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** The thread works this long, and then sleeps as long. */
    private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final FailureLog failures = new FailureLog(MaintenanceThread.class);
    private final CommandExecutor executor;
    private final BlockingLocks locks;
    private final KeyRemover remover;
    private final Evictor evictor;
    private final Databases databases;
    private final MemoryBudget budget;
    private final ExpirySuspension expirySuspension;
    private final LongSupplier tick;
    private final Thread thread = new Thread(this::run, "mortise-maintenance");
    private volatile boolean closed;
    private long sliceStart;

    /** The tick advances the server's coarse clocks, and returns the time. */
    MaintenanceThread(
            CommandExecutor executor,
            KeyRemover remover,
            Evictor evictor,
            Databases databases,
            MemoryBudget budget,
            ExpirySuspension expirySuspension,
            LongSupplier tick) {
        this.executor = executor;
        this.locks = new BlockingLocks(executor.locks());
        this.remover = remover;
        this.evictor = evictor;
        this.databases = databases;
        this.budget = budget;
        this.expirySuspension = expirySuspension;
        this.tick = tick;
    }

    public void start() {
        thread.start();
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        while (!closed) {
            boolean worked = false;
            try {
                worked = visitAllPartitions();
            } catch (Throwable e) {
                failures.failed("Background maintenance failed", e);
            }
            if (!worked) {
                sleep(IDLE_NANOS);
            }
        }
    }

    /** Tells whether there was any work. */
    private boolean visitAllPartitions() {
        long now = tick.getAsLong();
        boolean worked = evict();
        for (Database database : databases.all()) {
            int partitions = database.store().wasEverFilled() ? PartitionLocks.COUNT : 0;
            for (int partition = 0; partition < partitions && !closed; partition++) {
                worked |= sweep(database, partition, now);
            }
        }
        return worked;
    }

    /** Lets the eviction policy catch up while no client asks it, and tells whether it has more to do. */
    private boolean evict() {
        if (budget.isReviewDue(true)) {
            try {
                locks.withGate(() -> inAtomicUnit(() -> {
                    if (budget.isReviewDue(true)) {
                        evictor.review();
                    }
                }));
            } catch (Throwable e) {
                failures.failed("Eviction failed", e);
                return false;
            }
            sleep(SLICE_NANOS);
        }
        return budget.isReviewDue(false);
    }

    /** Does a little of the partition's work, and tells whether it had any and succeeded. */
    private boolean sweep(Database database, int index, long now) {
        try {
            if (!database.store().store().hasChores(index, expirySuspension.sweepTime(now))) {
                return false;
            }
            locks.withPartition(() -> database.store().locks(), index, () -> {
                Partition partition = database.store().store().partition(index);
                inAtomicUnit(() -> remover.sweep(database, partition, expirySuspension, executor::commit));
                partition.tidy();
            });
        } catch (Throwable e) {
            failures.failed("Expiry failed in a partition of database " + database.index(), e);
            return false;
        }
        if (System.nanoTime() - sliceStart > SLICE_NANOS) {
            sleep(SLICE_NANOS);
        }
        return true;
    }

    /** What was deleted before a failure is journalled too, while its lock is held. */
    private void inAtomicUnit(Runnable work) {
        try {
            work.run();
        } finally {
            executor.commit();
        }
    }

    private void sleep(long nanos) {
        LockSupport.parkNanos(nanos);
        sliceStart = System.nanoTime();
    }
}
