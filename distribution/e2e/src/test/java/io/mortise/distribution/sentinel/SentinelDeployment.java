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
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A primary with two replicas, and three sentinels that watch them with a quorum of two. */
final class SentinelDeployment {

    static final String NAME = "mymaster";
    static final Duration DOWN_AFTER = Duration.ofSeconds(2);

    final Testbed testbed;
    /** A replacement takes the place of its predecessor in these lists. The nodes at one place form a zone. */
    final List<ProxiedNode> servers = new CopyOnWriteArrayList<>();

    final List<ProxiedNode> sentinels = new CopyOnWriteArrayList<>();

    /** Also those that have been replaced. */
    final List<ProxiedNode> allSentinels = new ArrayList<>();

    private final Product serverProduct;
    private final Product sentinelProduct;
    private final List<String> moreLines;
    private int serversAdded;
    private boolean keepsInSyncSet;

    /** @param more further lines for the sentinels' config files */
    SentinelDeployment(Testbed testbed, Product serverProduct, Product sentinelProduct, String... more) {
        this.testbed = testbed;
        this.serverProduct = serverProduct;
        this.sentinelProduct = sentinelProduct;
        moreLines = List.of(more);
        keepsInSyncSet = serverProduct == Product.MORTISE && sentinelProduct == Product.MORTISE;
        ProxiedNode primary = addServer("");
        servers.add(primary);
        while (servers.size() < 3) {
            servers.add(addServer("replicaof 127.0.0.1 " + primary.publicPort()));
        }
        while (sentinels.size() < 3) {
            sentinels.add(addSentinel(primary));
        }
    }

    private ProxiedNode addServer(String role) {
        ProxiedNode server = testbed.addWithProbes("server" + ++serversAdded, serverProduct);
        return server.configure(
                "appendonly yes",
                "save \"\"",
                "repl-diskless-sync-delay 0",
                "replica-announce-port " + server.publicPort(),
                role);
    }

    private ProxiedNode addSentinel(ProxiedNode primary) {
        ProxiedNode sentinel = testbed.add("sentinel" + (allSentinels.size() + 1), sentinelProduct);
        allSentinels.add(sentinel);
        List<String> lines = new ArrayList<>(List.of(
                "sentinel monitor " + NAME + " 127.0.0.1 " + primary.publicPort() + " 2",
                "sentinel down-after-milliseconds " + NAME + " " + DOWN_AFTER.toMillis(),
                // After a split vote, Redis waits twice this long.
                "sentinel failover-timeout " + NAME + (sentinelProduct == Product.REDIS ? " 4000" : " 15000"),
                "sentinel announce-port " + sentinel.publicPort()));
        lines.addAll(moreLines);
        return sentinel.configure(lines.toArray(String[]::new)).flags("--sentinel");
    }

    /** Starts an empty sentinel in place of one that has stopped, and returns as soon as its {@code CKQUORUM} is OK. */
    void replaceSentinel(ProxiedNode stopped, ProxiedNode primary) {
        sentinels.set(sentinels.indexOf(stopped), addSentinel(primary).start());
        ProxiedNode fresh = allSentinels.get(allSentinels.size() - 1);
        shortenPeriods(fresh);
        if (sentinelProduct == Product.REDIS) {
            // Otherwise Redis would go on counting the old one when it looks for a majority.
            for (ProxiedNode sentinel : sentinels) {
                call(sentinel, "SENTINEL", "RESET", NAME);
                await(
                        sentinel + " has found the others",
                        () -> call(sentinel, "SENTINEL", "CKQUORUM", NAME)
                                .text()
                                .startsWith("OK 3"));
            }
        }
        awaitQuorum(fresh);
    }

    static void awaitQuorum(ProxiedNode sentinel) {
        await(
                sentinel + " has a quorum",
                () -> call(sentinel, "SENTINEL", "CKQUORUM", NAME).text().startsWith("OK"));
    }

    /** Starts an empty replica in place of a server that has stopped, and returns as soon as it is ready. */
    void replaceServer(ProxiedNode stopped) {
        await(
                "another server is the primary",
                () -> sentinels.stream()
                        .noneMatch(sentinel -> primaryAccordingTo(sentinel).equals(stopped)));
        ProxiedNode fresh = addServer("replicaof 127.0.0.1 "
                        + primaryAccordingTo(sentinels.get(0)).publicPort())
                .start();
        servers.set(servers.indexOf(stopped), fresh);
        if (serverProduct == Product.REDIS) {
            awaitHealthy();
        }
        await(fresh + " is ready", fresh::isReady);
    }

    /** From now on the deployment counts as healthy only with both replicas in sync. */
    void expectInSyncSet() {
        keepsInSyncSet = true;
    }

    List<ProxiedNode> replicasOf(ProxiedNode primary) {
        return servers.stream().filter(server -> !server.equals(primary)).toList();
    }

    void start() {
        Testbed.start(Stream.concat(servers.stream(), sentinels.stream()).toList());
        awaitHealthy();
    }

    /** Waits until all agree on one primary, which the other servers follow, and a failover would be possible. */
    ProxiedNode awaitHealthy() {
        await("all end on one primary", () -> {
            sentinels.forEach(this::shortenPeriods);
            ProxiedNode primary = primaryAccordingTo(sentinels.get(0));
            return sentinels.stream().allMatch(sentinel -> seesHealthyDeployment(sentinel, primary))
                    && servers.stream()
                            .allMatch(server -> hasExpectedRole(server, primary)
                                    && (!keepsInSyncSet
                                            || "1".equals(info(server).get("in_sync"))));
        });
        return primaryAccordingTo(sentinels.get(0));
    }

    /** With its usual periods, Redis's sentinel takes 20 s to reconfigure an old primary, which would make a soak very long. */
    private void shortenPeriods(ProxiedNode sentinel) {
        if (sentinelProduct == Product.REDIS) {
            call(sentinel, "SENTINEL", "DEBUG", "INFO-PERIOD", 500, "PUBLISH-PERIOD", 400);
        }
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
