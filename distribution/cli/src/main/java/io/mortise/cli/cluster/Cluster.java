package io.mortise.cli.cluster;

import static java.util.stream.Collectors.toMap;

import io.mortise.cli.connection.ConnectionSpec;
import io.mortise.cli.connection.ServerAddress;
import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import io.mortise.client.RespClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * The nodes that a {@code --cluster} subcommand works on, each with a connection. The first is the node that the user
 * named.
 */
final class Cluster implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    /** How much longer than the timeout of a {@code MIGRATE} any reply may take. */
    private static final Duration REPLY_MARGIN = Duration.ofSeconds(30);

    private static final Duration SETTLING_TIME = Duration.ofSeconds(10);
    private static final Duration CHANGE_TIME = Duration.ofMinutes(2);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
    private static final int POLLS_PER_DOT = 10;

    private final ConnectionSpec template;
    private final Duration replyTimeout;
    private final ClusterOutput output;
    private final List<NodeClient> nodes = new ArrayList<>();
    private final List<NodeClient> opened = new ArrayList<>();
    private final List<NodeLine> unreachable = new ArrayList<>();

    Cluster(ConnectionSpec target, ClusterOptions options, ClusterOutput output) {
        this(target, REPLY_MARGIN.plusMillis(options.timeoutMillis), output);
    }

    Cluster(ConnectionSpec target, Duration replyTimeout, ClusterOutput output) {
        template = new ConnectionSpec(
                target.connector().withDefaultTimeout(CONNECT_TIMEOUT), target.endpoint(), target.login(), 0, false);
        this.replyTimeout = replyTimeout;
        this.output = output;
    }

    /** Connects to a node, which does not count as one of the cluster's until it is added. */
    NodeClient open(ServerAddress.Tcp address) {
        NodeClient node = new NodeClient(address, connect(address));
        opened.add(node);
        node.refresh();
        return node;
    }

    /** Opens a plain connection, which the caller closes. */
    RespClient connect(ServerAddress.Tcp address) {
        return template.at(address).open(output.console(), replyTimeout);
    }

    void add(NodeClient node) {
        nodes.add(node);
    }

    void remove(NodeClient node) {
        nodes.remove(node);
    }

    /** Adds a node, and all those that it knows and that answer. */
    void load(ServerAddress.Tcp address) {
        NodeClient entry = open(address);
        add(entry);
        for (NodeLine line : entry.view()) {
            if (line.id().equals(entry.id())) {
                continue;
            }
            try {
                add(openKnown(line, address));
            } catch (CliException e) {
                output.console().printError(e.getMessage());
                unreachable.add(line);
            }
        }
    }

    private NodeClient openKnown(NodeLine line, ServerAddress.Tcp source) {
        if (line.flags().contains("noaddr")) {
            throw new CliException("Node " + line.id() + " has no known address");
        }
        NodeClient node = open(line.address().orOnHostOf(source));
        if (!node.id().equals(line.id())) {
            throw new CliException("The node at " + node + " is no longer " + line.id());
        }
        return node;
    }

    NodeClient entry() {
        return nodes.get(0);
    }

    List<NodeClient> nodes() {
        return Collections.unmodifiableList(nodes);
    }

    List<NodeLine> unreachable() {
        return Collections.unmodifiableList(unreachable);
    }

    List<NodeClient> primaries() {
        return nodes.stream().filter(node -> node.self().isPrimary()).toList();
    }

    List<NodeClient> replicasOf(String id) {
        return nodes.stream().filter(node -> node.self().primaryId().equals(id)).toList();
    }

    Optional<NodeClient> find(String id) {
        return nodes.stream().filter(node -> node.id().equalsIgnoreCase(id)).findFirst();
    }

    /** Returns the primary with this id, or the only one whose id begins so. */
    NodeClient primary(String id) {
        List<NodeClient> found = primaries().stream()
                .filter(node -> !id.isEmpty() && node.id().regionMatches(true, 0, id, 0, id.length()))
                .toList();
        if (found.size() != 1) {
            throw new CliException("*** The specified node (" + id + ") is "
                    + (found.isEmpty() ? "not known or not a master." : "ambiguous: give more of its id."));
        }
        return found.get(0);
    }

    /** Returns the primary that most needs a replica: of those with slots, the one with the fewest. */
    NodeClient leastReplicated() {
        return primaries().stream()
                .min(Comparator.comparing((NodeClient node) -> node.slots().isEmpty())
                        .thenComparing(node -> replicasOf(node.id()).size()))
                .orElseThrow(() -> new CliException("[ERR] There is no master to replicate."));
    }

    /** Returns the arguments with which {@code MIGRATE} logs in to a node. */
    List<Object> migrateLogin() {
        return template.login() == null ? List.of() : template.login().forMigrate();
    }

    void refresh() {
        nodes.forEach(NodeClient::refresh);
    }

    /** Whether all nodes give each slot the same owner. */
    boolean agreesOnSlots() {
        return agreesOn(node -> node.view().stream()
                .filter(line -> !line.slots().isEmpty())
                .collect(toMap(NodeLine::id, NodeLine::slots)));
    }

    /** Whether all nodes also know each other, and each other's roles. */
    private boolean agreesOnAll() {
        return agreesOnSlots()
                && agreesOn(viewer -> nodes.stream()
                        .collect(toMap(
                                NodeClient::id, node -> viewer.viewOf(node.id()).map(NodeLine::primaryId))));
    }

    private boolean agreesOn(Function<NodeClient, Map<String, ?>> belief) {
        return nodes.stream().map(belief).distinct().count() == 1;
    }

    /** Gives an earlier change some time to reach every node, and returns whether it has. */
    boolean settle() {
        return poll(SETTLING_TIME, this::agreesOnAll);
    }

    /** Waits until a change has reached every node. */
    void awaitAgreement() {
        await("the nodes to agree", () -> true);
    }

    /** Waits until every node also takes requests. */
    void awaitService() {
        await("every node to serve", () -> nodes.stream().allMatch(NodeClient::serves));
    }

    /** Waits until the nodes agree, and the condition holds on their fresh views. */
    void await(String what, BooleanSupplier condition) {
        if (!poll(CHANGE_TIME, () -> agreesOnAll() && condition.getAsBoolean())) {
            throw new CliException("[ERR] Gave up after " + CHANGE_TIME.toSeconds() + " s waiting for " + what
                    + ". Every node must be able to reach every other's bus port.");
        }
    }

    private boolean poll(Duration limit, BooleanSupplier condition) {
        long start = System.nanoTime();
        int polls = 0;
        refresh();
        boolean holds = condition.getAsBoolean();
        while (!holds && System.nanoTime() - start < limit.toNanos()) {
            Console.pause(POLL_INTERVAL);
            if (++polls % POLLS_PER_DOT == 0) {
                output.mark(".");
            }
            refresh();
            holds = condition.getAsBoolean();
        }
        if (polls >= POLLS_PER_DOT) {
            output.line("");
        }
        return holds;
    }

    @Override
    public void close() {
        opened.forEach(NodeClient::close);
    }
}
