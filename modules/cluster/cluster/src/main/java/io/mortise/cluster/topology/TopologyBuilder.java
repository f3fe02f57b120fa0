package io.mortise.cluster.topology;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/** Builds the next topology while a change is applied. */
public final class TopologyBuilder {

    private static final int REMEMBERED_DEPARTURES = 64;

    final Topology before;
    private final Map<String, Node> nodes;
    private final Map<String, Shard> shards;
    private final List<String> forgotten;
    private long epoch;

    TopologyBuilder(Topology before) {
        this.before = before;
        this.nodes = new HashMap<>(before.nodes());
        this.shards = new HashMap<>(before.shards());
        this.forgotten = new ArrayList<>(before.forgotten());
        this.epoch = before.epoch();
    }

    Topology finish() {
        return new Topology(before.version() + 1, epoch, nodes, shards, forgotten);
    }

    long nextEpoch() {
        return ++epoch;
    }

    /** The shard, with the changes made so far. */
    Shard shard(String id) {
        return requireNonNull(shards.get(id));
    }

    /** The shard of which the node is the acting primary. Throws if there is none. */
    Shard shardLedBy(String id) {
        Shard shard = before.shardOf(before.node(id));
        if (!shard.isLedBy(id)) {
            throw new ClusterException("ERR Only a master can do this, and " + id + " is none");
        }
        return shard;
    }

    void put(Node node) {
        nodes.put(node.id(), node);
        forgotten.remove(node.id());
    }

    void put(Shard shard) {
        shards.put(shard.id(), shard);
        epoch = Math.max(epoch, shard.epoch());
    }

    void forget(Node node) {
        nodes.remove(node.id());
        forgotten.add(node.id());
        if (forgotten.size() > REMEMBERED_DEPARTURES) {
            forgotten.remove(0);
        }
    }

    /** Removes the node from its shard's in-sync set. The new revision invalidates the shard's pending proposals. */
    void removeFromInSyncSet(Node node) {
        Shard shard = shard(node.shard());
        Set<String> rest = new HashSet<>(shard.inSync());
        rest.remove(node.id());
        put(shard.withInSync(rest));
    }

    void removeShard(Shard shard) {
        shards.remove(shard.id());
        dropMoves((slot, move) -> move.peer().equals(shard.id()));
    }

    void dropMoves(BiPredicate<Integer, MigrationMark> test) {
        shards.replaceAll(
                (id, shard) -> shard.withMoves(without(shard.migrating(), test), without(shard.importing(), test)));
    }

    static Map<Integer, MigrationMark> without(
            Map<Integer, MigrationMark> moves, BiPredicate<Integer, MigrationMark> test) {
        Map<Integer, MigrationMark> kept = new HashMap<>(moves);
        kept.entrySet().removeIf(move -> test.test(move.getKey(), move.getValue()));
        return kept;
    }
}
