package io.mortise.cli.cluster;

import static java.util.stream.Collectors.joining;

import io.mortise.cli.console.Failure;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** {@code check} and {@code info}, which change nothing. */
record Inspection(Cluster cluster, Progress progress) {
    private static final int SHORT_ID = 8;

    /** Prints each primary's keys, slots and replicas. */
    void summarize() {
        long total = 0;
        for (Node node : cluster.primaries()) {
            long keys = node.keyCount();
            total += keys;
            progress.line(
                    node + " (" + node.id().substring(0, SHORT_ID) + "...) -> " + keys + " keys | " + node.slotCount()
                            + " slots | " + cluster.replicasOf(node.id()).size() + " slaves.");
        }
        progress.ok(total + " keys in " + cluster.primaries().size() + " masters.");
        progress.line(Progress.twoDecimals((double) total / Slots.COUNT) + " keys per slot on average.");
    }

    /** Prints what it finds, and returns whether the cluster is sound. */
    boolean check(boolean listNodes) {
        progress.step("Performing Cluster Check (using node " + cluster.entry() + ")");
        if (listNodes) {
            cluster.nodes().forEach(node -> describe(node, ""));
        }
        boolean agrees = verdict(
                cluster.agreesOnSlots(),
                "All nodes agree about slots configuration.",
                "Nodes don't agree about configuration!");

        progress.step("Check for open slots...");
        for (Node node : cluster.nodes()) {
            warnOfOpen(node, "migrating", node.self().migrating().keySet());
            warnOfOpen(node, "importing", node.self().importing().keySet());
        }
        List<Integer> open = openSlots();
        if (!open.isEmpty()) {
            progress.warning("The following slots are open: " + list(open) + ".");
        }

        progress.step("Check slots coverage...");
        boolean covered = verdict(
                uncoveredSlots().isEmpty(),
                "All " + Slots.COUNT + " slots covered.",
                "Not all " + Slots.COUNT + " slots are covered by nodes.");
        return agrees && open.isEmpty() && covered;
    }

    /** Checks the cluster before a change, and fails unless it is sound. */
    void requireSound(String activity, boolean listNodes) {
        cluster.settle();
        if (!check(listNodes)) {
            throw new Failure("*** Please fix your cluster problems before " + activity);
        }
    }

    /** Prints the slots of which several primaries have keys, and returns whether there are none. */
    boolean checkOwners() {
        progress.step("Check for multiple slot owners...");
        SortedMap<Integer, List<Node>> shared = sharedSlots();
        shared.forEach((slot, holders) ->
                progress.warning("Slot " + slot + " has " + holders.size() + " owners: " + list(holders)));
        if (shared.isEmpty()) {
            progress.ok("No multiple owners found.");
        }
        return shared.isEmpty();
    }

    void describe(Node node, String indent) {
        NodeLine self = node.self();
        progress.line(indent + (self.isPrimary() ? "M: " : "S: ") + self.id() + " " + node);
        progress.line(indent + "   slots:" + Slots.describe(self.slots()) + " (" + node.slotCount() + " slots) "
                + (self.isPrimary() ? "master" : "slave"));
        int replicas = cluster.replicasOf(self.id()).size();
        if (!self.isPrimary()) {
            progress.line(indent + "   replicates " + self.primaryId());
        } else if (replicas > 0) {
            progress.line(indent + "   " + replicas + " additional replica(s)");
        }
    }

    List<Integer> openSlots() {
        BitSet open = new BitSet();
        for (Node node : cluster.nodes()) {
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
    SortedMap<Integer, List<Node>> sharedSlots() {
        List<Integer> all = IntStream.range(0, Slots.COUNT).boxed().toList();
        SortedMap<Integer, List<Node>> holders = new TreeMap<>();
        for (Node node : cluster.primaries()) {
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

    private void warnOfOpen(Node node, String state, Collection<Integer> slots) {
        if (!slots.isEmpty()) {
            progress.warning("Node " + node + " has slots in " + state + " state " + list(slots) + ".");
        }
    }

    private boolean verdict(boolean sound, String ifSound, String ifNot) {
        if (sound) {
            progress.ok(ifSound);
        } else {
            progress.error(ifNot);
        }
        return sound;
    }

    private static String list(Collection<?> items) {
        return items.stream().map(Object::toString).collect(joining(","));
    }
}
