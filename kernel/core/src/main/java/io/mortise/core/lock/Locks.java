package io.mortise.core.lock;

import static java.util.Objects.requireNonNull;

import io.mortise.core.lock.Gate.Ticket;
import org.jspecify.annotations.Nullable;

/**
 * What one thread holds: a share of the gate with some partitions of one store, or the whole gate. Partitions are taken
 * in ascending order, all or none, and kept for one command. The gate is kept for a run of commands, until {@link #leave}.
 */
public final class Locks implements AutoCloseable {

    /** Whoever has been refused partitions more often than this takes the gate instead, which is fair. */
    public static final int PATIENCE = 50;

    private final Gate gate;
    private final Gate.Pass pass;

    /** One bit for each partition. */
    private long wanted;

    private @Nullable PartitionLocks store;
    private boolean alone;

    public Locks(Gate gate) {
        this.gate = gate;
        this.pass = gate.issuePass();
    }

    /** Shares the gate; or, if the ticket has become its owner, waits for the others to leave. */
    public Outcome enter(Ticket ticket) {
        if (alone) {
            return Outcome.HELD;
        }
        if (ticket.presented && gate.isOwnedBy(ticket)) {
            return awaitEmpty();
        }
        while (!gate.tryShare(pass)) {
            if (!Spin.until(gate::isOpen) && gate.wakeWhenOpen(ticket)) {
                ticket.presented = true;
                return Outcome.AWAIT_WAKE;
            }
        }
        return Outcome.HELD;
    }

    /** Takes the whole gate. Whatever was seen under a share may have changed by the time it is held. */
    public Outcome takeGate(Ticket ticket) {
        if (alone) {
            return Outcome.HELD;
        }
        pass.inside = false;
        ticket.presented = true;
        return gate.claim(ticket) ? awaitEmpty() : Outcome.AWAIT_WAKE;
    }

    /** Adds a partition to those that {@link #tryLock} takes. */
    public void want(int partition) {
        wanted |= 1L << partition;
    }

    /** Takes the wanted partitions of the store. If that fails, none is held or wanted. */
    @SuppressWarnings("ReferenceEquality") // A needless store of a reference costs a write barrier.
    public boolean tryLock(PartitionLocks locks) {
        if (store != locks) {
            store = locks;
        }
        for (long bits = wanted; bits != 0; bits &= bits - 1) {
            if (!locks.tryLock(Long.numberOfTrailingZeros(bits))) {
                wanted &= ~bits;
                unlock();
                return false;
            }
        }
        return true;
    }

    /** Releases the partitions. */
    public void unlock() {
        for (long bits = wanted; bits != 0; bits &= bits - 1) {
            requireNonNull(store).unlock(Long.numberOfTrailingZeros(bits));
        }
        wanted = 0;
    }

    /** Whether the thread holds the whole gate. */
    public boolean isAlone() {
        return alone;
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean holds(PartitionLocks locks, int partition) {
        return alone || (store == locks && (wanted & (1L << partition)) != 0);
    }

    /** Leaves the gate, and gives up whatever the ticket has. */
    public void leave(Ticket ticket) {
        stepAside();
        if (ticket.presented) {
            ticket.presented = false;
            gate.surrender(ticket);
        }
    }

    /** Leaves the gate, while a ticket that is to try again keeps its place. */
    public void stepAside() {
        if (alone) {
            alone = false;
            gate.setAlone(null);
        }
        if (pass.inside) {
            pass.inside = false;
        }
    }

    /** Runs the action as if the thread held the whole gate, which its owner has lent. */
    void withBorrowedGate(Runnable action) {
        alone = true;
        try {
            action.run();
        } finally {
            alone = false;
        }
    }

    /** Ends the thread's use of the gate. */
    @Override
    public void close() {
        gate.withdraw(pass);
    }

    private Outcome awaitEmpty() {
        alone = gate.isEmpty() || Spin.until(gate::isEmpty);
        if (alone) {
            gate.setAlone(Thread.currentThread());
        }
        return alone ? Outcome.HELD : Outcome.RETRY_SOON;
    }

    /** How an attempt to lock ended. */
    public enum Outcome {
        HELD,
        /** The ticket will be woken. */
        AWAIT_WAKE,
        /** The ticket owns the gate, but a long command is still inside. */
        RETRY_SOON,
        /** Another thread holds one of the partitions. */
        CONTENDED
    }
}
