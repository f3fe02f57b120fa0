package io.mortise.cli.cluster;

import io.mortise.cli.connection.ServerAddress;
import io.mortise.cli.console.CliException;
import io.mortise.client.ByteString;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** {@code add-node} and {@code del-node}. */
record NodeCommands(Cluster cluster, ClusterOptions options, ClusterOutput output) {
    void add(ServerAddress.Tcp address, ServerAddress.Tcp existing) {
        if (options.primaryId != null && !options.asReplica) {
            throw new CliException("[ERR] --cluster-master-id needs --cluster-slave.");
        }
        output.step("Adding node " + address + " to cluster " + existing);
        cluster.load(existing);
        new CheckCommands(cluster, output).requireHealthy("adding a node", true);
        Optional<NodeClient> primary = options.asReplica ? Optional.of(choosePrimary()) : Optional.empty();
        NodeClient node = cluster.open(address);
        CreateCommand.requireEmpty(node);
        if (primary.isEmpty()) {
            copyFunctionsTo(node);
        }

        output.step("Send CLUSTER MEET to node " + node + " to make it join the cluster.");
        node.meet(cluster.entry());
        cluster.add(node);
        output.line("Waiting for the cluster to join");
        cluster.awaitAgreement();
        if (primary.isPresent()) {
            output.step("Configure node as replica of " + primary.get() + ".");
            replicate(node, primary.get());
        }
        cluster.awaitService();
        output.ok("New node added correctly.");
    }

    private NodeClient choosePrimary() {
        if (options.primaryId != null) {
            return cluster.primary(options.primaryId);
        }
        NodeClient primary = cluster.leastReplicated();
        output.line("Automatically selected master " + primary);
        return primary;
    }

    /** Keys that move to the node will be used with the cluster's functions. */
    private void copyFunctionsTo(NodeClient node) {
        output.step("Getting functions from cluster");
        ByteString functions = cluster.entry().require("FUNCTION", "DUMP").bytes();
        if (!node.require("FUNCTION", "LIST").elements().isEmpty()) {
            throw new CliException("[ERR] Node " + node + " already has functions. Remove them with FUNCTION FLUSH.");
        }
        output.step("Send FUNCTION RESTORE to " + node);
        node.require("FUNCTION", "RESTORE", functions);
    }

    private void replicate(NodeClient node, NodeClient primary) {
        node.require("CLUSTER", "REPLICATE", primary.id());
        cluster.await(
                node + " to follow " + primary, () -> node.self().primaryId().equals(primary.id()));
    }

    /** A node that is down can be removed too, once it has no slots. */
    void delete(ServerAddress.Tcp existing, String givenId) {
        String id = givenId.toLowerCase(Locale.ROOT);
        output.step("Removing node " + id + " from cluster " + existing);
        cluster.load(existing);
        cluster.settle();
        Optional<NodeClient> node = cluster.find(id);
        NodeLine line = node.map(NodeClient::self)
                .or(() -> cluster.entry().viewOf(id))
                .orElseThrow(() -> new CliException("[ERR] No such node ID " + id));
        if (!line.slots().isEmpty()) {
            throw new CliException("[ERR] Node " + line.address().orOnHostOf(existing)
                    + " is not empty! Reshard data away and try again.");
        }
        if (!line.importing().isEmpty()) {
            throw new CliException(
                    "[ERR] The node is importing slots, and may hold some of their keys. Run --cluster fix first.");
        }
        node.ifPresent(cluster::remove);
        for (NodeClient orphan : cluster.replicasOf(id)) {
            NodeClient primary = cluster.leastReplicated();
            output.step(orphan + " as replica of " + primary);
            replicate(orphan, primary);
        }

        output.step("Sending CLUSTER FORGET messages to the cluster...");
        for (NodeClient other : cluster.nodes()) {
            // One may have heard of it from another already.
            other.requireUnless("Unknown node", "CLUSTER", "FORGET", id);
        }
        if (node.isPresent()) {
            output.step("Sending CLUSTER RESET SOFT to the deleted node.");
            node.get().require("CLUSTER", "RESET", "SOFT");
        }
        List<NodeClient> rest = cluster.nodes();
        if (!rest.isEmpty()) {
            cluster.await(
                    "the node to be forgotten",
                    () -> rest.stream().allMatch(other -> other.viewOf(id).isEmpty()));
        }
    }
}
