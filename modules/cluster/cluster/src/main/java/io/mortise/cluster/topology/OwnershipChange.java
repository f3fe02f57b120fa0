package io.mortise.cluster.topology;

import java.util.HashMap;
import java.util.Map;

/** Changes to which shard owns which slot. A change applies to the shard of the primary that it names. */
public sealed interface OwnershipChange extends TopologyChange {

    /** Takes unassigned slots. */
    record Claim(String node, SlotSet slots) implements OwnershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            Shard shard = builder.shardLedBy(node);
            for (Shard other : builder.before.shards().values()) {
                int busy = other.slots().firstSharedWith(slots);
                if (busy >= 0) {
                    throw new ClusterException("ERR Slot " + busy + " is already busy");
                }
            }
            builder.put(shard.withSlots(shard.slots().plus(slots)));
            builder.dropMoves((slot, move) -> slots.contains(slot));
        }
    }

    /** Unassigns slots. Slots of another shard can be unassigned only while that shard is down. */
    record Release(String node, SlotSet slots) implements OwnershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            String own = builder.before.node(node).shard();
            SlotSet unassigned = slots;
            for (Shard shard : builder.before.shards().values()) {
                int shared = shard.slots().firstSharedWith(slots);
                boolean mayTake = (shard.id().equals(own) && shard.isLedBy(node)) || builder.before.isDown(shard);
                if (shared >= 0 && !mayTake) {
                    throw new ClusterException("ERR Slot " + shared + " is served by another node, " + shard.primary());
                }
                builder.put(shard.withSlots(shard.slots().minus(slots)));
                unassigned = unassigned.minus(shard.slots());
            }
            if (!unassigned.isEmpty()) {
                throw new ClusterException("ERR Slot " + unassigned.firstSharedWith(slots) + " is already unassigned");
            }
            builder.dropMoves((slot, move) -> slots.contains(slot));
        }
    }

    /** From now on the owner creates no key in the slot, and sends clients to the target for those that it lacks. */
    record Migrate(String node, int slot, String target) implements OwnershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            Shard shard = builder.shardLedBy(node);
            if (!shard.slots().contains(slot)) {
                throw new ClusterException("ERR I'm not the owner of hash slot " + slot);
            }
            builder.put(shard.withMoves(marked(builder, shard, shard.migrating(), slot, target), shard.importing()));
        }
    }

    /** From now on the shard serves the slot to clients that were sent by its owner. */
    record Import(String node, int slot, String source) implements OwnershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            Shard shard = builder.shardLedBy(node);
            if (shard.slots().contains(slot)) {
                throw new ClusterException("ERR I'm already the owner of hash slot " + slot);
            }
            builder.put(shard.withMoves(shard.migrating(), marked(builder, shard, shard.importing(), slot, source)));
        }
    }

    /** Removes the shard's marks from the slot. */
    record Stabilize(String node, int slot) implements OwnershipChange {
        @Override
        public void applyTo(TopologyBuilder builder) {
            Shard shard = builder.shardLedBy(node);
            builder.put(shard.withMoves(
                    TopologyBuilder.without(shard.migrating(), (marked, move) -> marked == slot),
                    TopologyBuilder.without(shard.importing(), (marked, move) -> marked == slot)));
        }
    }

    /**
     * Ends a migration. The owner loses the slot only if it still has the mark under which it found the slot empty.
     *
     * @param stamp the stamp of that mark, or {@link #UNOWNED}
     */
    record Assign(int slot, String target, long stamp) implements OwnershipChange {

        public static final long UNOWNED = -1;

        @Override
        public void applyTo(TopologyBuilder builder) {
            Shard to = primaryShard(builder.before, target);
            Shard from = builder.before.ownerOf(slot);
            if (from != null && from.id().equals(to.id())) {
                return;
            }
            if (from != null) {
                if (!new MigrationMark(to.id(), stamp).equals(from.migrating().get(slot))) {
                    throw new ClusterException("TRYAGAIN The move of hash slot " + slot + " was changed meanwhile");
                }
                builder.put(from.withSlots(from.slots().minus(SlotSet.of(slot))));
            }
            builder.put(to.withSlots(to.slots().plus(SlotSet.of(slot))));
            builder.dropMoves((marked, move) -> marked == slot);
        }
    }

    /** The shard of which the node is the primary. Throws if there is none. */
    static Shard primaryShard(Topology topology, String id) {
        Node node = topology.nodes().get(id);
        if (node == null) {
            throw new ClusterException("ERR I don't know about node " + id);
        }
        if (!topology.shardOf(node).primary().equals(id)) {
            throw new ClusterException("ERR Target node is not a master");
        }
        return topology.shardOf(node);
    }

    private static Map<Integer, MigrationMark> marked(
            TopologyBuilder builder, Shard shard, Map<Integer, MigrationMark> moves, int slot, String node) {
        String peer = primaryShard(builder.before, node).id();
        if (peer.equals(shard.id())) {
            throw new ClusterException("ERR A slot cannot move within one shard");
        }
        Map<Integer, MigrationMark> next = new HashMap<>(moves);
        next.compute(
                slot,
                (unused, old) -> old != null && old.peer().equals(peer)
                        ? old
                        : new MigrationMark(peer, builder.before.version()));
        return next;
    }
}
