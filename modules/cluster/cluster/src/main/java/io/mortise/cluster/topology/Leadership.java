package io.mortise.cluster.topology;

import java.util.Set;

/** Changes to a shard's primary, in-sync set and epoch. */
public sealed interface Leadership extends Change {

    /** The primary names the members that it waits for, itself among them. */
    record Trust(String primary, String shard, long revision, Set<String> members) implements Leadership {
        @Override
        public void applyTo(Draft draft) {
            Shard current = expect(draft, primary, shard, revision);
            boolean allBelong = members.stream()
                    .allMatch(id -> draft.before.node(id).shard().equals(shard));
            if (!current.isLedBy(primary) || !members.contains(primary) || !allBelong) {
                throw new Refusal("ERR Only a primary may name the in-sync set, and only from its own shard");
            }
            draft.put(current.withInSync(members));
        }
    }

    /**
     * A member that acknowledges nothing any more becomes the primary.
     *
     * @param atAnyCost whether an operator wants it although it may lack acknowledged writes
     */
    record Promote(String node, String shard, long revision, boolean atAnyCost) implements Leadership {
        @Override
        public void applyTo(Draft draft) {
            Shard current = expect(draft, node, shard, revision);
            if (!current.inSync().contains(node) && !atAnyCost) {
                throw new Refusal("ERR This replica is not in sync");
            }
            draft.put(current.withPrimary(node, draft.nextEpoch()));
        }
    }

    /** Settles a {@link Promote} that may still be on its way, by moving the revision on. */
    record Withdraw(String node, String shard, long revision) implements Leadership {
        @Override
        public void applyTo(Draft draft) {
            Shard current = expect(draft, node, shard, revision);
            draft.put(current.withInSync(current.inSync()));
        }
    }

    /** A lone node is given its first epoch. */
    record SetEpoch(String node, long epoch) implements Leadership {
        @Override
        public void applyTo(Draft draft) {
            if (draft.before.nodes().size() > 1) {
                throw new Refusal(
                        "ERR The user can assign a config epoch only when the node does not know any other node.");
            }
            Shard shard = draft.shardLedBy(node);
            if (shard.epoch() != 0) {
                throw new Refusal("ERR Node config epoch is already non-zero");
            }
            draft.put(shard.withEpoch(epoch));
        }
    }

    /** The node's shard gets the greatest epoch, unless it has it. */
    record BumpEpoch(String node) implements Leadership {
        @Override
        public void applyTo(Draft draft) {
            Shard shard = draft.before.shardOf(draft.before.node(node));
            if (shard.epoch() == 0 || shard.epoch() != draft.before.epoch()) {
                draft.put(shard.withEpoch(draft.nextEpoch()));
            }
        }
    }

    private static Shard expect(Draft draft, String node, String shard, long revision) {
        Shard current = draft.before.shardOf(draft.before.node(node));
        if (!current.id().equals(shard) || current.revision() != revision) {
            throw new Refusal("ERR The shard has changed meanwhile");
        }
        return current;
    }
}
