package io.mortise.distribution.cluster;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Starts cluster nodes, Mortise's or Redis's, and asks them about themselves. */
final class ClusterNodes {

    static final Duration PATIENCE = Duration.ofMinutes(2);

    private ClusterNodes() {}

    /** Adds a node with these further lines in its config file. */
    static ProxiedNode add(Testbed testbed, String name, Product product, String... lines) {
        ProxiedNode node = testbed.add(name, product);
        return node.configure(Stream.concat(commonFlags(), Stream.of(lines)).toArray(String[]::new));
    }

    /** Adds a node that the others reach through its proxies, so that a partition can cut it off. */
    static ProxiedNode addBehindProxies(Testbed testbed, String name, Product product, String... lines) {
        ProxiedNode node = testbed.addWithProbes(name, product);
        Stream<String> announced = Stream.of(
                "cluster-announce-ip 127.0.0.1",
                "cluster-announce-port " + node.publicPort(),
                "cluster-announce-bus-port " + (node.publicPort() + ProxiedNode.BUS_OFFSET));
        return node.configure(Stream.of(commonFlags(), announced, Stream.of(lines))
                .flatMap(some -> some)
                .toArray(String[]::new));
    }

    private static Stream<String> commonFlags() {
        return Stream.of("cluster-enabled yes", "appendonly yes", "cluster-allow-replica-migration no");
    }

    static Reply call(ProxiedNode node, Object... words) {
        try (RespClient client = node.connect()) {
            return client.call(words);
        }
    }

    static Reply require(ProxiedNode node, Object... words) {
        try (RespClient client = node.connect()) {
            return client.require(words);
        }
    }

    static String id(ProxiedNode node) {
        return require(node, "CLUSTER", "MYID").text();
    }

    /** A field of {@code CLUSTER INFO}, without its prefix. */
    static String info(ProxiedNode node, String field) {
        return field(require(node, "CLUSTER", "INFO"), "cluster_" + field);
    }

    /** A field of a reply in the form of {@code INFO}, or nothing. */
    static String field(Reply report, String name) {
        return report.text()
                .lines()
                .filter(line -> line.startsWith(name + ":"))
                .map(line -> line.substring(name.length() + 1))
                .findFirst()
                .orElse("");
    }

    static boolean isPrimary(ProxiedNode node) {
        return require(node, "ROLE").elements().get(0).text().equals("master");
    }

    /** Waits until each of the nodes gives the field that value. */
    static void awaitInfo(List<ProxiedNode> nodes, String field, Object value) {
        for (ProxiedNode node : nodes) {
            Await.until(
                    node + " has " + field + " " + value,
                    PATIENCE,
                    () -> info(node, field).equals(value.toString()));
        }
    }

    /** A hash tag, with its braces, whose slot lies in the range. */
    static String tagIn(ProxiedNode node, int firstSlot, int lastSlot, String stem) {
        try (RespClient client = node.connect()) {
            for (int number = 0; ; number++) {
                String tag = "{" + stem + number + "}";
                long slot = client.require("CLUSTER", "KEYSLOT", tag).integer();
                if (slot >= firstSlot && slot <= lastSlot) {
                    return tag;
                }
            }
        }
    }
}
