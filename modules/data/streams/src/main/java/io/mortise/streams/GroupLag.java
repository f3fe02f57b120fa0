package io.mortise.streams;

import io.mortise.api.bytes.Numbers;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.List;
import java.util.OptionalLong;

/**
 * Computes a group's {@code entries-read} and {@code lag} from the stream's counters. A deletion in the middle of the
 * stream leaves a gap of unknown size. Neither figure can be computed across such a gap.
 */
record GroupLag(long size, long added, StreamId first, StreamId last, StreamId maxDeleted) {
    static GroupLag of(StreamValue stream) {
        return new GroupLag(
                stream.size(), stream.entriesAdded(), stream.firstId(), stream.lastId(), stream.maxDeletedId());
    }

    /** Moves the group past the entries that follow its position. */
    void advance(ConsumerGroup group, List<StreamId> delivered) {
        StreamId position = group.lastDeliveredId();
        long read = group.entriesRead();
        for (StreamId id : delivered) {
            if (read != ConsumerGroup.UNKNOWN && !position.isBefore(first) && !hasGapFrom(position)) {
                read = Numbers.countUp(read);
            } else if (added != 0) {
                read = addedUpTo(id);
            }
            position = id;
        }
        group.setPosition(position, read);
    }

    /** How many entries the group has yet to read. */
    OptionalLong lag(ConsumerGroup group) {
        StreamId position = group.lastDeliveredId();
        if (added == 0 || size == 0) {
            return OptionalLong.of(0);
        }
        if (position.isBefore(first) && maxDeleted.isBefore(first)) {
            return OptionalLong.of(size);
        }
        boolean counted = group.entriesRead() != ConsumerGroup.UNKNOWN && !hasGapFrom(position);
        long read = counted ? group.entriesRead() : addedUpTo(position);
        return read == ConsumerGroup.UNKNOWN ? OptionalLong.empty() : OptionalLong.of(added - read);
    }

    private boolean hasGapFrom(StreamId id) {
        return !maxDeleted.isBefore(first) && !maxDeleted.isBefore(id);
    }

    /** Returns how many entries were ever added up to the ID. That is known only at the two ends of the stream. */
    private long addedUpTo(StreamId id) {
        if (id.equals(last)) {
            return added;
        }
        if (id.isAfter(first) || !maxDeleted.isBefore(first)) {
            return ConsumerGroup.UNKNOWN;
        }
        return added - size + (id.equals(first) ? 1 : 0);
    }
}
