package io.mortise.distribution.cli;

import static io.mortise.distribution.cli.ProgramResult.ofMortiseCli;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The verbs of {@code --cluster}, on Redis nodes: they are cheap, and a measure that Mortise has no part in. */
@NeedsPeer
final class ClusterToolIT {
    private static final List<String> LOGIN = List.of("-a", "secret", "--no-auth-warning");
    private static final int KEYS = 300;

    private final List<ServerProcess> nodes = new ArrayList<>();

    @AfterEach
    void stop() {
        nodes.forEach(ServerProcess::close);
    }

    @Test
    void aClusterGrowsAndShrinksAndKeepsItsKeys() throws IOException {
        start(6);
        assertThat(tool("no\n", "create", addresses(4), "--cluster-replicas", 1).failure())
                .contains("Aborting");
        assertThat(tool("yes\n", "create", "--cluster-replicas", 1, addresses(4))
                        .success())
                .contains(
                        "Master[1] -> Slots 8192 - 16383", "1 additional replica(s)", "[OK] All 16384 slots covered.");
        assertThat(tool("", "create", addresses(2), "--cluster-yes").failure()).contains("is not empty");
        fill();
        call(0, "FUNCTION", "LOAD", "#!lua name=library\nredis.register_function('one', function() return 1 end)");

        tool("", "add-node", address(4), address(0)).success();
        assertThat(call(4, "FCALL", "one", 0).integer()).isOne();
        tool("", "add-node", address(5), address(0), "--cluster-slave", "--cluster-master-id", id(4))
                .success();
        assertThat(tool("40\n" + id(4) + "\nall\nyes\n", "reshard", address(0)).success())
                .contains("Moving slot 8211 from " + address(1) + " to " + address(4));
        assertThat(tool("", "rebalance", address(0), "--cluster-simulate").success())
                .contains("Moving 2711 slots");
        assertThat(tool("", "del-node", address(0), id(4)).failure()).contains("is not empty");

        List<String> weights = List.of("--cluster-weight", id(4).substring(0, 12) + "=0.02");
        tool("", "rebalance", address(0), weights).success();
        assertThat(tool("", "rebalance", address(0), weights).success()).contains("No rebalancing needed");
        assertThat(tool("", "info", address(0)).success())
                .contains("| 162 slots | 1 slaves.", "[OK] " + KEYS + " keys in 3 masters.");
        assertThat(call(4, "DBSIZE").integer()).isPositive();
        assertIntact();

        tool("", "rebalance", address(0), "--cluster-weight", id(4) + "=0").success();
        tool("", "del-node", address(0), id(4)).success();
        String down = id(5);
        nodes.get(5).close();
        tool("", "del-node", address(0), down).success();
        assertThat(call(1, "CLUSTER", "NODES").text()).hasLineCount(4);
        assertThat(tool("", "call", address(0), "ping", "--cluster-only-replicas")
                        .success())
                .contains(address(2) + ": PONG", address(3) + ": PONG")
                .hasLineCount(3);
        assertIntact();
    }

    @Test
    void fixFinishesBrokenMovesAndCoversSlots() throws IOException {
        start(2);
        tool("", "create", addresses(2), "--cluster-yes").success();
        fill();
        long slot = call(0, "CLUSTER", "KEYSLOT", "b").integer();
        call(0, "MSET", "{b}moved", 1, "{b}both", "source's", "{b}stays", 3);
        call(1, "CLUSTER", "SETSLOT", slot, "IMPORTING", id(0));
        call(0, "CLUSTER", "SETSLOT", slot, "MIGRATING", id(1));
        List<Object> migrate = List.of("MIGRATE", "127.0.0.1", nodes.get(1).port(), "", 0, 60_000, "AUTH", "secret");
        call(0, migrate, "KEYS", "{b}moved");
        call(0, migrate, "COPY", "KEYS", "{b}both");
        call(0, "CLUSTER", "SETSLOT", 7, "MIGRATING", id(1));

        assertThat(client("get {b}moved\nget {b}stays\n")).isEqualTo("1\n3\n");
        assertThat(tool("", "check", address(0)).failure()).contains("The following slots are open: 7," + slot + ".");
        assertThat(tool("", "rebalance", address(0)).failure()).contains("Please fix your cluster");
        assertThat(tool("", "fix", address(0)).failure()).contains("BUSYKEY", "--cluster-replace");
        tool("", "fix", address(0), "--cluster-replace").success();
        assertThat(call(1, "MGET", "{b}moved", "{b}both", "{b}stays")).hasToString("[\"1\", \"source's\", \"3\"]");

        call(0, "CLUSTER", "SETSLOT", slot, "IMPORTING", id(1));
        try (RespClient client = connect(0)) {
            client.require("ASKING");
            client.require("SET", "{b}stray", 4);
        }
        call(0, "CLUSTER", "SETSLOT", slot, "STABLE");
        assertThat(tool("", "check", address(0), "--cluster-search-multiple-owners")
                        .failure())
                .contains("has 2 owners");
        tool("", "fix", address(0), "--cluster-search-multiple-owners").success();
        assertThat(client("get {b}stray\n")).isEqualTo("4\n");
        assertIntact();

        nodes.get(1).close();
        assertThat(tool("", "fix", address(0), "--cluster-yes").failure()).contains("cannot be reached");
        assertThat(tool("", "fix", address(0), "--cluster-yes", "--cluster-fix-with-unreachable-masters")
                        .success())
                .endsWith("[OK] All 16384 slots covered.\n");
    }

    private void start(int count) throws IOException {
        while (nodes.size() < count) {
            int busPort;
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                busPort = free.getLocalPort();
            }
            String flags = "--cluster-enabled yes --cluster-port " + busPort
                    + " --cluster-ping-interval 100 --repl-diskless-sync-delay 0 --masterauth secret";
            ServerProcess node = Peer.REDIS_7_4.start(flags.split(" "));
            nodes.add(node);
            try (RespClient client = node.connect()) {
                client.require("CONFIG", "SET", "requirepass", "secret");
            }
        }
    }

    /** Writes keys, and so follows many redirections. */
    private void fill() {
        assertThat(client(forEachKey("set key%1$d %1$d\n"))).isEqualTo("OK\n".repeat(KEYS));
    }

    private void assertIntact() {
        assertThat(client(forEachKey("get key%d\n"))).isEqualTo(forEachKey("%d\n"));
        tool("", "check", address(0)).success();
        ProgramResult.ofProgram("", "redis-cli", LOGIN, "--cluster", "check", address(0))
                .success();
    }

    private static String forEachKey(String format) {
        return IntStream.range(0, KEYS).mapToObj(format::formatted).collect(joining());
    }

    private String client(String input) {
        return ofMortiseCli(input, LOGIN, "-c", "-p", nodes.get(0).port()).success();
    }

    private static ProgramResult tool(String input, Object... arguments) {
        return ofMortiseCli(input, LOGIN, "--cluster", List.of(arguments));
    }

    private RespClient connect(int node) {
        RespClient client = nodes.get(node).connect();
        client.require("AUTH", "secret");
        return client;
    }

    private Reply call(int node, Object... words) {
        try (RespClient client = connect(node)) {
            return client.require(words);
        }
    }

    private String id(int node) {
        return call(node, "CLUSTER", "MYID").text();
    }

    private String address(int node) {
        return "127.0.0.1:" + nodes.get(node).port();
    }

    private List<String> addresses(int count) {
        return IntStream.range(0, count).mapToObj(this::address).toList();
    }
}
