package io.mortise.core.lock;

import io.mortise.core.lock.Gate.Ticket;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes locks for a background thread, which can afford to wait for them. */
public final class BlockingLocks {

    private static final long RETRY_NANOS = 100_000;

    private final ThreadLocks locks;
    private final Semaphore wakes = new Semaphore(0);
    private final Ticket ticket = new Ticket(wakes::release);

    public BlockingLocks(ThreadLocks locks) {
        this.locks = locks;
    }

    /** Runs the action while no command runs, on a thread that has no locks of its own. */
    public static void withGate(Gate gate, Runnable action) {
        try (ThreadLocks locks = new ThreadLocks(gate)) {
            new BlockingLocks(locks).withGate(action);
        }
    }

    /** Runs the action beside ordinary commands, but not beside one that has the whole gate. */
    public static void withShare(Gate gate, Runnable action) {
        try (ThreadLocks locks = new ThreadLocks(gate)) {
            new BlockingLocks(locks).run(() -> false, locks::enter, action);
        }
    }

    /** Runs the action while no command runs. */
    public void withGate(Runnable action) {
        withGateUnless(() -> false, action);
    }

    /** Runs the action with one partition locked. The store is chosen once the gate is shared, as stores are swapped. */
    public void withPartition(Supplier<PartitionLocks> store, int partition, Runnable action) {
        run(() -> false, own -> own.isStarving() ? locks.takeGate(own) : tryPartition(store, partition), action);
    }

    /** Repeats the attempt until it succeeds, or returns false once there is a reason to give up. */
    public boolean awaitUnless(BooleanSupplier givesUp, Function<Ticket, LockOutcome> attempt) {
        while (!givesUp.getAsBoolean()) {
            LockOutcome outcome = attempt.apply(ticket);
            if (outcome == LockOutcome.HELD) {
                return true;
            }
            if (outcome == LockOutcome.CONTENDED) {
                leave();
            }
            if (outcome == LockOutcome.AWAIT_WAKE) {
                wakes.acquireUninterruptibly();
            } else {
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
        return false;
    }

    /** Has a thread that waits see whether it should give up. Safe on any thread. */
    public void wake() {
        wakes.release();
    }

    /** Leaves the gate. */
    public void leave() {
        locks.leave(ticket);
    }

    /** Like {@link #withGate}, but returns false without running the action once there is a reason to give up. */
    boolean withGateUnless(BooleanSupplier givesUp, Runnable action) {
        return run(givesUp, locks::takeGate, action);
    }

    void withBorrowedGate(Runnable action) {
        locks.withBorrowedGate(action);
    }

    private boolean run(BooleanSupplier givesUp, Function<Ticket, LockOutcome> attempt, Runnable action) {
        try {
            if (!awaitUnless(givesUp, attempt)) {
                return false;
            }
            action.run();
            return true;
        } finally {
            locks.unlock();
            leave();
        }
    }

    private LockOutcome tryPartition(Supplier<PartitionLocks> store, int partition) {
        LockOutcome entry = locks.enter(ticket);
        if (entry != LockOutcome.HELD || locks.isExclusive()) {
            return entry;
        }
        return locks.tryLock(store.get(), 1L << partition, ticket) ? LockOutcome.HELD : LockOutcome.CONTENDED;
    }
}
