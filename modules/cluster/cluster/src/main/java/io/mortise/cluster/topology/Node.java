package io.mortise.cluster.topology;

/**
 * A member of the cluster.
 *
 * @param incarnation chosen at random at each start, so that nothing known of one process is believed of the next
 * @param failed whether the Raft leader has lost touch with it. Safety never depends on this.
 */
public record Node(String id, long incarnation, String shard, NodeEndpoint endpoint, boolean failed) {

    /** The name of this incarnation on a replication link. */
    public String identity() {
        return id + "-" + Long.toHexString(incarnation);
    }

    public Node withIncarnation(long next) {
        return new Node(id, next, shard, endpoint, false);
    }

    Node withShard(String other) {
        return new Node(id, incarnation, other, endpoint, failed);
    }

    Node withEndpoint(NodeEndpoint other) {
        return new Node(id, incarnation, shard, other, failed);
    }

    Node withFailed(boolean verdict) {
        return new Node(id, incarnation, shard, endpoint, verdict);
    }

    @Override
    public String toString() {
        String name = endpoint.label().isEmpty() ? id : endpoint.label();
        return name + " at " + endpoint.host() + ":" + endpoint.portFor(false);
    }
}
