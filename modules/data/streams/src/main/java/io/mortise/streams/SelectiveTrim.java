package io.mortise.streams;

import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.ArrayList;
import java.util.List;

/** Trims a stream entry by entry, for {@code DELREF} and {@code ACKED}. It passes over the entries that must stay. */
final class SelectiveTrim {
    private static final int BATCH = 256;

    private final StreamValue stream;
    private final ReferencePolicy policy;
    private final List<ConsumerGroup> groups;

    /** How many of the oldest entries may go, before the first that must stay. They are trimmed in one step. */
    private long leading;

    private boolean hasKept;
    private long removed;

    private SelectiveTrim(StreamValue stream, ReferencePolicy policy) {
        this.stream = stream;
        this.policy = policy;
        this.groups = policy.groupsOf(stream);
    }

    /** Removes at most {@code count} entries with IDs up to {@code high}, and returns how many it removed. */
    static long apply(StreamValue stream, ReferencePolicy policy, StreamId high, long count) {
        SelectiveTrim trim = new SelectiveTrim(stream, policy);
        StreamId maxDeleted = stream.maxDeletedId();
        trim.walk(trim.lastCandidate(high), count);
        if (trim.removed > trim.leading) {
            // Trimming leaves the highest deleted ID as it was. XSETID cannot bring 0-0 back on a replica, so 0-1
            // stands for it.
            stream.setHistory(
                    stream.lastId(),
                    stream.entriesAdded(),
                    maxDeleted.equals(StreamId.MIN) ? maxDeleted.next() : maxDeleted);
        }
        if (trim.leading > 0) {
            stream.trim(stream.size() - trim.leading, StreamId.MIN);
        }
        return trim.removed;
    }

    /** With {@code ACKED}, the entries that the slowest group has not read need not be looked at. */
    private StreamId lastCandidate(StreamId high) {
        StreamId last = high;
        for (ConsumerGroup group : groups) {
            if (policy == ReferencePolicy.ACKED && group.lastDeliveredId().isBefore(last)) {
                last = group.lastDeliveredId();
            }
        }
        return last;
    }

    private void walk(StreamId high, long count) {
        List<StreamId> batch = new ArrayList<>();
        StreamId from = StreamId.MIN;
        while (removed < count) {
            batch.clear();
            stream.visit(
                    from,
                    high,
                    false,
                    hasKept ? BATCH : Math.min(BATCH, count - removed),
                    (id, fields) -> batch.add(id));
            for (int index = 0; index < batch.size() && removed < count; index++) {
                offer(batch.get(index));
            }
            if (batch.isEmpty() || batch.get(batch.size() - 1).equals(high)) {
                return;
            }
            from = batch.get(batch.size() - 1).next();
        }
    }

    private void offer(StreamId id) {
        if (!policy.prepareToDelete(groups, id)) {
            hasKept = true;
            return;
        }
        removed++;
        if (hasKept) {
            stream.remove(id);
        } else {
            leading++;
        }
    }
}
