package io.mortise.core.connection;

import io.mortise.core.journal.KernelJournal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The connections of one I/O thread whose output waits for the journal. They are released by a task that runs after the
 * thread's batch, so one write or sync of the journal covers them all.
 */
final class HeldReplies {

    private final KernelJournal journal;
    private final EventLoop loop;
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private List<Holder> holders = new ArrayList<>();
    private volatile boolean waiting;
    private long safe;

    HeldReplies(KernelJournal journal, EventLoop loop) {
        this.journal = journal;
        this.loop = loop;
        journal.onAdvance(this::releaseSoon);
    }

    /** Whether output that has seen the journal up to the position can go out at once. */
    boolean isSafe(long position) {
        return position <= safe || !journal.isActive();
    }

    /** Adds a connection that held nothing before. */
    void add(Holder holder) {
        holders.add(holder);
        waiting = true;
    }

    /** Safe on any thread. */
    void releaseSoon() {
        if (waiting && !scheduled.get() && !scheduled.getAndSet(true)) {
            loop.execute(this::release);
        }
    }

    private void release() {
        scheduled.set(false);
        safe = journal.requestDurability(journal.position());
        long visible = journal.isStalled() ? journal.secureWhereNotStalled(journal.position()) : safe;
        List<Holder> candidates = holders;
        holders = new ArrayList<>();
        for (Holder holder : candidates) {
            if (!holder.release(safe, visible)) {
                holders.add(holder);
            }
        }
        waiting = !holders.isEmpty();
    }

    /** A connection's output. */
    interface Holder {

        /**
         * Sends what was held for up to that position of the journal, and tells whether nothing is held any more.
         *
         * @param visible how far the sinks that are not stalled have secured it, which is enough for others' writes
         */
        boolean release(long safe, long visible);
    }
}
