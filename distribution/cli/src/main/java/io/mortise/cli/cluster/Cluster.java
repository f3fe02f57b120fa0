package io.mortise.cli.cluster;

import static java.util.stream.Collectors.toMap;

import io.mortise.cli.connection.Endpoint;
import io.mortise.cli.connection.Target;
import io.mortise.cli.console.Console;
import io.mortise.cli.console.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** The nodes that a verb works on, each with a connection. The first is the one that the operator named. */
final class Cluster implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    /** How much longer than the timeout of a {@code MIGRATE} any reply may take. */
    private static final Duration REPLY_MARGIN = Duration.ofSeconds(30);

    private static final Duration SETTLING_TIME = Duration.ofSeconds(10);
    private static final Duration CHANGE_TIME = Duration.ofMinutes(2);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
    private static final int POLLS_PER_DOT = 10;

    private final Target template;
    private final Duration patience;
    private final Progress progress;
    private final List<Node> nodes = new ArrayList<>();
    private final List<Node> opened = new ArrayList<>();
    private final List<NodeLine> unreachable = new ArrayList<>();

    Cluster(Target target, ClusterOptions options, Progress progress) {
        template = new Target(target.dialer().orWithin(CONNECT_TIMEOUT), target.endpoint(), target.login(), 0, false);
        patience = REPLY_MARGIN.plusMillis(options.timeoutMillis);
        this.progress = progress;
    }

    /** Connects to a node, which does not count as one of the cluster's until it is added. */
    Node open(Endpoint.Tcp address) {
        Node node = new Node(address, template.at(address).open(progress.console(), patience));
        opened.add(node);
        node.refresh();
        return node;
    }

    void add(Node node) {
        nodes.add(node);
    }

    void remove(Node node) {
        nodes.remove(node);
    }

    /** Adds a node, and all those that it knows and that answer. */
    void load(Endpoint.Tcp address) {
        Node entry = open(address);
        add(entry);
        for (NodeLine line : entry.view()) {
            if (line.id().equals(entry.id())) {
                continue;
            }
            try {
                add(openKnown(line, address));
            } catch (Failure e) {
                progress.console().complain(e.getMessage());
                unreachable.add(line);
            }
        }
    }

    private Node openKnown(NodeLine line, Endpoint.Tcp source) {
        if (line.flags().contains("noaddr")) {
            throw new Failure("Node " + line.id() + " has no known address");
        }
        Node node = open(line.address().orOnHostOf(source));
        if (!node.id().equals(line.id())) {
            throw new Failure("The node at " + node + " is no longer " + line.id());
        }
        return node;
    }

    Node entry() {
        return nodes.get(0);
    }

    List<Node> nodes() {
        return Collections.unmodifiableList(nodes);
    }

    List<NodeLine> unreachable() {
        return Collections.unmodifiableList(unreachable);
    }

    List<Node> primaries() {
        return nodes.stream().filter(node -> node.self().isPrimary()).toList();
    }

    List<Node> replicasOf(String id) {
        return nodes.stream().filter(node -> node.self().primaryId().equals(id)).toList();
    }

    Optional<Node> find(String id) {
        return nodes.stream().filter(node -> node.id().equalsIgnoreCase(id)).findFirst();
    }

    /** Returns the primary with this id, or the only one whose id begins so. */
    Node primary(String id) {
        List<Node> found = primaries().stream()
                .filter(node -> !id.isEmpty() && node.id().regionMatches(true, 0, id, 0, id.length()))
                .toList();
        if (found.size() != 1) {
            throw new Failure("*** The specified node (" + id + ") is "
                    + (found.isEmpty() ? "not known or not a master." : "ambiguous: give more of its id."));
        }
        return found.get(0);
    }

    /** Returns the primary that most needs a replica: of those with slots, the one with the fewest. */
    Node leastReplicated() {
        return primaries().stream()
                .min(Comparator.comparing((Node node) -> node.slots().isEmpty())
                        .thenComparing(node -> replicasOf(node.id()).size()))
                .orElseThrow(() -> new Failure("[ERR] There is no master to replicate."));
    }

    /** Returns the words with which {@code MIGRATE} logs in to a node. */
    List<Object> migrateLogin() {
        return template.login() == null ? List.of() : template.login().forMigrate();
    }

    void refresh() {
        nodes.forEach(Node::refresh);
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
                        .collect(
                                toMap(Node::id, node -> viewer.viewOf(node.id()).map(NodeLine::primaryId))));
    }

    private boolean agreesOn(Function<Node, Map<String, ?>> belief) {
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
        await("every node to serve", () -> nodes.stream().allMatch(Node::serves));
    }

    /** Waits until the nodes agree, and the condition holds on their fresh views. */
    void await(String what, BooleanSupplier condition) {
        if (!poll(CHANGE_TIME, () -> agreesOnAll() && condition.getAsBoolean())) {
            throw new Failure("[ERR] Gave up after " + CHANGE_TIME.toSeconds() + " s waiting for " + what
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
                progress.mark(".");
            }
            refresh();
            holds = condition.getAsBoolean();
        }
        if (polls >= POLLS_PER_DOT) {
            progress.line("");
        }
        return holds;
    }

    @Override
    public void close() {
        opened.forEach(Node::close);
    }
}
