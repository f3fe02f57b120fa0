package io.mortise.cluster.topology;

/**
 * An entry of the cluster's log. It may be applied long after it was proposed, and more than once, so each change
 * checks its preconditions. A change's class name and component order are its stored format; see {@link RecordCodec}.
 */
public sealed interface TopologyChange permits MembershipChange, OwnershipChange, LeadershipChange {

    /** Makes the change, or throws a {@link ClusterException}. */
    void applyTo(TopologyBuilder builder);
}
