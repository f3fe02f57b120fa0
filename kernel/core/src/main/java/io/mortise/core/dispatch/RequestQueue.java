package io.mortise.core.dispatch;

import io.mortise.api.bytes.Bytes;
import java.util.List;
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

    /** Adds requests, which are weighed only if they cannot run at once. */
    void add(List<Bytes[]> requests, boolean waiting) {
        Request last = tail;
        for (Bytes[] words : requests) {
            Request request = new Request(words);
            if (last == null) {
                head = request;
            } else {
                last.next = request;
            }
            last = request;
            backlog += waiting ? request.weight() : 0;
        }
        tail = last;
    }

    /** Weighs the requests that were expected to run at once, and have not. */
    void weighLeftovers() {
        for (Request left = backlog == 0 ? head : null; left != null; left = left.next) {
            backlog += left.weight();
        }
    }

    /** Drops the requests before that one, or all of them. None of those leads to a request that is added later. */
    void advanceTo(@Nullable Request next) {
        for (Request done = head; next != null && done != null && !done.equals(next); ) {
            Request following = done.next;
            done.next = null;
            backlog = backlog == 0 ? 0 : Math.max(0, backlog - done.weight());
            done = following;
        }
        head = next;
        if (next == null) {
            tail = null;
            backlog = 0;
        }
    }
}
