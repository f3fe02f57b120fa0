package io.mortise.persistence;

import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.StreamId;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * Goes through the ids that are pending in any of a stream's groups, in step with its entries, to find those whose
 * entry is gone. It holds one id for each group.
 */
final class PendingIds {

    private final Queue<Cursor> cursors = new PriorityQueue<>(Comparator.comparing(Cursor::id));
    private boolean foundGone;

    PendingIds(List<ConsumerGroup> groups) {
        groups.forEach(group -> seek(group, StreamId.MIN));
    }

    /** Moves past the id of the stream's next entry. The visitor gets each id on the way there, once. */
    void passEntry(StreamId entry, Consumer<StreamId> gone) {
        while (!cursors.isEmpty() && !cursors.element().id().isAfter(entry)) {
            StreamId id = take();
            if (id.isBefore(entry)) {
                foundGone = true;
                gone.accept(id);
            }
        }
    }

    /** Visits the ids after the stream's last entry. */
    void passRest(Consumer<StreamId> gone) {
        while (!cursors.isEmpty()) {
            foundGone = true;
            gone.accept(take());
        }
    }

    boolean foundGone() {
        return foundGone;
    }

    private StreamId take() {
        StreamId id = cursors.element().id();
        while (!cursors.isEmpty() && cursors.element().id().equals(id)) {
            ConsumerGroup group = cursors.remove().group();
            if (id.isBefore(StreamId.MAX)) {
                seek(group, id.next());
            }
        }
        return id;
    }

    private void seek(ConsumerGroup group, StreamId from) {
        group.visitPending(null, from, false, entry -> {
            cursors.add(new Cursor(group, entry.id()));
            return false;
        });
    }

    private record Cursor(ConsumerGroup group, StreamId id) {}
}
