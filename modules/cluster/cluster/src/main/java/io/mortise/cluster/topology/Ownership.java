package io.mortise.cluster.topology;

import java.util.HashMap;
import java.util.Map;

/** Changes to which shard has which slot. Each names the primary that asks, and works on that one's shard. */
public sealed interface Ownership extends Change {

    /** Takes slots that nobody has. */
    record Claim(String node, SlotSet slots) implements Ownership {
        @Override
        public void applyTo(Draft draft) {
            Shard shard = draft.shardLedBy(node);
            for (Shard other : draft.before.shards().values()) {
                int busy = other.slots().firstSharedWith(slots);
                if (busy >= 0) {
                    throw new Refusal("ERR Slot " + busy + " is already busy");
                }
            }
            draft.put(shard.withSlots(shard.slots().plus(slots)));
            draft.dropMoves((slot, move) -> slots.contains(slot));
        }
    }

    /** Leaves slots to nobody. Those of another shard can be taken from it only once it is down. */
    record Release(String node, SlotSet slots) implements Ownership {
        @Override
        public void applyTo(Draft draft) {
            String own = draft.before.node(node).shard();
            SlotSet unassigned = slots;
            for (Shard shard : draft.before.shards().values()) {
                int shared = shard.slots().firstSharedWith(slots);
                boolean mayTake = (shard.id().equals(own) && shard.isLedBy(node)) || draft.before.isDown(shard);
                if (shared >= 0 && !mayTake) {
                    throw new Refusal("ERR Slot " + shared + " is served by another node, " + shard.primary());
                }
                draft.put(shard.withSlots(shard.slots().minus(slots)));
                unassigned = unassigned.minus(shard.slots());
            }
            if (!unassigned.isEmpty()) {
                throw new Refusal("ERR Slot " + unassigned.firstSharedWith(slots) + " is already unassigned");
            }
            draft.dropMoves((slot, move) -> slots.contains(slot));
        }
    }

    /** From now on the owner creates no key in the slot, and sends clients to the target for those that it lacks. */
    record Migrate(String node, int slot, String target) implements Ownership {
        @Override
        public void applyTo(Draft draft) {
            Shard shard = draft.shardLedBy(node);
            if (!shard.slots().contains(slot)) {
                throw new Refusal("ERR I'm not the owner of hash slot " + slot);
            }
            draft.put(shard.withMoves(marked(draft, shard, shard.migrating(), slot, target), shard.importing()));
        }
    }

    /** From now on the shard serves the slot to clients that were sent by its owner. */
    record Import(String node, int slot, String source) implements Ownership {
        @Override
        public void applyTo(Draft draft) {
            Shard shard = draft.shardLedBy(node);
            if (shard.slots().contains(slot)) {
                throw new Refusal("ERR I'm already the owner of hash slot " + slot);
            }
            draft.put(shard.withMoves(shard.migrating(), marked(draft, shard, shard.importing(), slot, source)));
        }
    }

    /** Removes the shard's marks from the slot. */
    record Stabilize(String node, int slot) implements Ownership {
        @Override
        public void applyTo(Draft draft) {
            Shard shard = draft.shardLedBy(node);
            draft.put(shard.withMoves(
                    Draft.without(shard.migrating(), (marked, move) -> marked == slot),
                    Draft.without(shard.importing(), (marked, move) -> marked == slot)));
        }
    }

    /**
     * Ends a move. An owner gives its slot up only under the mark at which it found the slot empty.
     *
     * @param stamp that mark's, or {@link #UNOWNED}
     */
    record Assign(int slot, String target, long stamp) implements Ownership {

        public static final long UNOWNED = -1;

        @Override
        public void applyTo(Draft draft) {
            Shard to = primaryShard(draft.before, target);
            Shard from = draft.before.ownerOf(slot);
            if (from != null && from.id().equals(to.id())) {
                return;
            }
            if (from != null) {
                if (!new Move(to.id(), stamp).equals(from.migrating().get(slot))) {
                    throw new Refusal("TRYAGAIN The move of hash slot " + slot + " was changed meanwhile");
                }
                draft.put(from.withSlots(from.slots().minus(SlotSet.of(slot))));
            }
            draft.put(to.withSlots(to.slots().plus(SlotSet.of(slot))));
            draft.dropMoves((marked, move) -> marked == slot);
        }
    }

    /** The shard of which the node is the primary, or a refusal. */
    static Shard primaryShard(Topology topology, String id) {
        Node node = topology.nodes().get(id);
        if (node == null) {
            throw new Refusal("ERR I don't know about node " + id);
        }
        if (!topology.shardOf(node).primary().equals(id)) {
            throw new Refusal("ERR Target node is not a master");
        }
        return topology.shardOf(node);
    }

    private static Map<Integer, Move> marked(
            Draft draft, Shard shard, Map<Integer, Move> moves, int slot, String node) {
        String peer = primaryShard(draft.before, node).id();
        if (peer.equals(shard.id())) {
            throw new Refusal("ERR A slot cannot move within one shard");
        }
        Map<Integer, Move> next = new HashMap<>(moves);
        next.compute(
                slot,
                (unused, old) -> old != null && old.peer().equals(peer) ? old : new Move(peer, draft.before.version()));
        return next;
    }
}
