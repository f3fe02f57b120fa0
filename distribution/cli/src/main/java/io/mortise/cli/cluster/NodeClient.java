package io.mortise.cli.cluster;

import io.mortise.cli.connection.ServerAddress;
import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** A connection to one node, and its view of the cluster as it was last read. */
final class NodeClient implements AutoCloseable {
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(100);
    private static final int RETRIES = 300;

    private final ServerAddress.Tcp address;
    private final RespClient client;
    private List<NodeLine> view = List.of();

    NodeClient(ServerAddress.Tcp address, RespClient client) {
        this.address = address;
        this.client = client;
    }

    /** Reads the view again. */
    void refresh() {
        Reply nodes = call("CLUSTER", "NODES");
        if (nodes.isError()) {
            throw new CliException(
                    nodes.text().contains("cluster support disabled")
                                    || nodes.text().contains("unknown command")
                            ? "[ERR] Node " + this + " is not configured as a cluster node."
                            : refusal(nodes));
        }
        view = nodes.text()
                .lines()
                .map(NodeLine::parse)
                .filter(NodeLine::isMember)
                .toList();
    }

    ServerAddress.Tcp address() {
        return address;
    }

    List<NodeLine> view() {
        return view;
    }

    Optional<NodeLine> viewOf(String id) {
        return view.stream().filter(line -> line.id().equals(id)).findFirst();
    }

    /** What it says about itself. */
    NodeLine self() {
        return view.stream()
                .filter(line -> line.flags().contains("myself"))
                .findFirst()
                .orElseThrow(() -> new CliException("[ERR] Node " + this + " does not list itself."));
    }

    String id() {
        return self().id();
    }

    BitSet slots() {
        return self().slots();
    }

    int slotCount() {
        return slots().cardinality();
    }

    /** Whether it takes requests for keys. A primary of Redis waits a little after it starts. */
    boolean serves() {
        return require("CLUSTER", "INFO").text().contains("cluster_state:ok");
    }

    /** Mortise and Valkey report a zone, and Redis none. */
    Location location() {
        return new Location(field(call("INFO", "server"), "availability_zone"), address.host());
    }

    /** The ids of the nodes that vote in a cluster of Mortise. It is empty in one of Redis, where the primaries do. */
    List<String> voters() {
        String ids = field(require("CLUSTER", "INFO"), "cluster_raft_voters");
        return ids.isEmpty() ? List.of() : List.of(ids.split(","));
    }

    private static String field(Reply report, String name) {
        return report.text()
                .lines()
                .filter(line -> line.startsWith(name + ":"))
                .map(line -> line.substring(name.length() + 1))
                .findFirst()
                .orElse("");
    }

    long keyCount() {
        return require("DBSIZE").integer();
    }

    /** Returns the number of keys that it holds in each of the slots, whether or not they are its own. */
    List<Long> keyCounts(List<Integer> slots) {
        return pipeline(slots.stream()
                        .map(slot -> Request.of("CLUSTER", "COUNTKEYSINSLOT", slot))
                        .toList())
                .stream()
                .map(reply -> accepted(reply).integer())
                .toList();
    }

    /** Sends the requests together, and returns their replies. */
    List<Reply> pipeline(List<Request> requests) {
        try {
            return client.pipeline(requests);
        } catch (UncheckedIOException e) {
            throw lost(e);
        }
    }

    /** Has this node join the other's cluster. {@code MEET} takes no host names. */
    void meet(NodeClient other) {
        try {
            String ip = InetAddress.getByName(other.address.host()).getHostAddress();
            require("CLUSTER", "MEET", ip, other.address.port(), other.self().busPort());
        } catch (UnknownHostException e) {
            throw new CliException("[ERR] Cannot resolve " + other, e);
        }
    }

    /** Returns the reply. A node that says to try again, as during an election, gets some time. */
    Reply call(Object... words) {
        Reply reply = send(words);
        for (int retry = 0; retry < RETRIES && reply.isError() && reply.text().startsWith("TRYAGAIN"); retry++) {
            Console.pause(RETRY_INTERVAL);
            reply = send(words);
        }
        return reply;
    }

    /** Sends a request once, and returns the reply. */
    Reply send(Object... words) {
        try {
            return client.call(words);
        } catch (UncheckedIOException e) {
            throw lost(e);
        }
    }

    /** Like {@link #call}, but an error reply is a failure. */
    Reply require(Object... words) {
        return accepted(call(words));
    }

    /** Like {@link #require}, but passes over the one error which says that there was nothing to do. */
    void requireUnless(String harmless, Object... words) {
        Reply reply = call(words);
        if (reply.isError() && !reply.text().contains(harmless)) {
            throw new CliException(refusal(reply));
        }
    }

    Reply accepted(Reply reply) {
        if (reply.isError()) {
            throw new CliException(refusal(reply));
        }
        return reply;
    }

    private String refusal(Reply error) {
        return "Node " + this + " replied with error:\n" + error.text();
    }

    private CliException lost(UncheckedIOException cause) {
        return new CliException("[ERR] Lost the connection to " + this, cause);
    }

    @Override
    public void close() {
        client.close();
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
