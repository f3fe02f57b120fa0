package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Expiry;
import java.util.function.LongConsumer;

/** A partition's keys that expire, or have fields that do. The tree's keys are the first such time and a record's id. */
final class Deadlines {

    final Tree tree;

    /** No deadline is before this time. It is read without the lock. */
    private volatile long earliest = Expiry.NEVER;

    Deadlines(Tree tree) {
        this.tree = tree;
    }

    boolean mayBeDue(long now) {
        return Expiry.hasPassed(earliest, now);
    }

    /** Notes a deadline that the tree has or is about to get. */
    void expect(long deadline) {
        if (Long.compareUnsigned(deadline, earliest) < 0) {
            earliest = deadline;
        }
    }

    /** Changes a record's deadline. Either may be {@link Expiry#NEVER}. */
    void move(long id, long from, long to) {
        if (from != to && from != Expiry.NEVER) {
            tree.remove(Packing.pack(from, id));
        }
        if (from != to && to != Expiry.NEVER) {
            tree.put(Packing.pack(to, id), Bytes.EMPTY);
        }
    }

    /** Visits the ids of the first records whose deadline has passed. */
    void visitDue(long now, int limit, LongConsumer visitor) {
        refresh();
        for (long rank = 0; rank < Math.min(limit, tree.size()) && Expiry.hasPassed(timeAt(rank), now); rank++) {
            visitor.accept(Packing.number(tree.key(rank), 1));
        }
    }

    /** Catches up with deadlines that have gone. */
    void refresh() {
        earliest = tree.isEmpty() ? Expiry.NEVER : timeAt(0);
    }

    private long timeAt(long rank) {
        return Packing.number(tree.key(rank), 0);
    }
}
