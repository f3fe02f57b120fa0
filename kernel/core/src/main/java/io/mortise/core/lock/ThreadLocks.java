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
        return partitionOf(key.slot());
    }

    /** The set that holds only the slot's partition. */
    public static long partitionOf(int slot) {
        return 1L << (slot & (PartitionLocks.COUNT - 1));
    }

    /** Shares the gate if that takes no waiting, and the ticket has nothing to do with the whole gate. */
    public boolean tryShare(Ticket ticket) {
        return !exclusive && !ticket.presented && gate.tryShare(pass);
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

    /** Like {@link #tryLock(PartitionLocks, long, Ticket)}, but gives up at once on a single partition that is held. */
    public boolean tryLockNow(PartitionLocks locks, long partitions) {
        if (Long.bitCount(partitions) != 1) {
            return lockAll(locks, partitions) == 0;
        }
        if (!locks.tryLockNow(Long.numberOfTrailingZeros(partitions))) {
            return false;
        }
        use(locks);
        heldPartitions = partitions;
        return true;
    }

    /** Takes one partition in the midst of a command that holds none. */
    public boolean tryLock(PartitionLocks locks, int partition) {
        return lockAll(locks, 1L << partition) == 0;
    }

    /** Releases the partitions. */
    public void unlock() {
        long bits = heldPartitions;
        heldPartitions = 0;
        if (Long.bitCount(bits) == 1) {
            requireNonNull(store).unlock(Long.numberOfTrailingZeros(bits));
            return;
        }
        for (; bits != 0; bits &= bits - 1) {
            requireNonNull(store).unlock(Long.numberOfTrailingZeros(bits));
        }
    }

    /** Whether the thread holds the whole gate. */
    public boolean isExclusive() {
        return exclusive;
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean holds(PartitionLocks locks, int partition) {
        return (store == locks && (heldPartitions & (1L << partition)) != 0) || exclusive;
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
    private long lockAll(PartitionLocks locks, long partitions) {
        use(locks);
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

    @SuppressWarnings("ReferenceEquality") // A needless store of a reference costs a write barrier.
    private void use(PartitionLocks locks) {
        if (store != locks) {
            store = locks;
        }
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
