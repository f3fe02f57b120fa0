package io.mortise.core.lock;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Lets many threads run commands side by side, or one thread run alone.
 *
 * <p>Each thread has a {@link Pass} of its own, which it raises to come in, so sharing the gate writes no common cache
 * line. A claimant first becomes the owner, then closes the gate, and then waits for the passes to drop. Both sides write
 * their own flag before they read the other's, so at least one sees the other.
 *
 * <p>The gate closes in two steps. As soon as it has an owner, no slow command may start. Only when the running slow
 * commands have ended does it close to the I/O threads too. So a slow command and a waiting owner together do not stop
 * the server.
 *
 * <p>Waiting is by {@link Ticket}, not by thread, and takes turns: when an owner leaves, everybody who waited to share
 * has one turn before the next claimant is let in, and claimants go in order. Nobody starves.
 */
public final class Gate {

    private final List<Pass> passes = new CopyOnWriteArrayList<>();
    private final Set<Ticket> sharers = new LinkedHashSet<>();
    private final Set<Ticket> claimants = new LinkedHashSet<>();
    private int turnsOwed;
    private long ownerCount;
    private volatile @Nullable Ticket owner;
    private volatile boolean closedToAll;

    /** The thread that has the whole gate, if any. */
    private volatile @Nullable Thread exclusiveThread;

    /** 0 while the gate has no owner. Otherwise a number that differs from one owner to the next. */
    public synchronized long ownerNumber() {
        return owner == null ? 0 : ownerCount;
    }

    /** Whether this thread shares the gate or has it whole, so that it would wait for itself if it claimed the gate. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isHeldByCurrentThread() {
        Thread current = Thread.currentThread();
        return exclusiveThread == current || passes.stream().anyMatch(pass -> pass.inside && pass.thread == current);
    }

    /** Whether the current thread has the gate whole, so that no other command runs. */
    public boolean isExclusiveToCurrentThread() {
        return Thread.currentThread().equals(exclusiveThread);
    }

    Pass issuePass(boolean slow) {
        Pass pass = new Pass(slow);
        passes.add(pass);
        return pass;
    }

    void withdraw(Pass pass) {
        passes.remove(pass);
    }

    void setExclusiveThread(@Nullable Thread thread) {
        exclusiveThread = thread;
    }

    boolean isOpenTo(Pass pass) {
        return pass.slow ? owner == null : !closedToAll;
    }

    boolean isOwnedBy(Ticket ticket) {
        return ticket.equals(owner);
    }

    /** Comes in, or stays in, unless the gate is closed to the pass. */
    @SuppressWarnings("ReferenceEquality") // A needless store of a reference costs a write barrier.
    boolean tryShare(Pass pass) {
        if (!pass.inside) {
            if (pass.thread != Thread.currentThread()) {
                pass.thread = Thread.currentThread();
            }
            pass.inside = true;
        }
        if (isOpenTo(pass)) {
            return true;
        }
        pass.inside = false;
        return false;
    }

    /** Has the ticket woken when the gate opens, and returns false if it is open to the pass already. */
    synchronized boolean wakeWhenOpen(Pass pass, Ticket ticket) {
        if (isOpenTo(pass)) {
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

    /** For the owner: closes the gate as far as it may be closed by now, and tells whether everybody has left. */
    boolean tryClose() {
        if (!closedToAll) {
            if (hasPassInside(true)) {
                return false;
            }
            closedToAll = true;
        }
        return !hasPassInside(false);
    }

    /** Gives up whatever the ticket owns, is owed, or waits for. */
    synchronized void surrender(Ticket ticket) {
        sharers.remove(ticket);
        claimants.remove(ticket);
        endTurn(ticket);
        if (isOwnedBy(ticket)) {
            closedToAll = false;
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

    private boolean hasPassInside(boolean slow) {
        for (Pass pass : passes) {
            if (pass.slow == slow && pass.inside) {
                return true;
            }
        }
        return false;
    }

    private void endTurn(Ticket ticket) {
        if (ticket.owedTurn) {
            ticket.owedTurn = false;
            turnsOwed--;
        }
    }

    private void promoteClaimant(Ticket awake) {
        if (owner == null && turnsOwed == 0 && !claimants.isEmpty()) {
            Ticket next = claimants.iterator().next();
            claimants.remove(next);
            owner = next;
            ownerCount++;
            if (!next.equals(awake)) {
                next.wake.run();
            }
        }
    }

    /** A thread's flag. The padding keeps two flags off one cache line. */
    @SuppressWarnings("unused")
    static final class Pass {

        /** Whether the thread runs commands that may take long. */
        final boolean slow;

        volatile boolean inside;

        /** The thread that last came in with the pass. It is written before {@link #inside}. */
        @Nullable
        Thread thread;

        private long pad1, pad2, pad3, pad4, pad5, pad6, pad7;

        Pass(boolean slow) {
            this.slow = slow;
        }
    }

    /** A place in the queue for one session or background task. Apart from the gate, only its user touches it. */
    public static final class Ticket {

        /** A ticket that has lost this many races for its partitions takes the gate instead, which is fair. */
        private static final int MAX_LOST_RACES = 50;

        private final Runnable wake;
        private boolean owedTurn;
        private int lostRaces;
        private long lastHolder;

        /** Whether the gate may know the ticket. */
        boolean presented;

        /** The action is run when the holder should try again, which it must then do. It must be quick and not throw. */
        public Ticket(Runnable wake) {
            this.wake = wake;
        }

        /** Whether others keep taking the partitions that the ticket's user wants. */
        public boolean isStarving() {
            return lostRaces > MAX_LOST_RACES;
        }

        /** Waiting for one slow command is no lost race: the gate would not come sooner, and others would wait too. */
        void noteRefusal(long holder) {
            lostRaces += holder == lastHolder ? 0 : 1;
            lastHolder = holder;
        }

        public void noteSuccess() {
            lostRaces = 0;
        }
    }
}
