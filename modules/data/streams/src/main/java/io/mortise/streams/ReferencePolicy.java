package io.mortise.streams;

import io.mortise.api.command.Options;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What deleting an entry does about the groups that have it pending, or have not read it yet. */
enum ReferencePolicy {
    /** The entry is deleted, and stays in the pending lists. */
    KEEPREF,
    /** The entry is deleted, and leaves the pending lists. */
    DELREF,
    /** The entry is deleted only if every group has read and acknowledged it. */
    ACKED;

    static final String SYNTAX = "[KEEPREF | DELREF | ACKED]";

    private static final ReferencePolicy[] ALL = values();

    /** Consumes the next option and returns it if it is a policy. Otherwise returns null. */
    static @Nullable ReferencePolicy accept(Options options) {
        for (ReferencePolicy policy : ALL) {
            if (options.accept(policy.name())) {
                return policy;
            }
        }
        return null;
    }

    /** The groups that {@link #prepareToDelete} has to look at. */
    List<ConsumerGroup> groupsOf(StreamValue stream) {
        return this == KEEPREF ? List.of() : stream.groups();
    }

    /** Removes the entry from the pending lists if this policy does that. Returns whether the entry may be deleted. */
    boolean prepareToDelete(List<ConsumerGroup> groups, StreamId id) {
        for (ConsumerGroup group : groups) {
            if (this == DELREF) {
                group.removePending(id);
            } else if (id.isAfter(group.lastDeliveredId()) || group.pending(id) != null) {
                return false;
            }
        }
        return true;
    }
}
