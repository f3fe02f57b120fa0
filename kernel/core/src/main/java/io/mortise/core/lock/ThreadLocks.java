package io.mortise.core.lock;

import static java.util.Objects.requireNonNull;

import io.mortise.api.keyspace.Key;
import io.mortise.core.lock.Gate.Ticket;
import org.jspecify.annotations.Nullable;

/**
 * What one thread holds: a share of the gate with some partitions of one store, or the whole gate. Partitions are taken
 * in ascending order, all or none, and kept for one command. The gate is kept for a run of commands, until {@link #leave}.
 *
 * <p>No method waits for longer than a brief spin. A set of partitions is a {@code long} with one bit for each.
 */
public final class ThreadLocks implements AutoCloseable {

    private final Gate gate;
    private final Gate.Pass pass;
    private long heldPartitions;
    private @Nullable PartitionLocks store;
    private boolean exclusive;

    /** The locks of a thread whose work is brief. */
    public ThreadLocks(Gate gate) {
        this(gate, false);
    }

    /** With {@code slow}, the locks of a thread whose commands may take long; see {@link Gate}. */
    public ThreadLocks(Gate gate, boolean slow) {
        this.gate = gate;
        this.pass = gate.issuePass(slow);
    }

    /** The set that holds only the key's partition. */
    public static long partitionOf(Key key) {
        return 1L << key.partition(PartitionLocks.COUNT);
    }

    /** Shares the gate; or, if the ticket has become its owner, waits for the others to leave. */
    public LockOutcome enter(Ticket ticket) {
        if (exclusive) {
            return LockOutcome.HELD;
        }
        if (ticket.presented && gate.isOwnedBy(ticket)) {
            return closeGate(ticket);
        }
        return gate.tryShare(pass) ? LockOutcome.HELD : awaitOpenGate(ticket);
    }

    /** Takes the whole gate. Whatever was seen under a share may have changed by the time it is held. */
    public LockOutcome takeGate(Ticket ticket) {
        if (exclusive) {
            return LockOutcome.HELD;
        }
        pass.inside = false;
        ticket.presented = true;
        return gate.claim(ticket) ? closeGate(ticket) : LockOutcome.AWAIT_WAKE;
    }

    /** Takes all the partitions or none, for a thread that shares the gate and holds no partition. */
    public boolean tryLock(PartitionLocks locks, long partitions, Ticket ticket) {
        long refused = lockAll(locks, partitions);
        if (refused == 0) {
            ticket.noteSuccess();
        } else {
            ticket.noteRefusal(locks.holder(Long.numberOfTrailingZeros(refused)));
        }
        return refused == 0;
    }

    /** Takes one partition in the midst of a command that holds none. */
    public boolean tryLock(PartitionLocks locks, int partition) {
        return lockAll(locks, 1L << partition) == 0;
    }

    /** Releases the partitions. */
    public void unlock() {
        for (long bits = heldPartitions; bits != 0; bits &= bits - 1) {
            requireNonNull(store).unlock(Long.numberOfTrailingZeros(bits));
        }
        heldPartitions = 0;
    }

    /** Whether the thread holds the whole gate. */
    public boolean isExclusive() {
        return exclusive;
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean holds(PartitionLocks locks, int partition) {
        return exclusive || (store == locks && (heldPartitions & (1L << partition)) != 0);
    }

    public boolean holdsPartitions() {
        return heldPartitions != 0;
    }

    /** Whether the ticket is the gate's owner, even if it still waits for others to leave. */
    public boolean ownsGate(Ticket ticket) {
        return gate.isOwnedBy(ticket);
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
        if (exclusive) {
            exclusive = false;
            gate.setExclusiveThread(null);
        }
        if (pass.inside) {
            pass.inside = false;
        }
    }

    /** Ends the thread's use of the gate. */
    @Override
    public void close() {
        gate.withdraw(pass);
    }

    /** Runs the action as if the thread held the whole gate, which its owner has lent. */
    void withBorrowedGate(Runnable action) {
        exclusive = true;
        try {
            action.run();
        } finally {
            exclusive = false;
        }
    }

    /** Returns 0, or else the partitions from the first that was refused on. */
    @SuppressWarnings("ReferenceEquality") // A needless store of a reference costs a write barrier.
    private long lockAll(PartitionLocks locks, long partitions) {
        if (store != locks) {
            store = locks;
        }
        for (long rest = partitions; rest != 0; rest &= rest - 1) {
            if (!locks.tryLock(Long.numberOfTrailingZeros(rest))) {
                heldPartitions = partitions & ~rest;
                unlock();
                return rest;
            }
        }
        heldPartitions = partitions;
        return 0;
    }

    private LockOutcome awaitOpenGate(Ticket ticket) {
        do {
            if (!Spin.until(() -> gate.isOpenTo(pass)) && gate.wakeWhenOpen(pass, ticket)) {
                ticket.presented = true;
                return LockOutcome.AWAIT_WAKE;
            }
        } while (!gate.tryShare(pass));
        return LockOutcome.HELD;
    }

    private LockOutcome closeGate(Ticket ticket) {
        pass.inside = false;
        exclusive = gate.tryClose() || Spin.until(gate::tryClose);
        if (!exclusive) {
            return LockOutcome.RETRY_SOON;
        }
        gate.setExclusiveThread(Thread.currentThread());
        ticket.noteSuccess();
        return LockOutcome.HELD;
    }
}
