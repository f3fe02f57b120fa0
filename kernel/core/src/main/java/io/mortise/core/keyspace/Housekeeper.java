package io.mortise.core.keyspace;

import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.lock.PatientLocks;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The background thread that reclaims expired keys and free space. It holds one partition at a time, briefly, and works
 * for at most half of each period, so that a mass expiry leaves the clients their share of even a single core.
 */
public final class Housekeeper implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);
    private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long SHIFT_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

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
            } catch (RuntimeException | OutOfMemoryError e) {
                LOG.error("Housekeeping failed", e);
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
                if (database.contents().store.hasChores(partition, now)) {
                    sweep(database, partition);
                    worked = true;
                }
            }
        }
        return worked;
    }

    /** Lets the governor catch up while no client asks it, and tells whether it has more to do. */
    private boolean review() {
        Budget budget = databases.budget();
        if (budget.wantsReview(true)) {
            locks.withGate(() -> {
                if (budget.wantsReview(true)) {
                    budget.review(step);
                    step.finish();
                }
            });
            rest(SHIFT_NANOS);
        }
        return budget.wantsReview(false);
    }

    private void sweep(Database database, int partition) {
        locks.withPartition(() -> database.contents().locks, partition, () -> Reaper.sweep(step, database, partition));
        if (System.nanoTime() - shiftStart > SHIFT_NANOS) {
            rest(SHIFT_NANOS);
        }
    }

    private void rest(long nanos) {
        LockSupport.parkNanos(nanos);
        shiftStart = System.nanoTime();
    }
}
