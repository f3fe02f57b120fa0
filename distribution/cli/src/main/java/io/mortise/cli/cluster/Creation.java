package io.mortise.cli.cluster;

import io.mortise.cli.connection.Endpoint;
import io.mortise.cli.console.Failure;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code create}: deals out the slots while each node is still alone, joins the nodes, then attaches the replicas. */
record Creation(Cluster cluster, Progress progress) {
    boolean run(List<Endpoint.Tcp> addresses, int replicasEach) {
        if (replicasEach < 0 || addresses.size() <= replicasEach) {
            throw new Failure("*** ERROR: Invalid configuration for cluster creation: " + addresses.size()
                    + " nodes cannot give a master " + replicasEach + " replicas.");
        }
        for (Endpoint.Tcp address : addresses) {
            Node node = cluster.open(address);
            requireEmpty(node);
            if (cluster.find(node.id()).isPresent()) {
                throw new Failure("[ERR] Node " + node + " is named twice.");
            }
            cluster.add(node);
        }
        Layout layout = Layout.of(addresses, addresses.size() / (replicasEach + 1));
        Map<Node, BitSet> slots = new LinkedHashMap<>();
        Map<Node, Node> primaries = new LinkedHashMap<>();
        plan(layout, slots, primaries);
        progress.confirm("Can I set the above configuration?");

        slots.forEach(
                (node, range) -> node.require("CLUSTER", "ADDSLOTSRANGE", range.nextSetBit(0), range.length() - 1));
        progress.step("Nodes configuration updated");
        join();
        primaries.forEach((replica, primary) -> replica.require("CLUSTER", "REPLICATE", primary.id()));
        cluster.await(
                "the replicas to follow",
                () -> primaries.keySet().stream().noneMatch(node -> node.self().isPrimary()));
        cluster.awaitService();
        return new Inspection(cluster, progress).check(true);
    }

    static void requireEmpty(Node node) {
        if (node.view().size() > 1 || node.slotCount() > 0 || node.keyCount() > 0) {
            throw new Failure(
                    "[ERR] Node " + node + " is not empty. Either the node already knows other nodes or has slots"
                            + " (check with CLUSTER NODES) or contains some key in database 0.");
        }
    }

    private void plan(Layout layout, Map<Node, BitSet> slots, Map<Node, Node> primaries) {
        progress.step("Performing hash slots allocation on " + cluster.nodes().size() + " nodes...");
        for (int index = 0; index < layout.primaries().size(); index++) {
            BitSet range = Slots.share(index, layout.primaries().size());
            slots.put(at(layout.primaries().get(index)), range);
            progress.line("Master[" + index + "] -> Slots " + range.nextSetBit(0) + " - " + (range.length() - 1));
        }
        for (int index = 0; index < layout.replicas().size(); index++) {
            primaries.put(at(layout.replicas().get(index)), at(layout.primaryOf(index)));
            progress.line("Adding replica " + layout.replicas().get(index) + " to " + layout.primaryOf(index));
        }
        if (layout.hasReplicaOnItsPrimarysHost()) {
            progress.warning("Some slaves are in the same host as their master");
        }
        slots.forEach((node, range) -> progress.line("M: " + node.id() + " " + node + "\n   slots:"
                + Slots.describe(range) + " (" + range.cardinality() + " slots) master"));
        primaries.forEach(
                (node, primary) -> progress.line("S: " + node.id() + " " + node + "\n   replicates " + primary.id()));
    }

    private void join() {
        progress.step("Assign a different config epoch to each node");
        List<Node> nodes = cluster.nodes();
        for (int index = 0; index < nodes.size(); index++) {
            // A node that has been reset keeps its epoch.
            nodes.get(index).requireUnless("already non-zero", "CLUSTER", "SET-CONFIG-EPOCH", index + 1);
        }
        progress.step("Sending CLUSTER MEET messages to join the cluster");
        nodes.stream().skip(1).forEach(node -> node.meet(cluster.entry()));
        progress.line("Waiting for the cluster to join");
        cluster.awaitAgreement();
    }

    private Node at(Endpoint.Tcp address) {
        return cluster.nodes().stream()
                .filter(node -> node.address().equals(address))
                .findFirst()
                .orElseThrow();
    }
}
