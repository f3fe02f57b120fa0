package io.mortise.distribution.released;

import static io.mortise.distribution.released.FixedPortNodes.awaitReply;
import static io.mortise.distribution.released.FixedPortNodes.call;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.distribution.fixture.PluginBuild;
import io.mortise.testkit.Await;
import io.mortise.testkit.RequestSyntax;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.table.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Has a release's build, given as {@code -Dmortise.home}, make the jars and zips that are kept of it. It runs only when
 * it is named; {@code docs/testing.md} has the command.
 */
final class ReleaseRecorder {

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Release release =
            new Release(requireNonNull(System.getProperty("released.commit"), "-Dreleased.commit is missing"));

    @Test
    void record(@TempDir Path root) throws Exception {
        for (String plugin : List.of("Throttle", "Notes")) {
            Path folder = Files.createDirectory(root.resolve(plugin));
            String name = plugin.toLowerCase(Locale.ROOT);
            Path jar = new PluginBuild(folder)
                    .compile(release.copySources(folder, plugin))
                    .bundle(name);
            Files.copy(jar, release.file(name + ".jar"));
        }
        Path plugins = release.copyDataPlugins(root);
        for (DataFolder kind : DataFolder.values()) {
            recordData(kind, Files.createDirectory(root.resolve(kind.toString())), plugins);
        }
        recordCluster(root.resolve("cluster"));
        recordSentinels(root.resolve("sentinels"));
    }

    private void recordData(DataFolder kind, Path folder, Path plugins) throws IOException {
        try (ServerProcess server = kind.startServer(folder, plugins);
                RespClient client = server.connect()) {
            for (String line : Files.readAllLines(release.file("writes.txt"))) {
                if (line.equals("BGREWRITEAOF")) {
                    if (kind.hasRewrittenAof()) {
                        client.require(line);
                        Await.until(
                                "the AOF is rewritten",
                                PATIENCE,
                                () -> client.require("INFO", "persistence")
                                        .text()
                                        .matches("(?s).*aof_rewrite_in_progress:0.*aof_rewrite_scheduled:0.*"));
                    }
                } else if (!line.isEmpty() && !line.startsWith("#")) {
                    client.require(RequestSyntax.parse(line).arguments());
                }
            }
            Table.read(release.file("expected.txt")).verify(kind.engine, server);
            if (kind != DataFolder.AOF_AFTER_CRASH) {
                assertThat(server.terminate()).isZero();
            }
        }
        release.zip(kind.toString(), folder);
    }

    /** Node 1 has the first half of the slots, node 2 the second, and node 3 replicates node 2. One slot is half moved. */
    private void recordCluster(Path folder) throws IOException {
        try (FixedPortNodes ports = new FixedPortNodes(folder)) {
            List<ProxiedNode> nodes = ports.add("node", 3);
            nodes.forEach(node -> node.configure("cluster-enabled yes"));
            Testbed.start(nodes);
            List<String> ids = nodes.stream()
                    .map(node -> call(node, "CLUSTER", "MYID").text())
                    .toList();
            ProxiedNode first = nodes.get(0);
            ProxiedNode second = nodes.get(1);
            awaitReply(first, "CLUSTER ADDSLOTSRANGE 0 8191", "+OK");
            awaitReply(second, "CLUSTER ADDSLOTSRANGE 8192 16383", "+OK");
            awaitReply(first, "CLUSTER MEET 127.0.0.1 " + second.port(), "+OK");
            awaitReply(first, "CLUSTER MEET 127.0.0.1 " + nodes.get(2).port(), "+OK");
            awaitReply(nodes.get(2), "CLUSTER REPLICATE " + ids.get(1), "+OK");
            awaitReply(nodes.get(2), "CLUSTER INFO", "cluster_state:ok", "cluster_my_in_sync:1");
            awaitReply(first, "MSET {b}settled one {b}also two", "+OK");
            awaitReply(second, "SET {a}replicated three", "+OK");
            awaitReply(first, "MSET {c}stays four {c}moved five", "+OK");
            awaitReply(second, "CLUSTER SETSLOT 7365 IMPORTING " + ids.get(0), "+OK");
            awaitReply(first, "CLUSTER SETSLOT 7365 MIGRATING " + ids.get(1), "+OK");
            awaitReply(first, "MIGRATE 127.0.0.1 " + second.port() + " {c}moved 0 30000", "+OK");
            shutDown(List.of(nodes.get(2), second, first));
            Files.write(folder.resolve("ids.txt"), ids);
        }
        release.zip("cluster", folder);
    }

    /** Three sentinels that have failed over from server 1 to server 2. The servers store nothing. */
    private void recordSentinels(Path folder) throws IOException {
        try (FixedPortNodes ports = new FixedPortNodes(folder)) {
            List<ProxiedNode> sentinels = ports.add("sentinel", 3);
            List<ProxiedNode> servers = ports.add("server", 2);
            FixedPortNodes.startPrimaryAndReplica(servers.get(0), servers.get(1));
            for (ProxiedNode sentinel : sentinels) {
                sentinel.configure("sentinel monitor shop 127.0.0.1 "
                                + servers.get(0).port() + " 2")
                        .flags("--sentinel");
            }
            Testbed.start(sentinels);
            List<String> ids = new ArrayList<>();
            for (ProxiedNode sentinel : sentinels) {
                awaitReply(sentinel, "INFO sentinel", "sentinel_group_voters:3");
                awaitReply(sentinel, "SENTINEL SET shop parallel-syncs 4", "+OK");
                ids.add(call(sentinel, "SENTINEL", "MYID").text());
            }
            awaitReply(sentinels.get(0), "SENTINEL FAILOVER shop", "+OK");
            for (ProxiedNode sentinel : sentinels) {
                awaitReply(
                        sentinel,
                        "SENTINEL MASTER shop",
                        "\"port\", \"" + servers.get(1).port() + "\"",
                        "\"flags\", \"master\"");
            }
            ids.add(call(sentinels.get(0), "INFO", "sentinel")
                    .text()
                    .replaceFirst("(?s).*sentinel_group:(\\S+).*", "$1"));
            shutDown(sentinels);
            Files.write(folder.resolve("ids.txt"), ids);
        }
        release.zip("sentinels", folder);
    }

    private static void shutDown(List<ProxiedNode> nodes) {
        for (ProxiedNode node : nodes) {
            try (RespClient client = node.connect()) {
                client.send(Request.of("SHUTDOWN"));
                Await.until(node + " has ended", PATIENCE, () -> !node.isAlive());
            }
        }
    }
}
