package io.mortise.cluster.topology;

import java.util.Set;

/** Changes to a shard's primary, in-sync set and epoch. */
public sealed interface LeadershipChange extends TopologyChange {

    /** Sets the in-sync set. Only the primary proposes this, and it includes itself. */
    record Trust(String primary, String shard, long revision, Set<String> members) implements LeadershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            Shard current = expect(builder, primary, shard, revision);
            boolean allBelong = members.stream()
                    .allMatch(id -> builder.before.node(id).shard().equals(shard));
            if (!current.isLedBy(primary) || !members.contains(primary) || !allBelong) {
                throw new ClusterException("ERR Only a primary may name the in-sync set, and only from its own shard");
            }
            builder.put(current.withInSync(members));
        }
    }

    /**
     * Makes a replica the primary. The replica has stopped acknowledging writes before it proposes this.
     *
     * @param allowDataLoss whether an operator wants the promotion although the replica may lack acknowledged writes
     */
    record Promote(String node, String shard, long revision, boolean allowDataLoss) implements LeadershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            Shard current = expect(builder, node, shard, revision);
            if (!current.inSync().contains(node) && !allowDataLoss) {
                throw new ClusterException("ERR This replica is not in sync");
            }
            builder.put(current.withPrimary(node, builder.nextEpoch()));
        }
    }

    /** Invalidates a pending {@link Promote} by incrementing the shard's revision. */
    record Withdraw(String node, String shard, long revision) implements LeadershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            Shard current = expect(builder, node, shard, revision);
            builder.put(current.withInSync(current.inSync()));
        }
    }

    /** Sets the first epoch of a node that is in no cluster. */
    record SetEpoch(String node, long epoch) implements LeadershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            if (builder.before.nodes().size() > 1) {
                throw new ClusterException(
                        "ERR The user can assign a config epoch only when the node does not know any other node.");
            }
            Shard shard = builder.shardLedBy(node);
            if (shard.epoch() != 0) {
                throw new ClusterException("ERR Node config epoch is already non-zero");
            }
            builder.put(shard.withEpoch(epoch));
        }
    }

    /** The node's shard gets the greatest epoch, unless it has it. */
    record BumpEpoch(String node) implements LeadershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            Shard shard = builder.before.shardOf(builder.before.node(node));
            if (shard.epoch() == 0 || shard.epoch() != builder.before.epoch()) {
                builder.put(shard.withEpoch(builder.nextEpoch()));
            }
        }
    }

    private static Shard expect(TopologyBuilder builder, String node, String shard, long revision) {
        Shard current = builder.before.shardOf(builder.before.node(node));
        if (!current.id().equals(shard) || current.revision() != revision) {
            throw new ClusterException("ERR The shard has changed meanwhile");
        }
        return current;
    }
}
