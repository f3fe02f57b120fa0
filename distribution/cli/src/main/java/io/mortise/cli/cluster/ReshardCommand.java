package io.mortise.cli.cluster;

import io.mortise.cli.console.CliException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code reshard}: moves slots to one primary, from others in proportion to what they have. It prompts for whatever the
 * options leave out.
 */
record ReshardCommand(Cluster cluster, ClusterOptions options, ClusterOutput output) {
    void run() {
        CheckCommands checks = new CheckCommands(cluster, output);
        checks.requireHealthy("resharding", true);
        int count = count();
        NodeClient target =
                cluster.primary(options.to != null ? options.to : output.ask("What is the receiving node ID? "));
        List<NodeClient> sources = sources(target);
        Map<Integer, NodeClient> plan = plan(sources, count);

        output.line("\nReady to move " + count + " slots.\n  Source nodes:");
        sources.forEach(source -> checks.describe(source, "    "));
        output.line("  Destination node:");
        checks.describe(target, "    ");
        output.line("  Resharding plan:");
        plan.forEach((slot, source) -> output.line("    Moving slot " + slot + " from " + source.id()));
        output.confirm("Do you want to proceed with the proposed reshard plan?");

        SlotMover mover = new SlotMover(cluster, options);
        plan.forEach((slot, source) -> {
            output.mark("Moving slot " + slot + " from " + source + " to " + target + ": ");
            mover.move(slot, source, target, () -> output.mark("."));
            output.line("");
        });
        cluster.awaitAgreement();
    }

    private int count() {
        String answer = options.slots != null
                ? options.slots.toString()
                : output.ask("How many slots do you want to move (from 1 to " + Slots.COUNT + ")? ");
        if (!answer.matches("[1-9]\\d{0,4}")) {
            throw new CliException("*** The number of slots must be from 1 to " + Slots.COUNT + ".");
        }
        return Integer.parseInt(answer);
    }

    private List<NodeClient> sources(NodeClient target) {
        List<String> ids = options.from != null ? List.of(options.from.split(",")) : askForSources();
        if (ids.contains("all")) {
            return cluster.primaries().stream()
                    .filter(node -> !node.equals(target))
                    .toList();
        }
        List<NodeClient> sources =
                ids.stream().map(String::strip).map(cluster::primary).distinct().toList();
        if (sources.contains(target)) {
            throw new CliException("*** It is not possible to use the target node as source node.");
        }
        return sources;
    }

    private List<String> askForSources() {
        output.line("Enter the ID of each source node and then 'done', or 'all' for every other master.");
        List<String> ids = new ArrayList<>();
        while (!ids.contains("all")) {
            String id = output.ask("Source node #" + (ids.size() + 1) + ": ");
            if (id.equals("done")) {
                break;
            }
            ids.add(id);
        }
        return ids;
    }

    /** Returns the source of each slot that is to move. */
    private static Map<Integer, NodeClient> plan(List<NodeClient> sources, int count) {
        int available = sources.stream().mapToInt(NodeClient::slotCount).sum();
        if (available < count) {
            throw new CliException("*** The source nodes have only " + available + " slots.");
        }
        int[] shares = Slots.apportion(
                count, sources.stream().mapToDouble(NodeClient::slotCount).toArray());
        Map<Integer, NodeClient> plan = new LinkedHashMap<>();
        for (int index = 0; index < shares.length; index++) {
            NodeClient source = sources.get(index);
            Slots.lowest(source.slots(), shares[index]).forEach(slot -> plan.put(slot, source));
        }
        return plan;
    }
}
