package io.mortise.replication;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The time until which no in-sync replica can have taken a write as this primary's successor.
 *
 * <p>The primary asks by putting {@code REPLCONF GETACK <milliseconds>} into the stream, which is an ordinary
 * {@code GETACK} to Redis. A replica that reads it makes a {@link LeasePromise} for that long, and acknowledges. The
 * primary counts the lease from before it asked, and uses only nine tenths of it. So the lease is safe as long as no
 * replica's monotonic clock runs a tenth faster than the primary's. The clocks need not show the same time.
 *
 * <p>The monitor of {@link AcknowledgementBarrier} guards this object, except for {@link #isHeld}.
 */
final class PrimaryLease {

    static final long LONGEST_MILLIS = 2000;

    private static final long SHORTEST_MILLIS = 500;
    private static final int REQUESTS_PER_LEASE = 4;
    private static final long NEVER = Long.MIN_VALUE / 2;

    private final ReplicationStream history;
    private final LeasePromise ownPromise;
    private final Deque<Request> unanswered = new ArrayDeque<>();
    private volatile long until = NEVER;
    private long millis = LONGEST_MILLIS;
    private long requestedAt = NEVER;

    PrimaryLease(ReplicationStream history, LeasePromise ownPromise) {
        this.history = history;
        this.ownPromise = ownPromise;
    }

    boolean isHeld() {
        return ReplicationContext.now() < until;
    }

    /** Makes the lease short enough to have ended when a silent primary is replaced. */
    void fitInto(long timeoutMillis) {
        millis = Math.max(SHORTEST_MILLIS, Math.min(timeoutMillis / 2, LONGEST_MILLIS));
    }

    /** Forgets what was granted, and asks again. A replica that has only just synced has seen no earlier request. */
    void restart() {
        until = NEVER;
        unanswered.clear();
        request();
    }

    void renewIfDue() {
        if (ReplicationContext.now() - requestedAt >= millis / REQUESTS_PER_LEASE) {
            request();
        }
    }

    /** Frees the replicas of their promise. No read may run from now until {@link #restart}, so the lease counts as held. */
    void giveBack() {
        unanswered.clear();
        until = Long.MAX_VALUE;
        history.requestLease(ownPromise.remainingMillis());
    }

    /** Notes that all the required replicas have acknowledged the offset. Returns whether that has revived the lease. */
    boolean acknowledged(long offset) {
        if (unanswered.isEmpty() || unanswered.element().offset > offset) {
            return false;
        }
        long before = until;
        while (!unanswered.isEmpty() && unanswered.element().offset <= offset) {
            until = unanswered.remove().until;
        }
        return ReplicationContext.now() >= before;
    }

    private void request() {
        long now = ReplicationContext.now();
        long end = now + millis / 10 * 9;
        // The new promise replaces the earlier ones, also if it is shorter.
        until = Math.min(until, end);
        unanswered.removeIf(request -> request.until < now || request.until > end);
        // This server's promise to the primary before it is passed on, in case this server is replaced too.
        if (history.requestLease(Math.max(millis, ownPromise.remainingMillis()))) {
            unanswered.add(new Request(history.offset(), end));
            requestedAt = now;
        }
    }

    /** Once the offset is acknowledged, the lease lasts until that time. */
    private record Request(long offset, long until) {}
}
