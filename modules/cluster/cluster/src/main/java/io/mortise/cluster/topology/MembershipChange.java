package io.mortise.cluster.topology;

import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Changes to who is in the cluster, and in which shard. */
public sealed interface MembershipChange extends TopologyChange {

    /** A new node joins as a shard of its own, and keeps those of its slots that are unassigned. */
    record Join(Node node, long epoch, SlotSet slots) implements MembershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            if (builder.before.nodes().containsKey(node.id())) {
                new Restart(node.id(), node.incarnation()).applyTo(builder);
                return;
            }
            SlotSet free = slots;
            boolean epochIsTaken = false;
            for (Shard shard : builder.before.shards().values()) {
                free = free.minus(shard.slots());
                epochIsTaken |= shard.epoch() == epoch;
            }
            builder.put(node);
            builder.put(Shard.of(node, epochIsTaken ? builder.nextEpoch() : epoch, free));
        }
    }

    /**
     * The node has restarted. Its files may lack writes that the previous process acknowledged, so the node leaves the
     * in-sync set, unless it is the only member.
     */
    record Restart(String node, long incarnation) implements MembershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            Node known = builder.before.node(node);
            if (known.incarnation() == incarnation) {
                return;
            }
            builder.put(known.withIncarnation(incarnation));
            Shard shard = builder.before.shardOf(known);
            if (shard.inSync().equals(Set.of(node))) {
                builder.put(shard.withPrimary(node, builder.nextEpoch()));
            } else {
                builder.removeFromInSyncSet(known);
            }
        }
    }

    /** The node has a new endpoint. */
    record Announce(String node, NodeEndpoint endpoint) implements MembershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            builder.put(builder.before.node(node).withEndpoint(endpoint));
        }
    }

    /** The Raft leader marks that incarnation of the node as failed or recovered. */
    record Verdict(String node, long incarnation, boolean failed) implements MembershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            Node known = builder.before.node(node);
            if (known.incarnation() == incarnation) {
                builder.put(known.withFailed(failed));
            }
        }
    }

    /** The node becomes a replica of that primary. If it was a primary, its own replicas come along. */
    record Replicate(String node, String primary) implements MembershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            Node moving = builder.before.node(node);
            Shard from = builder.before.shardOf(moving);
            Shard to = builder.before.shardOf(builder.before.node(primary));
            if (node.equals(primary)) {
                throw new ClusterException("ERR Can't replicate myself");
            }
            if (!to.primary().equals(primary)) {
                throw new ClusterException("ERR I can only replicate a master, not a replica.");
            }
            if (from.id().equals(to.id())) {
                return;
            }
            if (from.primary().equals(node)) {
                if (from.mayHoldKeys()) {
                    throw notEmpty();
                }
                builder.before.replicasOf(from).forEach(replica -> builder.put(replica.withShard(to.id())));
                builder.removeShard(from);
            } else if (from.inSync().equals(Set.of(node))) {
                throw new ClusterException(
                        "ERR This replica holds the only complete copy of its shard, and is taking it over");
            } else {
                builder.removeFromInSyncSet(moving);
            }
            builder.put(moving.withShard(to.id()));
        }

        public static ClusterException notEmpty() {
            return new ClusterException("ERR To set a master the node must be empty and without assigned slots.");
        }
    }

    /**
     * Removes the node. If it holds the only complete copy of some slots, another node may remove it only after it has
     * failed. The best remaining replica then becomes the shard's primary.
     */
    record Forget(String node, String askedBy) implements MembershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            if (builder.before.forgotten().contains(node)) {
                return;
            }
            Node leaving = builder.before.node(node);
            Shard shard = builder.before.shardOf(leaving);
            boolean isNeeded = shard.primary().equals(node) || shard.inSync().equals(Set.of(node));
            if (isNeeded && shard.mayHoldKeys() && !leaving.failed() && !node.equals(askedBy)) {
                throw new ClusterException(
                        "ERR Can't forget a master that still serves slots or imports one. Move them, or fail over, first");
            }
            builder.forget(leaving);
            if (isNeeded) {
                promoteSuccessor(builder, shard);
            } else {
                builder.removeFromInSyncSet(leaving);
            }
        }

        private void promoteSuccessor(TopologyBuilder builder, Shard shard) {
            List<Node> successors = builder.before.nodes().values().stream()
                    .filter(other ->
                            other.shard().equals(shard.id()) && !other.id().equals(node))
                    .sorted(Comparator.comparing(
                                    (Node successor) -> !shard.inSync().contains(successor.id()))
                            .thenComparing(Node::failed)
                            .thenComparing(successor -> !successor.id().equals(shard.primary()))
                            .thenComparing(Node::id))
                    .toList();
            if (successors.isEmpty()) {
                builder.removeShard(shard);
            } else {
                builder.put(shard.withPrimary(successors.get(0).id(), builder.nextEpoch()));
            }
        }
    }
}
