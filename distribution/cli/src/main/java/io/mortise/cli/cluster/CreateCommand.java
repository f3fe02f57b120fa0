package io.mortise.cli.cluster;

import io.mortise.cli.connection.ServerAddress;
import io.mortise.cli.console.CliException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code create}: assigns the slots before the nodes have met, joins the nodes, then attaches the replicas. */
record CreateCommand(Cluster cluster, ClusterOutput output) {
    boolean run(List<ServerAddress.Tcp> addresses, int replicasEach) {
        if (replicasEach < 0 || addresses.size() <= replicasEach) {
            throw new CliException("*** ERROR: Invalid configuration for cluster creation: " + addresses.size()
                    + " nodes cannot give a master " + replicasEach + " replicas.");
        }
        for (ServerAddress.Tcp address : addresses) {
            NodeClient node = cluster.open(address);
            requireEmpty(node);
            if (cluster.find(node.id()).isPresent()) {
                throw new CliException("[ERR] Node " + node + " is named twice.");
            }
            cluster.add(node);
        }
        Map<ServerAddress.Tcp, Location> locations = new LinkedHashMap<>();
        cluster.nodes().forEach(node -> locations.put(node.address(), node.location()));
        ReplicaPlacement layout = ReplicaPlacement.of(locations, addresses.size() / (replicasEach + 1));
        Map<NodeClient, BitSet> slots = new LinkedHashMap<>();
        Map<NodeClient, NodeClient> primaries = new LinkedHashMap<>();
        plan(layout, slots, primaries);
        output.confirm("Can I set the above configuration?");

        slots.forEach(
                (node, range) -> node.require("CLUSTER", "ADDSLOTSRANGE", range.nextSetBit(0), range.length() - 1));
        output.step("Nodes configuration updated");
        join();
        primaries.forEach((replica, primary) -> replica.require("CLUSTER", "REPLICATE", primary.id()));
        cluster.await(
                "the replicas to follow",
                () -> primaries.keySet().stream().noneMatch(node -> node.self().isPrimary()));
        cluster.awaitService();
        return new CheckCommands(cluster, output).check(true);
    }

    static void requireEmpty(NodeClient node) {
        if (node.view().size() > 1 || node.slotCount() > 0 || node.keyCount() > 0) {
            throw new CliException(
                    "[ERR] Node " + node + " is not empty. Either the node already knows other nodes or has slots"
                            + " (check with CLUSTER NODES) or contains some key in database 0.");
        }
    }

    private void plan(ReplicaPlacement layout, Map<NodeClient, BitSet> slots, Map<NodeClient, NodeClient> primaries) {
        output.step("Performing hash slots allocation on " + cluster.nodes().size() + " nodes...");
        for (int index = 0; index < layout.primaries().size(); index++) {
            BitSet range = Slots.share(index, layout.primaries().size());
            slots.put(at(layout.primaries().get(index)), range);
            output.line("Master[" + index + "] -> Slots " + range.nextSetBit(0) + " - " + (range.length() - 1));
        }
        for (int index = 0; index < layout.replicas().size(); index++) {
            primaries.put(at(layout.replicas().get(index)), at(layout.primaryOf(index)));
            output.line("Adding replica " + layout.replicas().get(index) + " to " + layout.primaryOf(index));
        }
        if (layout.hasReplicaOnItsPrimarysHost()) {
            output.warning("Some slaves are in the same host as their master");
        }
        slots.forEach((node, range) -> output.line("M: " + node.id() + " " + node + "\n   slots:"
                + Slots.describe(range) + " (" + range.cardinality() + " slots) master"));
        primaries.forEach(
                (node, primary) -> output.line("S: " + node.id() + " " + node + "\n   replicates " + primary.id()));
    }

    private void join() {
        output.step("Assign a different config epoch to each node");
        List<NodeClient> nodes = cluster.nodes();
        for (int index = 0; index < nodes.size(); index++) {
            // A node that has been reset keeps its epoch.
            nodes.get(index).requireUnless("already non-zero", "CLUSTER", "SET-CONFIG-EPOCH", index + 1);
        }
        output.step("Sending CLUSTER MEET messages to join the cluster");
        nodes.stream().skip(1).forEach(node -> node.meet(cluster.entry()));
        output.line("Waiting for the cluster to join");
        cluster.awaitAgreement();
    }

    private NodeClient at(ServerAddress.Tcp address) {
        return cluster.nodes().stream()
                .filter(node -> node.address().equals(address))
                .findFirst()
                .orElseThrow();
    }
}
