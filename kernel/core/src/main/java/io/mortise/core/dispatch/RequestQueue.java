package io.mortise.core.dispatch;

import org.jspecify.annotations.Nullable;

/** The requests of one connection that have not replied yet, with the weight of those that had to wait. */
final class RequestQueue {

    private @Nullable Request head;
    private @Nullable Request tail;
    private long backlog;

    @Nullable
    Request first() {
        return head;
    }

    /** About how much memory the waiting requests take. */
    long backlog() {
        return backlog;
    }

    /** Adds a request, which is weighed only if it cannot run at once. */
    void add(Request request, boolean waits) {
        if (tail == null) {
            head = request;
        } else {
            tail.next = request;
        }
        tail = request;
        if (waits) {
            backlog += request.weight();
        }
    }

    /** Drops the requests before that one, or all of them. */
    void advanceTo(@Nullable Request next) {
        for (Request done = head; backlog > 0 && done != null && !done.equals(next); done = done.next) {
            backlog = Math.max(0, backlog - done.weight());
        }
        head = next;
        if (next == null) {
            tail = null;
            backlog = 0;
        }
    }
}
