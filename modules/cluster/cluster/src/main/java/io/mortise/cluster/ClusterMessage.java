package io.mortise.cluster;

import io.mortise.cluster.topology.RecordCodec;
import io.mortise.cluster.topology.SlotSet;
import java.util.List;
import java.util.Set;

/**
 * The messages that nodes send to each other directly. Each record's name and component order are its wire format, so
 * they must not change; see {@link RecordCodec}.
 */
public sealed interface ClusterMessage {

    /** A heartbeat, with the id of the node that it is meant for. */
    record Ping(String node) implements ClusterMessage {}

    /**
     * The answer to a {@link Ping}.
     *
     * @param epoch the epoch of the sender's shard as this node knows it, or {@link #UNKNOWN_NODE}
     * @param serves whether this node serves as a primary
     */
    record Pong(long epoch, boolean serves, long offset) implements ClusterMessage {
        static final long UNKNOWN_NODE = Long.MAX_VALUE;
    }

    /** Either side of {@code CLUSTER MEET}, with the slots and nodes of its whole cluster. */
    record Meet(String node, boolean lone, SlotSet slots, Set<String> members) implements ClusterMessage {}

    /** A published message. */
    record Publish(boolean sharded, byte[] channel, byte[] payload) implements ClusterMessage {}

    /** Wraps a request that may block. The outcome comes back in a separate {@link Result}. */
    record Errand(long number, ClusterMessage request) implements ClusterMessage {}

    /** The outcome of the {@link Errand} with that number. */
    record Result(long number, ClusterMessage answer) implements ClusterMessage {}

    /** Asks the primary to pause writes, so that the sender can take over without losing any. */
    record Yield() implements ClusterMessage {}

    /** A stopping primary asks whether it may have this replica promoted. The answer's value is 1 or 0. */
    record Offer() implements ClusterMessage {}

    /** Asks the owner to ensure that the slot is empty and stays so. The answer is the stamp of its migration mark. */
    record Vacate(int slot, String target) implements ClusterMessage {}

    /** Asks the target of a migration to delete its copies of keys that the source still holds. */
    record Purge(Ticket ticket, long targetEpoch, List<byte[]> keys) implements ClusterMessage {}

    /** The request succeeded. */
    record Done(long value) implements ClusterMessage {}

    /** The request failed, with this error reply. */
    record Refused(String error) implements ClusterMessage {}

    /**
     * Puts in order the attempts to copy the keys of a migrating slot to its target, or to purge them there.
     *
     * @param epoch the epoch of the source shard
     * @param target the shard that the slot migrates to
     */
    record Ticket(int slot, long epoch, long number, String target) {}
}
