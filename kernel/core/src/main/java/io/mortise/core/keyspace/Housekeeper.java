package io.mortise.core.keyspace;

import io.mortise.core.bundle.FailureLog;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.lock.PatientLocks;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The background thread that reclaims expired keys and free space. It holds one partition at a time, briefly, and works
 * for at most half of each period, so that a mass expiry leaves the clients their share of even a single core.
 * Whatever an engine throws for one partition, the other partitions and the clock go on.
 */
public final class Housekeeper implements AutoCloseable {

    private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long SHIFT_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final FailureLog failures = new FailureLog(Housekeeper.class);
    private final Databases databases;
    private final Step step;
    private final PatientLocks locks;
    private final Thread thread = new Thread(this::run, "mortise-housekeeper");
    private volatile boolean closed;
    private long shiftStart;

    public Housekeeper(Databases databases) {
        this.databases = databases;
        this.step = new Step(databases);
        this.locks = new PatientLocks(step.locks);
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
                worked = round();
            } catch (Throwable e) {
                failures.failed("Housekeeping failed", e);
            }
            if (!worked) {
                rest(IDLE_NANOS);
            }
        }
    }

    /** Visits every partition once, and tells whether any had work. */
    private boolean round() {
        databases.tick();
        databases.statistics().sampleRates();
        boolean worked = review();
        for (Database database : databases.all()) {
            int partitions = database.contents().wasEverFilled() ? PartitionLocks.COUNT : 0;
            long now = databases.sweepClock(databases.coarseNow());
            for (int partition = 0; partition < partitions && !closed; partition++) {
                worked |= sweep(database, partition, now);
            }
        }
        return worked;
    }

    /** Lets the governor catch up while no client asks it, and tells whether it has more to do. */
    private boolean review() {
        Budget budget = databases.budget();
        if (budget.wantsReview(true)) {
            try {
                locks.withGate(() -> inStep(() -> {
                    if (budget.wantsReview(true)) {
                        budget.review(step);
                    }
                }));
            } catch (Throwable e) {
                failures.failed("Eviction failed", e);
                return false;
            }
            rest(SHIFT_NANOS);
        }
        return budget.wantsReview(false);
    }

    /** Does the partition's chores, and tells whether it had any and succeeded. */
    private boolean sweep(Database database, int partition, long now) {
        try {
            if (!database.contents().store.hasChores(partition, now)) {
                return false;
            }
            locks.withPartition(
                    () -> database.contents().locks,
                    partition,
                    () -> inStep(() -> Reaper.sweep(step, database, partition)));
        } catch (Throwable e) {
            failures.failed("Expiry failed in a partition of database " + database.index, e);
            return false;
        }
        if (System.nanoTime() - shiftStart > SHIFT_NANOS) {
            rest(SHIFT_NANOS);
        }
        return true;
    }

    /** What was deleted before a failure is journalled too, while its lock is held. */
    private void inStep(Runnable work) {
        try {
            work.run();
        } finally {
            step.finish();
        }
    }

    private void rest(long nanos) {
        LockSupport.parkNanos(nanos);
        shiftStart = System.nanoTime();
    }
}
