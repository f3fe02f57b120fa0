package io.mortise.core.dispatch;

import io.mortise.core.journal.KernelJournal;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The outlets of one lane that wait for the journal. They are released by a task that runs after the lane has served
 * every connection that was ready, so one write or sync of the journal covers them all.
 */
final class HeldReplies {

    private final KernelJournal journal;
    private final Executor thread;
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private Set<Outlet> outlets = new LinkedHashSet<>();
    private volatile boolean waiting;
    private long safe;

    HeldReplies(KernelJournal journal, Executor thread) {
        this.journal = journal;
        this.thread = thread;
        journal.onAdvance(this::scheduleRelease);
    }

    /** Whether output that has seen the journal up to the position can go out at once. */
    boolean isSafe(long position) {
        return position <= safe || !journal.isActive();
    }

    void add(Outlet outlet) {
        outlets.add(outlet);
        waiting = true;
        scheduleRelease();
    }

    private void scheduleRelease() {
        if (waiting && !scheduled.getAndSet(true)) {
            thread.execute(this::release);
        }
    }

    private void release() {
        scheduled.set(false);
        safe = journal.secure(journal.position());
        long visible = journal.isStalled() ? journal.secureWhereNotStalled(journal.position()) : safe;
        Set<Outlet> candidates = outlets;
        outlets = new LinkedHashSet<>();
        for (Outlet outlet : candidates) {
            if (!outlet.release(safe, visible)) {
                outlets.add(outlet);
            }
        }
        waiting = !outlets.isEmpty();
    }
}
