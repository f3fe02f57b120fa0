package io.mortise.cli.cluster;

import io.mortise.cli.connection.Endpoint;
import io.mortise.cli.console.Failure;
import io.mortise.client.Bytes;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** {@code add-node} and {@code del-node}. */
record Membership(Cluster cluster, ClusterOptions options, Progress progress) {
    void add(Endpoint.Tcp address, Endpoint.Tcp existing) {
        if (options.primaryId != null && !options.asReplica) {
            throw new Failure("[ERR] --cluster-master-id needs --cluster-slave.");
        }
        progress.step("Adding node " + address + " to cluster " + existing);
        cluster.load(existing);
        new Inspection(cluster, progress).requireSound("adding a node", true);
        Optional<Node> primary = options.asReplica ? Optional.of(choosePrimary()) : Optional.empty();
        Node node = cluster.open(address);
        Creation.requireEmpty(node);
        if (primary.isEmpty()) {
            copyFunctionsTo(node);
        }

        progress.step("Send CLUSTER MEET to node " + node + " to make it join the cluster.");
        node.meet(cluster.entry());
        cluster.add(node);
        progress.line("Waiting for the cluster to join");
        cluster.awaitAgreement();
        if (primary.isPresent()) {
            progress.step("Configure node as replica of " + primary.get() + ".");
            replicate(node, primary.get());
        }
        cluster.awaitService();
        progress.ok("New node added correctly.");
    }

    private Node choosePrimary() {
        if (options.primaryId != null) {
            return cluster.primary(options.primaryId);
        }
        Node primary = cluster.leastReplicated();
        progress.line("Automatically selected master " + primary);
        return primary;
    }

    /** Keys that move to the node will be used with the cluster's functions. */
    private void copyFunctionsTo(Node node) {
        progress.step("Getting functions from cluster");
        Bytes functions = cluster.entry().require("FUNCTION", "DUMP").bytes();
        if (!node.require("FUNCTION", "LIST").elements().isEmpty()) {
            throw new Failure("[ERR] Node " + node + " already has functions. Remove them with FUNCTION FLUSH.");
        }
        progress.step("Send FUNCTION RESTORE to " + node);
        node.require("FUNCTION", "RESTORE", functions);
    }

    private void replicate(Node node, Node primary) {
        node.require("CLUSTER", "REPLICATE", primary.id());
        cluster.await(
                node + " to follow " + primary, () -> node.self().primaryId().equals(primary.id()));
    }

    /** A node that is down can be removed too, once it has no slots. */
    void delete(Endpoint.Tcp existing, String givenId) {
        String id = givenId.toLowerCase(Locale.ROOT);
        progress.step("Removing node " + id + " from cluster " + existing);
        cluster.load(existing);
        cluster.settle();
        Optional<Node> node = cluster.find(id);
        NodeLine line = node.map(Node::self)
                .or(() -> cluster.entry().viewOf(id))
                .orElseThrow(() -> new Failure("[ERR] No such node ID " + id));
        if (!line.slots().isEmpty()) {
            throw new Failure("[ERR] Node " + line.address().orOnHostOf(existing)
                    + " is not empty! Reshard data away and try again.");
        }
        if (!line.importing().isEmpty()) {
            throw new Failure(
                    "[ERR] The node is importing slots, and may hold some of their keys. Run --cluster fix first.");
        }
        node.ifPresent(cluster::remove);
        for (Node orphan : cluster.replicasOf(id)) {
            Node primary = cluster.leastReplicated();
            progress.step(orphan + " as replica of " + primary);
            replicate(orphan, primary);
        }

        progress.step("Sending CLUSTER FORGET messages to the cluster...");
        for (Node other : cluster.nodes()) {
            // One may have heard of it from another already.
            other.requireUnless("Unknown node", "CLUSTER", "FORGET", id);
        }
        if (node.isPresent()) {
            progress.step("Sending CLUSTER RESET SOFT to the deleted node.");
            node.get().require("CLUSTER", "RESET", "SOFT");
        }
        List<Node> rest = cluster.nodes();
        if (!rest.isEmpty()) {
            cluster.await(
                    "the node to be forgotten",
                    () -> rest.stream().allMatch(other -> other.viewOf(id).isEmpty()));
        }
    }
}
