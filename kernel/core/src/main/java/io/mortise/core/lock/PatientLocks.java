package io.mortise.core.lock;

import io.mortise.core.lock.Gate.Ticket;
import io.mortise.core.lock.Locks.Outcome;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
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
        withGateUnless(() -> false, action);
    }

    /** Like {@link #withGate}, but returns false without running the action once there is a reason to give up. */
    boolean withGateUnless(BooleanSupplier givesUp, Runnable action) {
        try {
            if (!awaitUnless(givesUp, (own, insist) -> locks.takeGate(own))) {
                return false;
            }
            action.run();
            return true;
        } finally {
            leave();
        }
    }

    void withBorrowedGate(Runnable action) {
        locks.withBorrowedGate(action);
    }

    /** Runs the action with one partition locked. The store is chosen once the gate is shared, as stores are swapped. */
    public void withPartition(Supplier<PartitionLocks> store, int partition, Runnable action) {
        try {
            await((own, insist) -> insist ? locks.takeGate(own) : tryPartition(store, partition));
            action.run();
        } finally {
            locks.unlock();
            leave();
        }
    }

    /** Repeats the attempt until it succeeds. */
    public void await(Attempt attempt) {
        awaitUnless(() -> false, attempt);
    }

    /** Repeats the attempt until it succeeds, or returns false once there is a reason to give up. */
    public boolean awaitUnless(BooleanSupplier givesUp, Attempt attempt) {
        int refusals = 0;
        while (!givesUp.getAsBoolean()) {
            Outcome outcome = attempt.lock(ticket, refusals > Locks.PATIENCE);
            if (outcome == Outcome.HELD) {
                return true;
            }
            if (outcome == Outcome.CONTENDED) {
                refusals++;
                leave();
            }
            if (outcome == Outcome.AWAIT_WAKE) {
                wakes.acquireUninterruptibly();
            } else {
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
        return false;
    }

    /** Has a thread that waits see whether it should give up. Safe from anywhere. */
    public void rouse() {
        wakes.release();
    }

    /** Leaves the gate. */
    public void leave() {
        locks.leave(ticket);
    }

    private Outcome tryPartition(Supplier<PartitionLocks> store, int partition) {
        Outcome entry = locks.enter(ticket);
        if (entry != Outcome.HELD || locks.isAlone()) {
            return entry;
        }
        PartitionLocks chosen = store.get();
        locks.want(partition);
        return locks.tryLock(chosen) ? Outcome.HELD : Outcome.CONTENDED;
    }

    /** One try at some locks. */
    public interface Attempt {
        /** Tries with the ticket; {@code insist} says that partitions have been refused too often. */
        Outcome lock(Ticket ticket, boolean insist);
    }
}
