package io.mortise.cluster.topology;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The agreed state. No slot belongs to two shards, and every node to one.
 *
 * @param version counts the changes
 * @param epoch the greatest that any shard has had
 * @param forgotten the nodes that left last, so that each of the rest can be told to forget them
 */
public record Topology(
        long version, long epoch, Map<String, Node> nodes, Map<String, Shard> shards, List<String> forgotten) {

    public Topology {
        nodes = Map.copyOf(nodes);
        shards = Map.copyOf(shards);
        forgotten = List.copyOf(forgotten);
    }

    /** A cluster of one node. */
    public static Topology of(Node node, long epoch, SlotSet slots) {
        return new Topology(
                0, epoch, Map.of(node.id(), node), Map.of(node.shard(), Shard.of(node, epoch, slots)), List.of());
    }

    /** The state after the change. Throws a {@link ClusterException} if the change does not apply. */
    public Topology after(TopologyChange change) {
        TopologyBuilder builder = new TopologyBuilder(this);
        change.applyTo(builder);
        return builder.finish();
    }

    /** The node with that id. Throws a {@link ClusterException} if there is none. */
    public Node node(String id) {
        Node node = nodes.get(id);
        if (node == null) {
            throw ClusterException.unknownNode(id);
        }
        return node;
    }

    public Shard shard(String id) {
        return requireNonNull(shards.get(id));
    }

    public Shard shardOf(Node node) {
        return shard(node.shard());
    }

    public Node primaryOf(Shard shard) {
        return node(shard.primary());
    }

    /** The shard's replicas, sorted by id. */
    public List<Node> replicasOf(Shard shard) {
        return nodes.values().stream()
                .filter(node -> node.shard().equals(shard.id()) && !node.id().equals(shard.primary()))
                .sorted(Comparator.comparing(Node::id))
                .toList();
    }

    public @Nullable Shard ownerOf(int slot) {
        for (Shard shard : shards.values()) {
            if (shard.slots().contains(slot)) {
                return shard;
            }
        }
        return null;
    }

    /** Whether no member is left that could serve the shard's slots. */
    public boolean isDown(Shard shard) {
        return shard.inSync().stream().allMatch(id -> node(id).failed());
    }
}
