package io.mortise.core.lock;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Lets many threads run commands side by side, or one run alone.
 *
 * <p>Each thread has a {@link Pass} of its own, which it raises to come in, so sharing writes no common cache line. A
 * claimant first becomes the owner, which stops others from coming in, and then waits for the passes to drop. Both
 * sides write their own flag before they read the other's, so at least one sees the other.
 *
 * <p>Waiting is by {@link Ticket}, not by thread, and takes turns: when an owner leaves, everybody who waited to share
 * has one turn before the next claimant is let in, and claimants go in order. Nobody starves.
 */
public final class Gate {

    private final List<Pass> passes = new CopyOnWriteArrayList<>();
    private final Set<Ticket> sharers = new LinkedHashSet<>();
    private final Set<Ticket> claimants = new LinkedHashSet<>();
    private int turnsOwed;
    private volatile @Nullable Ticket owner;
    private long closures;

    /** The thread that has the whole gate, if any. */
    private volatile @Nullable Thread alone;

    Pass issuePass() {
        Pass pass = new Pass();
        passes.add(pass);
        return pass;
    }

    void withdraw(Pass pass) {
        passes.remove(pass);
    }

    boolean isOpen() {
        return owner == null;
    }

    /** A number that stays the same for as long as one owner keeps the others out, or 0 while the gate is open. */
    public synchronized long closure() {
        return isOpen() ? 0 : closures;
    }

    /** Whether this thread shares the gate or has it whole, so that it would wait for itself if it claimed the gate. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isHeldByCurrentThread() {
        Thread current = Thread.currentThread();
        return alone == current || passes.stream().anyMatch(pass -> pass.inside && pass.thread == current);
    }

    void setAlone(@Nullable Thread thread) {
        alone = thread;
    }

    boolean isOwnedBy(Ticket ticket) {
        return ticket.equals(owner);
    }

    /** Comes in, or stays in, unless the gate has an owner. */
    @SuppressWarnings("ReferenceEquality") // A needless store of a reference costs a write barrier.
    boolean tryShare(Pass pass) {
        if (!pass.inside) {
            if (pass.thread != Thread.currentThread()) {
                pass.thread = Thread.currentThread();
            }
            pass.inside = true;
        }
        if (isOpen()) {
            return true;
        }
        pass.inside = false;
        return false;
    }

    /** Has the ticket woken when the gate opens, and returns false if it is open already. */
    synchronized boolean wakeWhenOpen(Ticket ticket) {
        if (isOpen()) {
            return false;
        }
        sharers.add(ticket);
        return true;
    }

    /** Makes the ticket the owner, or queues it to be woken as the owner. */
    synchronized boolean claim(Ticket ticket) {
        if (!isOwnedBy(ticket)) {
            claimants.add(ticket);
            endTurn(ticket);
            promoteClaimant(ticket);
        }
        return isOwnedBy(ticket);
    }

    /** Whether everybody has left, so that the owner is alone. */
    boolean isEmpty() {
        for (Pass pass : passes) {
            if (pass.inside) {
                return false;
            }
        }
        return true;
    }

    /** Gives up whatever the ticket owns, is owed, or waits for. */
    synchronized void surrender(Ticket ticket) {
        sharers.remove(ticket);
        claimants.remove(ticket);
        endTurn(ticket);
        if (isOwnedBy(ticket)) {
            owner = null;
            turnsOwed = sharers.size();
            for (Ticket sharer : sharers) {
                sharer.owedTurn = true;
                sharer.wake.run();
            }
            sharers.clear();
        }
        promoteClaimant(ticket);
    }

    private void endTurn(Ticket ticket) {
        if (ticket.owedTurn) {
            ticket.owedTurn = false;
            turnsOwed--;
        }
    }

    private void promoteClaimant(Ticket awake) {
        if (isOpen() && turnsOwed == 0 && !claimants.isEmpty()) {
            Ticket next = claimants.iterator().next();
            claimants.remove(next);
            owner = next;
            closures++;
            if (!next.equals(awake)) {
                next.wake.run();
            }
        }
    }

    /** A thread's flag. The padding keeps two flags off one cache line. */
    @SuppressWarnings("unused")
    static final class Pass {
        volatile boolean inside;

        /** The thread that last came in with the pass. It is written before {@link #inside}. */
        @Nullable
        Thread thread;

        private long pad1, pad2, pad3, pad4, pad5, pad6, pad7;
    }

    /** A place in the queue for one session or background task. */
    public static final class Ticket {

        private final Runnable wake;
        private boolean owedTurn;

        /** Whether the gate may know the ticket. Only the ticket's user reads and writes it. */
        boolean presented;

        /** The action is run when the holder should try again, which it must then do. It must be quick and not throw. */
        public Ticket(Runnable wake) {
            this.wake = wake;
        }
    }
}
