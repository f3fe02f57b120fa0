package io.mortise.cli.cluster;

import io.mortise.cli.console.CliException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** {@code rebalance}: gives each primary a share of the slots by its weight. No slot moves twice. */
record RebalanceCommand(Cluster cluster, ClusterOptions options, ClusterOutput output) {
    void run() {
        new CheckCommands(cluster, output).requireHealthy("rebalancing", false);
        Map<NodeClient, Double> given = givenWeights();
        // The fullest come first, so that they keep what rounding leaves over.
        List<NodeClient> nodes = cluster.primaries().stream()
                .filter(node -> node.slotCount() > 0 || options.useEmptyPrimaries || given.containsKey(node))
                .sorted(Comparator.comparing(NodeClient::slotCount).reversed())
                .toList();
        double[] weights = nodes.stream()
                .mapToDouble(node -> given.getOrDefault(node, 1.0))
                .toArray();
        double totalWeight = DoubleStream.of(weights).sum();
        if (totalWeight == 0) {
            throw new CliException("*** At least one master must have a weight above 0.");
        }
        int[] due = Slots.apportion(Slots.COUNT, weights);
        if (IntStream.range(0, due.length)
                .allMatch(index -> isNear(nodes.get(index).slotCount(), due[index]))) {
            output.line("*** No rebalancing needed! All nodes are within the "
                    + ClusterOutput.twoDecimals(options.thresholdPercent) + "% threshold.");
            return;
        }
        output.step("Rebalancing across " + nodes.size() + " nodes. Total weight = "
                + ClusterOutput.twoDecimals(totalWeight));
        even(nodes, due);
        cluster.awaitAgreement();
    }

    private boolean isNear(int slots, int due) {
        return Math.abs(slots - due) * 100.0 <= options.thresholdPercent * due;
    }

    private Map<NodeClient, Double> givenWeights() {
        Map<NodeClient, Double> weights = new HashMap<>();
        for (String pair : options.weights) {
            if (!pair.matches("\\w+=(\\d{1,9}(\\.\\d*)?|\\.\\d+)")) {
                throw new CliException("*** Invalid weight '" + pair + "': expected <node id>=<number>.");
            }
            String[] parts = pair.split("=");
            weights.put(cluster.primary(parts[0]), Double.valueOf(parts[1]));
        }
        return weights;
    }

    private void even(List<NodeClient> nodes, int[] due) {
        int[] lacking = IntStream.range(0, due.length)
                .map(index -> due[index] - nodes.get(index).slotCount())
                .toArray();
        for (int giver = 0; giver < due.length; giver++) {
            List<Integer> surplus = Slots.lowest(nodes.get(giver).slots(), Math.max(0, -lacking[giver]));
            for (int taker = 0; taker < due.length; taker++) {
                int count = Math.min(surplus.size(), lacking[taker]);
                if (count > 0) {
                    move(surplus.subList(0, count), nodes.get(giver), nodes.get(taker));
                    surplus = surplus.subList(count, surplus.size());
                    lacking[taker] -= count;
                }
            }
        }
    }

    private void move(List<Integer> slots, NodeClient source, NodeClient target) {
        output.line("Moving " + slots.size() + " slots from " + source + " to " + target);
        SlotMover mover = new SlotMover(cluster, options);
        for (int slot : slots) {
            if (!options.simulate) {
                mover.move(slot, source, target, () -> {});
            }
            output.mark("#");
        }
        output.line("");
    }
}
