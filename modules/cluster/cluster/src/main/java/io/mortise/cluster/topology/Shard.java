package io.mortise.cluster.topology;

import java.util.Map;
import java.util.Set;

/**
 * A primary and its replicas. Slots and moves belong to the shard, so they outlast a failover.
 *
 * @param epoch grows whenever a new process becomes the primary
 * @param revision grows whenever the primary, the in-sync set or a member's incarnation changes. Proposals about those
 *     name the revision that they expect, so one whose fate is unknown is settled once the revision has moved on.
 * @param inSync the members that have every acknowledged write. It is never empty.
 */
public record Shard(
        String id,
        String primary,
        long epoch,
        long revision,
        Set<String> inSync,
        SlotSet slots,
        Map<Integer, MigrationMark> migrating,
        Map<Integer, MigrationMark> importing) {

    public Shard {
        inSync = Set.copyOf(inSync);
        migrating = Map.copyOf(migrating);
        importing = Map.copyOf(importing);
    }

    /** The shard of one node. */
    public static Shard of(Node node, long epoch, SlotSet slots) {
        return new Shard(node.shard(), node.id(), epoch, 0, Set.of(node.id()), slots, Map.of(), Map.of());
    }

    /** Whether the primary may serve. A restarted primary may not, if another in-sync member exists. */
    public boolean isLed() {
        return inSync.contains(primary);
    }

    public boolean isLedBy(String node) {
        return primary.equals(node) && isLed();
    }

    /** Whether the shard owns or imports slots, and so may hold the only copy of some keys. */
    boolean mayHoldKeys() {
        return !slots.isEmpty() || !importing.isEmpty();
    }

    Shard withInSync(Set<String> members) {
        return new Shard(id, primary, epoch, revision + 1, members, slots, migrating, importing);
    }

    /** The others have to prove to the new primary that they are in sync with it. */
    Shard withPrimary(String node, long nextEpoch) {
        return new Shard(id, node, nextEpoch, revision + 1, Set.of(node), slots, migrating, importing);
    }

    Shard withEpoch(long nextEpoch) {
        return new Shard(id, primary, nextEpoch, revision, inSync, slots, migrating, importing);
    }

    Shard withSlots(SlotSet owned) {
        return new Shard(id, primary, epoch, revision, inSync, owned, migrating, importing);
    }

    Shard withMoves(Map<Integer, MigrationMark> outgoing, Map<Integer, MigrationMark> incoming) {
        return new Shard(id, primary, epoch, revision, inSync, slots, outgoing, incoming);
    }
}
