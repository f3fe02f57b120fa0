package io.mortise.cli.cluster;

import io.mortise.cli.console.Failure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code reshard}: moves slots to one primary, from others in proportion to what they have. It asks what no option says. */
record Resharding(Cluster cluster, ClusterOptions options, Progress progress) {
    void run() {
        Inspection inspection = new Inspection(cluster, progress);
        inspection.requireSound("resharding", true);
        int count = count();
        Node target =
                cluster.primary(options.to != null ? options.to : progress.ask("What is the receiving node ID? "));
        List<Node> sources = sources(target);
        Map<Integer, Node> plan = plan(sources, count);

        progress.line("\nReady to move " + count + " slots.\n  Source nodes:");
        sources.forEach(source -> inspection.describe(source, "    "));
        progress.line("  Destination node:");
        inspection.describe(target, "    ");
        progress.line("  Resharding plan:");
        plan.forEach((slot, source) -> progress.line("    Moving slot " + slot + " from " + source.id()));
        progress.confirm("Do you want to proceed with the proposed reshard plan?");

        SlotMover mover = new SlotMover(cluster, options);
        plan.forEach((slot, source) -> {
            progress.mark("Moving slot " + slot + " from " + source + " to " + target + ": ");
            mover.move(slot, source, target, () -> progress.mark("."));
            progress.line("");
        });
        cluster.awaitAgreement();
    }

    private int count() {
        String answer = options.slots != null
                ? options.slots.toString()
                : progress.ask("How many slots do you want to move (from 1 to " + Slots.COUNT + ")? ");
        if (!answer.matches("[1-9]\\d{0,4}")) {
            throw new Failure("*** The number of slots must be from 1 to " + Slots.COUNT + ".");
        }
        return Integer.parseInt(answer);
    }

    private List<Node> sources(Node target) {
        List<String> ids = options.from != null ? List.of(options.from.split(",")) : askForSources();
        if (ids.contains("all")) {
            return cluster.primaries().stream()
                    .filter(node -> !node.equals(target))
                    .toList();
        }
        List<Node> sources =
                ids.stream().map(String::strip).map(cluster::primary).distinct().toList();
        if (sources.contains(target)) {
            throw new Failure("*** It is not possible to use the target node as source node.");
        }
        return sources;
    }

    private List<String> askForSources() {
        progress.line("Enter the ID of each source node and then 'done', or 'all' for every other master.");
        List<String> ids = new ArrayList<>();
        while (!ids.contains("all")) {
            String id = progress.ask("Source node #" + (ids.size() + 1) + ": ");
            if (id.equals("done")) {
                break;
            }
            ids.add(id);
        }
        return ids;
    }

    /** Returns the source of each slot that is to move. */
    private static Map<Integer, Node> plan(List<Node> sources, int count) {
        int available = sources.stream().mapToInt(Node::slotCount).sum();
        if (available < count) {
            throw new Failure("*** The source nodes have only " + available + " slots.");
        }
        int[] shares = Slots.apportion(
                count, sources.stream().mapToDouble(Node::slotCount).toArray());
        Map<Integer, Node> plan = new LinkedHashMap<>();
        for (int index = 0; index < shares.length; index++) {
            Node source = sources.get(index);
            Slots.lowest(source.slots(), shares[index]).forEach(slot -> plan.put(slot, source));
        }
        return plan;
    }
}
