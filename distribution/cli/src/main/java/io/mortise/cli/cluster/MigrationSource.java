package io.mortise.cli.cluster;

import io.mortise.cli.console.CliException;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The cluster that a migration leaves: its shards as they were at the start, and the switches for its writes. */
final class MigrationSource {
    private final Cluster cluster;
    private final ClusterOutput output;

    /** The primaries that have slots, in the order of their slots. */
    private final Map<NodeClient, BitSet> shards = new LinkedHashMap<>();

    MigrationSource(Cluster cluster, ClusterOutput output) {
        this.cluster = cluster;
        this.output = output;
        cluster.primaries().stream()
                .filter(node -> !node.slots().isEmpty())
                .sorted(Comparator.comparingInt(node -> node.slots().nextSetBit(0)))
                .forEach(node -> shards.put(node, node.slots()));
        requireUnchanged();
        if (shards.values().stream().mapToInt(BitSet::cardinality).sum() != Slots.COUNT) {
            throw new CliException("[ERR] Not every slot of the source has one primary that answers");
        }
    }

    List<NodeClient> primaries() {
        return List.copyOf(shards.keySet());
    }

    RespClient connectTo(NodeClient node) {
        return cluster.connect(node.address());
    }

    /** Throws if a primary has lost its role, or if a slot moves or has moved. */
    void requireUnchanged() {
        shards.forEach((node, slots) -> {
            node.refresh();
            NodeLine self = node.self();
            if (!self.migrating().isEmpty() || !self.importing().isEmpty()) {
                throw new MigrationException(
                        "A slot is moving on " + node + ". Let the move end, or run --cluster fix.");
            }
            if (!self.isPrimary() || !self.slots().equals(slots)) {
                throw new CliException("[ERR] " + node + " no longer has the same slots");
            }
        });
    }

    /** Whether a cut-over has come so far that the target may serve. */
    boolean isFenced() {
        return shards.keySet().stream().allMatch(WriteFence::isSet);
    }

    /** Whether a cut-over has at least begun. */
    boolean hasAnyFence() {
        return shards.keySet().stream().anyMatch(WriteFence::isSet);
    }

    void pauseWrites(int millis) {
        shards.keySet().forEach(node -> node.require("CLIENT", "PAUSE", millis, "WRITE"));
    }

    /** A node that this does not reach ends its pause by itself. */
    void resumeWrites() {
        for (NodeClient node : shards.keySet()) {
            try {
                node.send("CLIENT", "UNPAUSE");
            } catch (CliException downOrStopped) {
                // The pause has a timeout.
            }
        }
    }

    /** Fences the replicas too, and first, because any of them may be promoted. */
    void refuseWrites() {
        replicasFirst().forEach(WriteFence::set);
    }

    void acceptWrites() {
        onEachThatAnswers(WriteFence::lift, "may still refuse writes, until --cluster-abort reaches it");
    }

    void keepFenceOverRestarts() {
        onEachThatAnswers(node -> node.require("CONFIG", "REWRITE"), "would take writes again after a restart");
        cluster.unreachable()
                .forEach(node -> output.warning(
                        node.address() + " is down, and would take writes if it came back as a primary."));
    }

    /** Stops the nodes side by side, since each may first save its data. */
    void shutDown() {
        List<CompletableFuture<Void>> stops = replicasFirst().stream()
                .map(node -> CompletableFuture.runAsync(() -> shutDown(node), task -> new Thread(task).start()))
                .toList();
        stops.forEach(CompletableFuture::join);
    }

    private void shutDown(NodeClient node) {
        try {
            // NOW, from Redis 7 on, does not wait for replicas. Those have stopped, or have nothing that the target
            // lacks.
            Reply reply = node.send("SHUTDOWN", "NOW");
            Reply refusal = reply.text().contains("syntax") ? node.send("SHUTDOWN") : reply;
            output.warning(node + " does not shut down: " + refusal.text());
        } catch (CliException stopped) {
            // A server that stops closes the connection without a reply.
        }
    }

    private void onEachThatAnswers(Consumer<NodeClient> action, String consequence) {
        for (NodeClient node : cluster.nodes()) {
            try {
                action.accept(node);
            } catch (CliException e) {
                output.warning(node + " " + consequence + ". "
                        + String.valueOf(e.getMessage()).replace('\n', ' '));
            }
        }
    }

    private List<NodeClient> replicasFirst() {
        return cluster.nodes().stream()
                .sorted(Comparator.comparing(shards::containsKey))
                .toList();
    }
}
