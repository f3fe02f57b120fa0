package io.mortise.core.lock;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lets the gate's owner wait for work that needs the gate. While the loan is open, borrowers on any thread run one at a
 * time as if they held the gate, and everybody else stays out.
 */
public final class GateLoan {

    private final ReentrantLock turn = new ReentrantLock(true);
    private final Set<BlockingLocks> waiting = ConcurrentHashMap.newKeySet();
    private volatile boolean open;

    /** Lends the gate, which the caller holds, while the action runs. Returns once the last borrower has finished. */
    public void during(Runnable action) {
        open = true;
        try {
            waiting.forEach(BlockingLocks::wake);
            action.run();
        } finally {
            end();
        }
    }

    /** Like {@link BlockingLocks#withGate}, but borrows the gate if it is on loan. */
    public void withGate(BlockingLocks locks, Runnable action) {
        waiting.add(locks);
        try {
            boolean ran = false;
            while (!ran) {
                ran = open ? borrow(locks, action) : locks.withGateUnless(() -> open, action);
            }
        } finally {
            waiting.remove(locks);
        }
    }

    /** Whether the gate is on loan, and this thread is not using it already. */
    public boolean isAvailable() {
        return open && !isBorrowedByCurrentThread();
    }

    public boolean isBorrowedByCurrentThread() {
        return turn.isHeldByCurrentThread();
    }

    /** The lock is fair, so a borrower that takes turn after turn cannot put this off. */
    private void end() {
        turn.lock();
        try {
            open = false;
        } finally {
            turn.unlock();
        }
    }

    private boolean borrow(BlockingLocks locks, Runnable action) {
        turn.lock();
        try {
            if (!open) {
                return false;
            }
            locks.withBorrowedGate(action);
            return true;
        } finally {
            turn.unlock();
        }
    }
}
