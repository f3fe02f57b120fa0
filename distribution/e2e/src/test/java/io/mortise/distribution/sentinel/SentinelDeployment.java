package io.mortise.distribution.sentinel;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A primary with two replicas, and three sentinels that watch them with a quorum of two. */
final class SentinelDeployment {

    static final String NAME = "mymaster";
    static final Duration DOWN_AFTER = Duration.ofSeconds(2);

    final Testbed testbed;
    final List<ProxiedNode> servers;
    final List<ProxiedNode> sentinels;

    /** @param more further lines for the sentinels' config files */
    SentinelDeployment(Testbed testbed, Product serverProduct, Product sentinelProduct, String... more) {
        this.testbed = testbed;
        servers = add("server", serverProduct);
        sentinels = add("sentinel", sentinelProduct);
        int first = servers.get(0).publicPort();
        for (ProxiedNode server : servers) {
            server.configure(
                    "appendonly yes",
                    "save \"\"",
                    "repl-diskless-sync-delay 0",
                    "replica-announce-port " + server.publicPort(),
                    server.publicPort() == first ? "" : "replicaof 127.0.0.1 " + first);
        }
        for (ProxiedNode sentinel : sentinels) {
            List<String> lines = new ArrayList<>(List.of(
                    "sentinel monitor " + NAME + " 127.0.0.1 " + first + " 2",
                    "sentinel down-after-milliseconds " + NAME + " " + DOWN_AFTER.toMillis(),
                    "sentinel failover-timeout " + NAME + " 15000",
                    "sentinel announce-port " + sentinel.publicPort()));
            lines.addAll(List.of(more));
            sentinel.configure(lines.toArray(String[]::new)).flags("--sentinel");
        }
    }

    private List<ProxiedNode> add(String kind, Product product) {
        return IntStream.rangeClosed(1, 3)
                .mapToObj(number -> testbed.add(kind + number, product))
                .toList();
    }

    void start() {
        Testbed.start(Stream.concat(servers.stream(), sentinels.stream()).toList());
        awaitHealthy();
    }

    /** Waits until all agree on one primary, which the other servers follow, and a failover would be possible. */
    ProxiedNode awaitHealthy() {
        await("all end on one primary", () -> {
            ProxiedNode primary = primaryAccordingTo(sentinels.get(0));
            return sentinels.stream().allMatch(sentinel -> seesHealthyDeployment(sentinel, primary))
                    && servers.stream().allMatch(server -> hasExpectedRole(server, primary));
        });
        return primaryAccordingTo(sentinels.get(0));
    }

    private boolean seesHealthyDeployment(ProxiedNode sentinel, ProxiedNode primary) {
        Map<String, String> fields = fields(call(sentinel, "SENTINEL", "MASTER", NAME));
        return fields.get("flags").equals("master")
                && fields.get("port").equals("" + primary.publicPort())
                && info(sentinel).getOrDefault("sentinel_group_voters", "3").equals("3")
                && !call(sentinel, "SENTINEL", "CKQUORUM", NAME).isError()
                && listsTwo(sentinel, "SENTINELS", Map.of("flags", "sentinel"))
                && listsTwo(sentinel, "REPLICAS", Map.of("flags", "slave", "role-reported", "slave"));
    }

    private static boolean listsTwo(ProxiedNode sentinel, String kind, Map<String, String> wanted) {
        return call(sentinel, "SENTINEL", kind, NAME).elements().stream()
                        .filter(one -> fields(one).entrySet().containsAll(wanted.entrySet()))
                        .count()
                == 2;
    }

    private static boolean hasExpectedRole(ProxiedNode server, ProxiedNode primary) {
        Map<String, String> info = info(server);
        return server.equals(primary)
                ? "master".equals(info.get("role"))
                : ("" + primary.publicPort()).equals(info.get("master_port"))
                        && "up".equals(info.get("master_link_status"));
    }

    ProxiedNode primaryAccordingTo(ProxiedNode sentinel) {
        Reply address = call(sentinel, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME);
        return testbed.at((int) address.elements().get(1).integer());
    }

    /** The leader of the Raft group. Redis's sentinels have none, so for them it is the first. */
    ProxiedNode leader() {
        return sentinels.stream()
                .filter(it -> call(it, "SENTINEL", "MYID").text().equals(info(it).get("sentinel_group_leader")))
                .findFirst()
                .orElse(sentinels.get(0));
    }

    static Reply call(ProxiedNode node, Object... words) {
        try (RespClient client = node.connect()) {
            return client.call(words);
        }
    }

    static Map<String, String> info(ProxiedNode node) {
        Map<String, String> fields = new LinkedHashMap<>();
        call(node, "INFO")
                .text()
                .lines()
                .map(line -> line.split(":", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> fields.put(pair[0], pair[1]));
        return fields;
    }

    static Map<String, String> fields(Reply pairs) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (int index = 0; index < pairs.elements().size(); index += 2) {
            fields.put(
                    pairs.elements().get(index).text(),
                    pairs.elements().get(index + 1).text());
        }
        return fields;
    }

    /** A change of role closes a server's connections, so a condition that loses one is only asked again. */
    static void await(String description, BooleanSupplier condition) {
        Await.until(description, Duration.ofSeconds(90), () -> {
            try {
                Await.elapsed(Duration.ofMillis(100));
                return condition.getAsBoolean();
            } catch (UncheckedIOException disconnected) {
                return false;
            }
        });
    }
}
