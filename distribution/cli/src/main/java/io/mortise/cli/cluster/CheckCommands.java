package io.mortise.cli.cluster;

import static java.util.stream.Collectors.joining;

import io.mortise.cli.console.CliException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** {@code check} and {@code info}, which change nothing. */
record CheckCommands(Cluster cluster, ClusterOutput output) {
    private static final int SHORT_ID = 8;

    /** Prints each primary's keys, slots and replicas. */
    void summarize() {
        long total = 0;
        for (NodeClient node : cluster.primaries()) {
            long keys = node.keyCount();
            total += keys;
            output.line(
                    node + " (" + node.id().substring(0, SHORT_ID) + "...) -> " + keys + " keys | " + node.slotCount()
                            + " slots | " + cluster.replicasOf(node.id()).size() + " slaves.");
        }
        output.ok(total + " keys in " + cluster.primaries().size() + " masters.");
        output.line(ClusterOutput.twoDecimals((double) total / Slots.COUNT) + " keys per slot on average.");
    }

    /** Prints what it finds, and returns whether the cluster is healthy. */
    boolean check(boolean listNodes) {
        output.step("Performing Cluster Check (using node " + cluster.entry() + ")");
        if (listNodes) {
            cluster.nodes().forEach(node -> describe(node, ""));
        }
        boolean agrees = verdict(
                cluster.agreesOnSlots(),
                "All nodes agree about slots configuration.",
                "Nodes don't agree about configuration!");

        output.step("Check for open slots...");
        for (NodeClient node : cluster.nodes()) {
            warnOfOpen(node, "migrating", node.self().migrating().keySet());
            warnOfOpen(node, "importing", node.self().importing().keySet());
        }
        List<Integer> open = openSlots();
        if (!open.isEmpty()) {
            output.warning("The following slots are open: " + list(open) + ".");
        }

        output.step("Check slots coverage...");
        boolean covered = verdict(
                uncoveredSlots().isEmpty(),
                "All " + Slots.COUNT + " slots covered.",
                "Not all " + Slots.COUNT + " slots are covered by nodes.");
        return agrees && open.isEmpty() && covered;
    }

    /** Checks the cluster before a change, and fails unless it is healthy. */
    void requireHealthy(String activity, boolean listNodes) {
        cluster.settle();
        if (!check(listNodes)) {
            throw new CliException("*** Please fix your cluster problems before " + activity);
        }
    }

    /** Prints the slots of which several primaries have keys, and returns whether there are none. */
    boolean checkOwners() {
        output.step("Check for multiple slot owners...");
        SortedMap<Integer, List<NodeClient>> shared = sharedSlots();
        shared.forEach((slot, holders) ->
                output.warning("Slot " + slot + " has " + holders.size() + " owners: " + list(holders)));
        if (shared.isEmpty()) {
            output.ok("No multiple owners found.");
        }
        return shared.isEmpty();
    }

    void describe(NodeClient node, String indent) {
        NodeLine self = node.self();
        output.line(indent + (self.isPrimary() ? "M: " : "S: ") + self.id() + " " + node);
        output.line(indent + "   slots:" + Slots.describe(self.slots()) + " (" + node.slotCount() + " slots) "
                + (self.isPrimary() ? "master" : "slave"));
        int replicas = cluster.replicasOf(self.id()).size();
        if (!self.isPrimary()) {
            output.line(indent + "   replicates " + self.primaryId());
        } else if (replicas > 0) {
            output.line(indent + "   " + replicas + " additional replica(s)");
        }
    }

    List<Integer> openSlots() {
        BitSet open = new BitSet();
        for (NodeClient node : cluster.nodes()) {
            node.self().migrating().keySet().forEach(open::set);
            node.self().importing().keySet().forEach(open::set);
        }
        return open.stream().boxed().toList();
    }

    BitSet uncoveredSlots() {
        BitSet uncovered = Slots.share(0, 1);
        cluster.nodes().forEach(node -> uncovered.andNot(node.slots()));
        return uncovered;
    }

    /** Returns the slots that more than one primary claims or has keys of. */
    SortedMap<Integer, List<NodeClient>> sharedSlots() {
        List<Integer> all = IntStream.range(0, Slots.COUNT).boxed().toList();
        SortedMap<Integer, List<NodeClient>> holders = new TreeMap<>();
        for (NodeClient node : cluster.primaries()) {
            List<Long> keys = node.keyCounts(all);
            BitSet claimed = node.slots();
            all.stream()
                    .filter(slot -> claimed.get(slot) || keys.get(slot) > 0)
                    .forEach(slot -> holders.computeIfAbsent(slot, first -> new ArrayList<>())
                            .add(node));
        }
        holders.values().removeIf(nodes -> nodes.size() == 1);
        return holders;
    }

    private void warnOfOpen(NodeClient node, String state, Collection<Integer> slots) {
        if (!slots.isEmpty()) {
            output.warning("Node " + node + " has slots in " + state + " state " + list(slots) + ".");
        }
    }

    private boolean verdict(boolean healthy, String ifSound, String ifNot) {
        if (healthy) {
            output.ok(ifSound);
        } else {
            output.error(ifNot);
        }
        return healthy;
    }

    private static String list(Collection<?> items) {
        return items.stream().map(Object::toString).collect(joining(","));
    }
}
