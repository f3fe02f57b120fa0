package io.mortise.cluster;

import io.mortise.api.keyspace.Key;
import io.mortise.cluster.topology.ClusterException;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.Topology;
import java.util.List;

/**
 * The cluster as this node sees it. The topology may be out of date, and no action relies on its being the latest.
 *
 * @param confirmed whether the cluster knows this process, and the node has loaded its data
 * @param leased whether a majority of the voters has answered within the node timeout
 */
record ClusterView(Topology topology, Node me, boolean confirmed, boolean leased) {

    Shard shard() {
        return topology.shardOf(me);
    }

    Node primary() {
        return topology.primaryOf(shard());
    }

    List<Node> replicas() {
        return topology.replicasOf(shard());
    }

    List<Node> inSyncReplicas() {
        return replicas().stream()
                .filter(replica -> shard().inSync().contains(replica.id()))
                .toList();
    }

    boolean isPrimary() {
        return shard().primary().equals(me.id());
    }

    /** Whether this node is its shard's primary, and may act as one. */
    boolean leads() {
        return confirmed && shard().isLedBy(me.id());
    }

    /** Whether this node acts as a primary, and the process with that identity is one of its replicas. */
    boolean hasReplica(String identity) {
        return leads()
                && replicas().stream().anyMatch(replica -> replica.identity().equals(identity));
    }

    boolean isInSync() {
        return confirmed && shard().inSync().contains(me.id());
    }

    /** Whether this node may trust its data and this view. */
    boolean isTrusted() {
        return confirmed && leased && (leads() || !isPrimary());
    }

    /** Whether every slot has a shard that is up. */
    boolean isCovered() {
        return topology.shards().values().stream()
                        .filter(shard -> !topology.isDown(shard))
                        .mapToInt(shard -> shard.slots().size())
                        .sum()
                == Key.SLOTS;
    }

    /**
     * Whether both views let this node serve the same requests. If so, commands may run while one replaces the other.
     */
    boolean servesSameAs(ClusterView other) {
        Shard mine = shard();
        Shard theirs = other.shard();
        return leads() == other.leads()
                && isTrusted() == other.isTrusted()
                && mine.epoch() == theirs.epoch()
                && mine.slots().equals(theirs.slots())
                && mine.migrating().equals(theirs.migrating())
                && mine.importing().equals(theirs.importing());
    }

    /** Throws unless this node is a serving primary. */
    void requireServingPrimary() {
        if (!leads() || !leased) {
            throw new ClusterException("TRYAGAIN Node " + me.id() + " is not serving as a master now");
        }
    }
}
