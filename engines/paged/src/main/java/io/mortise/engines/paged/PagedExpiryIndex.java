package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Expiry;
import java.util.function.LongConsumer;

/** The keys of a partition that expire, or have fields that expire. Each key of the tree is the earliest such time and the id of the key's record. */
final class PagedExpiryIndex {

    final BTree tree;

    /** No deadline is before this time. It is read without the lock. */
    private volatile long earliest = Expiry.NEVER;

    PagedExpiryIndex(BTree tree) {
        this.tree = tree;
    }

    boolean mayBeDue(long now) {
        return Expiry.hasPassed(earliest, now);
    }

    /** Lowers {@link #earliest} for a deadline that is in the tree, or is about to be added. */
    void noteDeadline(long deadline) {
        if (Long.compareUnsigned(deadline, earliest) < 0) {
            earliest = deadline;
        }
    }

    /** Changes a record's deadline. Either may be {@link Expiry#NEVER}. */
    void move(long id, long from, long to) {
        if (from != to && from != Expiry.NEVER) {
            tree.remove(BigEndian.pack(from, id));
        }
        if (from != to && to != Expiry.NEVER) {
            tree.put(BigEndian.pack(to, id), Bytes.EMPTY);
        }
    }

    /** Visits the ids of the first records whose deadline has passed. */
    void visitDue(long now, int limit, LongConsumer visitor) {
        refresh();
        for (long rank = 0; rank < Math.min(limit, tree.size()) && Expiry.hasPassed(timeAt(rank), now); rank++) {
            visitor.accept(BigEndian.number(tree.key(rank), 1));
        }
    }

    /** Recomputes {@link #earliest}, which is too early after a deadline has been removed. */
    void refresh() {
        earliest = tree.isEmpty() ? Expiry.NEVER : timeAt(0);
    }

    private long timeAt(long rank) {
        return BigEndian.number(tree.key(rank), 0);
    }
}
