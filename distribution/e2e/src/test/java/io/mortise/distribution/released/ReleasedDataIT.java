package io.mortise.distribution.released;

import static io.mortise.distribution.released.FixedPortNodes.awaitReply;
import static io.mortise.distribution.released.FixedPortNodes.call;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.table.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Today's server opens the folders that a release wrote. {@link ReleaseRecorder} shows what is in them. */
@Tag("slow")
final class ReleasedDataIT {

    private final Release release = Release.FIRST;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    /** The second start reads what today's server has made of the release's files. */
    @ParameterizedTest
    @EnumSource
    void aDataFolderOpensWholeAndAgainAfterARestart(DataFolder kind) throws IOException {
        Path data = folder.resolve("data");
        release.unzip(kind.toString(), data);
        Path plugins = release.copyDataPlugins(folder);
        Table expected = Table.read(release.file("expected.txt"));

        for (int start = 1; start <= 2; start++) {
            try (ServerProcess server = kind.startServer(data, plugins)) {
                expected.verify(kind.engine, server);
                assertThat(server.terminate()).as(server.log()).isZero();
            }
        }
    }

    @Test
    void aBloomFilterOfTheFormerPluginTakesItemsAndGrows() throws IOException {
        Path data = folder.resolve("data");
        release.unzip(DataFolder.RDB.toString(), data);
        List<String> added =
                IntStream.range(0, 400).mapToObj(number -> "new" + number).toList();
        try (ServerProcess server = DataFolder.RDB.startServer(data, release.copyDataPlugins(folder));
                RespClient client = server.connect()) {
            client.require("BF.MADD", "bloom", added);

            assertThat(client.require("BF.MEXISTS", "bloom", "item1", "item200", added)
                            .elements())
                    .allMatch(found -> found.integer() == 1);
            assertThat(client.require("BF.INFO", "bloom", "FILTERS")).hasToString("[:4]");
            assertThat(client.call("BF.SCANDUMP", "bloom", 0).text()).contains("stored as a string");
            client.require("APPEND", "bloom", "x");
            assertThat(client.call("BF.ADD", "bloom", "a").text()).contains("damaged");
        }
    }

    @Test
    void aClusterComesBackWithItsMembersSlotsKeysAndOpenMove() throws IOException {
        release.unzip("cluster", folder);
        List<String> ids = Files.readAllLines(folder.resolve("ids.txt"));
        try (FixedPortNodes ports = new FixedPortNodes(folder)) {
            List<ProxiedNode> nodes = ports.add("node", 3);
            ProxiedNode first = nodes.get(0);
            ProxiedNode second = nodes.get(1);
            Testbed.start(nodes);

            assertThat(nodes).map(node -> call(node, "CLUSTER", "MYID").text()).isEqualTo(ids);
            for (ProxiedNode node : nodes) {
                awaitReply(node, "CLUSTER INFO", "cluster_state:ok", "cluster_known_nodes:3", "cluster_my_in_sync:1");
            }
            assertThat(call(first, "CLUSTER", "NODES").text())
                    .containsPattern(ids.get(0) + " .*master .* 0-8191 \\[7365->-" + ids.get(1) + "]")
                    .containsPattern(ids.get(1) + " .*master .* 8192-16383")
                    .containsPattern(ids.get(2) + " .*slave " + ids.get(1));
            assertThat(call(first, "MGET", "{b}settled", "{b}also")).hasToString("[\"one\", \"two\"]");
            assertThat(call(second, "GET", "{a}replicated").text()).isEqualTo("three");
            assertThat(call(first, "GET", "{c}stays").text()).isEqualTo("four");
            assertThat(call(first, "GET", "{c}moved").text()).isEqualTo("ASK 7365 127.0.0.1:" + second.port());
            try (RespClient client = second.connect()) {
                client.require("ASKING");
                assertThat(client.require("GET", "{c}moved").text()).isEqualTo("five");
            }

            // The members can still agree on a change.
            awaitReply(nodes.get(2), "CLUSTER FAILOVER", "+OK");
            awaitReply(nodes.get(2), "MGET {a}replicated", "[\"three\"]");
        }
    }

    @Test
    void sentinelsComeBackWithTheirGroupAndLastFailover() throws IOException {
        release.unzip("sentinels", folder);
        List<String> ids = Files.readAllLines(folder.resolve("ids.txt"));
        try (FixedPortNodes ports = new FixedPortNodes(folder)) {
            List<ProxiedNode> sentinels = ports.add("sentinel", 3);
            List<ProxiedNode> servers = ports.add("server", 2);
            sentinels.forEach(sentinel -> sentinel.flags("--sentinel"));
            Testbed.start(sentinels);

            // No server runs yet, so the sentinels know only what their files say.
            assertThat(sentinels)
                    .map(node -> call(node, "SENTINEL", "MYID").text())
                    .isEqualTo(ids.subList(0, 3));
            for (ProxiedNode sentinel : sentinels) {
                awaitReply(sentinel, "INFO sentinel", "sentinel_group:" + ids.get(3), "sentinel_group_voters:3");
                assertThat(call(sentinel, "SENTINEL", "MASTER", "shop").toString())
                        .contains(
                                field("port", servers.get(1).port()),
                                field("config-epoch", 1),
                                field("quorum", 2),
                                field("parallel-syncs", 4),
                                field("num-slaves", 1),
                                field("num-other-sentinels", 2));
            }

            FixedPortNodes.startPrimaryAndReplica(servers.get(1), servers.get(0));
            awaitReply(sentinels.get(0), "SENTINEL FAILOVER shop", "+OK");
            for (ProxiedNode sentinel : sentinels) {
                awaitReply(
                        sentinel,
                        "SENTINEL MASTER shop",
                        field("port", servers.get(0).port()));
            }
        }
    }

    private static String field(String name, int value) {
        return "\"" + name + "\", \"" + value + "\"";
    }
}
