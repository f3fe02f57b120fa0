package io.mortise.cluster;

import io.mortise.api.keyspace.Key;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.Refusal;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.Topology;

/**
 * The cluster as this node sees it. The topology may be out of date, and nothing that is done on it relies on its being
 * the latest.
 *
 * @param confirmed whether the cluster has heard of this process, and its data is loaded
 * @param leased whether most voters have answered within the node timeout
 */
record View(Topology topology, Node me, boolean confirmed, boolean leased) {

    Shard shard() {
        return topology.shardOf(me);
    }

    Node primary() {
        return topology.primaryOf(shard());
    }

    boolean isPrimary() {
        return shard().primary().equals(me.id());
    }

    /** Whether it is its shard's primary, and may act as one. */
    boolean leads() {
        return confirmed && shard().isLedBy(me.id());
    }

    /** Whether that process is a replica in the shard that this node leads. */
    boolean hasReplica(String identity) {
        return leads()
                && topology.replicasOf(shard()).stream()
                        .anyMatch(replica -> replica.identity().equals(identity));
    }

    boolean isInSync() {
        return confirmed && shard().inSync().contains(me.id());
    }

    /** Whether it may trust its data and its picture of the cluster. */
    boolean isSound() {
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

    /** Whether the two allow this node the same, so that commands may go on while one replaces the other. */
    boolean grantsSameAs(View other) {
        Shard mine = shard();
        Shard theirs = other.shard();
        return leads() == other.leads()
                && isSound() == other.isSound()
                && mine.epoch() == theirs.epoch()
                && mine.slots().equals(theirs.slots())
                && mine.migrating().equals(theirs.migrating())
                && mine.importing().equals(theirs.importing());
    }

    /** Refuses what only a serving primary may do. */
    void requireLead() {
        if (!leads() || !leased) {
            throw new Refusal("TRYAGAIN Node " + me.id() + " is not serving as a master now");
        }
    }
}
