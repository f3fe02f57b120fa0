package io.mortise.core.lock;

import io.mortise.core.lock.Gate.Ticket;
import io.mortise.core.lock.Locks.Outcome;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes locks for a background thread, which can afford to wait. */
public final class PatientLocks {

    private static final long RETRY_NANOS = 100_000;

    private final Locks locks;
    private final Semaphore wakes = new Semaphore(0);
    private final Ticket ticket = new Ticket(wakes::release);

    public PatientLocks(Locks locks) {
        this.locks = locks;
    }

    /** Runs the action while no command runs. */
    public void withGate(Runnable action) {
        try {
            await(locks::takeGate);
            action.run();
        } finally {
            locks.leave(ticket);
        }
    }

    /** Runs the action with one partition locked. The store is chosen once the gate is shared, as stores are swapped. */
    public void withPartition(Supplier<PartitionLocks> store, int partition, Runnable action) {
        try {
            while (!tryPartition(store, partition)) {
                locks.leave(ticket);
                LockSupport.parkNanos(RETRY_NANOS);
            }
            action.run();
        } finally {
            locks.unlock();
            locks.leave(ticket);
        }
    }

    private boolean tryPartition(Supplier<PartitionLocks> store, int partition) {
        await(locks::enter);
        PartitionLocks chosen = store.get();
        locks.want(partition);
        return locks.tryLock(chosen);
    }

    private void await(Function<Ticket, Outcome> attempt) {
        for (Outcome outcome = attempt.apply(ticket); outcome != Outcome.HELD; outcome = attempt.apply(ticket)) {
            if (outcome == Outcome.AWAIT_WAKE) {
                wakes.acquireUninterruptibly();
            } else {
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }
}
