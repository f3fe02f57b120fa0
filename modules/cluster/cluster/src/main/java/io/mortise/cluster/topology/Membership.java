package io.mortise.cluster.topology;

import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Changes to who is in the cluster, and in which shard. */
public sealed interface Membership extends Change {

    /** A lone node becomes a shard of the cluster, with those of its slots that are free. */
    record Join(Node node, long epoch, SlotSet slots) implements Membership {
        @Override
        public void applyTo(Draft draft) {
            if (draft.before.nodes().containsKey(node.id())) {
                new Restart(node.id(), node.incarnation()).applyTo(draft);
                return;
            }
            SlotSet free = slots;
            boolean epochIsTaken = false;
            for (Shard shard : draft.before.shards().values()) {
                free = free.minus(shard.slots());
                epochIsTaken |= shard.epoch() == epoch;
            }
            draft.put(node);
            draft.put(Shard.of(node, epochIsTaken ? draft.nextEpoch() : epoch, free));
        }
    }

    /**
     * A new process speaks for the node. Its files may lack what the last one acknowledged, so it leaves the in-sync
     * set, unless nobody else is in it.
     */
    record Restart(String node, long incarnation) implements Membership {
        @Override
        public void applyTo(Draft draft) {
            Node known = draft.before.node(node);
            if (known.incarnation() == incarnation) {
                return;
            }
            draft.put(known.withIncarnation(incarnation));
            Shard shard = draft.before.shardOf(known);
            if (shard.inSync().equals(Set.of(node))) {
                draft.put(shard.withPrimary(node, draft.nextEpoch()));
            } else {
                draft.distrust(known);
            }
        }
    }

    /** The node is reached somewhere else. */
    record Announce(String node, Endpoint endpoint) implements Membership {
        @Override
        public void applyTo(Draft draft) {
            draft.put(draft.before.node(node).withEndpoint(endpoint));
        }
    }

    /** The Raft leader's word on whether it hears from that incarnation. */
    record Verdict(String node, long incarnation, boolean failed) implements Membership {
        @Override
        public void applyTo(Draft draft) {
            Node known = draft.before.node(node);
            if (known.incarnation() == incarnation) {
                draft.put(known.withFailed(failed));
            }
        }
    }

    /** The node becomes a replica of that primary. If it was a primary, its own replicas come along. */
    record Replicate(String node, String primary) implements Membership {
        @Override
        public void applyTo(Draft draft) {
            Node mover = draft.before.node(node);
            Shard from = draft.before.shardOf(mover);
            Shard to = draft.before.shardOf(draft.before.node(primary));
            if (node.equals(primary)) {
                throw new Refusal("ERR Can't replicate myself");
            }
            if (!to.primary().equals(primary)) {
                throw new Refusal("ERR I can only replicate a master, not a replica.");
            }
            if (from.id().equals(to.id())) {
                return;
            }
            if (from.primary().equals(node)) {
                if (from.hasDuties()) {
                    throw notEmpty();
                }
                draft.before.replicasOf(from).forEach(replica -> draft.put(replica.withShard(to.id())));
                draft.dissolve(from);
            } else if (from.inSync().equals(Set.of(node))) {
                throw new Refusal("ERR This replica holds the only complete copy of its shard, and is taking it over");
            } else {
                draft.distrust(mover);
            }
            draft.put(mover.withShard(to.id()));
        }

        public static Refusal notEmpty() {
            return new Refusal("ERR To set a master the node must be empty and without assigned slots.");
        }
    }

    /**
     * The node leaves, of its own accord if it is also the one that asks. Whoever holds the only complete copy of some
     * slots is forgotten by another only once it has failed; the shard then goes on from the best that is left.
     */
    record Forget(String node, String askedBy) implements Membership {
        @Override
        public void applyTo(Draft draft) {
            if (draft.before.forgotten().contains(node)) {
                return;
            }
            Node leaver = draft.before.node(node);
            Shard shard = draft.before.shardOf(leaver);
            boolean isNeeded = shard.primary().equals(node) || shard.inSync().equals(Set.of(node));
            if (isNeeded && shard.hasDuties() && !leaver.failed() && !node.equals(askedBy)) {
                throw new Refusal(
                        "ERR Can't forget a master that still serves slots or imports one. Move them, or fail over, first");
            }
            draft.forget(leaver);
            if (isNeeded) {
                passOn(draft, shard);
            } else {
                draft.distrust(leaver);
            }
        }

        private void passOn(Draft draft, Shard shard) {
            List<Node> heirs = draft.before.nodes().values().stream()
                    .filter(other ->
                            other.shard().equals(shard.id()) && !other.id().equals(node))
                    .sorted(Comparator.comparing((Node heir) -> !shard.inSync().contains(heir.id()))
                            .thenComparing(Node::failed)
                            .thenComparing(heir -> !heir.id().equals(shard.primary()))
                            .thenComparing(Node::id))
                    .toList();
            if (heirs.isEmpty()) {
                draft.dissolve(shard);
            } else {
                draft.put(shard.withPrimary(heirs.get(0).id(), draft.nextEpoch()));
            }
        }
    }
}
