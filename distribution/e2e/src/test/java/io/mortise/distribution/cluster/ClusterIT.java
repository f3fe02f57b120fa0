package io.mortise.distribution.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.cli.ProgramResult;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import io.mortise.testkit.NeedsPeer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Routing, restarts, failovers and resets. Each test starts three nodes of its own. */
class ClusterIT {

    private final Path folder;
    private final Testbed testbed;

    ClusterIT(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        this.folder = folder;
        testbed = new Testbed(folder.resolve("mortise"));
    }

    @AfterEach
    void takeDown() throws IOException {
        testbed.close();
    }

    @Test
    @NeedsPeer
    void repliesAreThoseOfRedisCluster() throws IOException {
        List<String> script = Files.readAllLines(Path.of("src/test/resources/cluster/routing.txt"));
        try (Testbed theirs = new Testbed(folder.resolve("redis"))) {
            List<String> expected = new ThreeNodeCluster(theirs, Product.REDIS).play(script);

            assertThat(startMortise().play(script))
                    .containsExactlyElementsOf(expected)
                    .hasSizeGreaterThan(100);
        }
    }

    @Test
    void theTopologyAndAnOpenMoveSurviveAKillOfEveryNode() {
        ThreeNodeCluster trio = startMortise();
        ClusterNodes.require(trio.a, "MSET", "{c}1", "y", "{c}3", "new");
        trio.beginMove(ClusterNodes.require(trio.a, "CLUSTER", "KEYSLOT", "{c}").integer());
        ClusterNodes.require(trio.a, "MIGRATE", "127.0.0.1", trio.b.port(), "{c}3", 0, 30_000);
        List<String> ids = trio.all().stream().map(ClusterNodes::id).toList();
        trio.all().forEach(ProxiedNode::kill);
        Testbed.start(trio.all());

        Shard shard = trio.awaitWholeShard();
        ClusterNodes.awaitInfo(trio.all(), "state", "ok");
        ProxiedNode primary = shard.awaitPrimary();
        assertThat(trio.all()).map(ClusterNodes::id).isEqualTo(ids);
        assertThat(ClusterNodes.require(primary, "GET", "{c}1").text()).isEqualTo("y");
        assertThat(trio.getFromImporter("{c}3").text()).isEqualTo("new");

        ProgramResult.ofMortiseCli("", "--cluster", "fix", "127.0.0.1:" + trio.b.port(), "--cluster-yes")
                .success();
        assertThat(ClusterNodes.require(trio.b, "MGET", "{c}1", "{c}3")).hasToString("[\"y\", \"new\"]");
    }

    @Test
    void aPrimaryThatRunsNoCommandsIsReplacedAndOneThatWakesServesNoOldValue() {
        ThreeNodeCluster trio = startMortise();
        Shard shard = trio.awaitWholeShard();
        ClusterNodes.require(trio.a, "SET", "{f}0", "old");
        trio.all().forEach(node -> ClusterNodes.require(node, "CONFIG", "SET", "cluster-node-timeout", 2000));
        ProxiedNode first = shard.awaitPrimary();
        ProxiedNode second = shard.replicas().get(0);
        try (RespClient stuck = first.connect()) {
            stuck.require("CONFIG", "SET", "busy-reply-threshold", 100);
            stuck.send(Request.of("EVAL", "while true do end", 0));
            Await.until("the replica has taken over", ClusterNodes.PATIENCE, () -> ClusterNodes.isPrimary(second));
            Await.until(
                    "the script is killed",
                    ClusterNodes.PATIENCE,
                    () -> !ClusterNodes.call(first, "SCRIPT", "KILL").isError());
            assertThat(stuck.read().text()).contains("killed");
        }
        trio.awaitWholeShard();

        ProxiedNode sleeper = shard.awaitPrimary();
        ProxiedNode heir = shard.replicas().get(0);
        try (RespClient reader = sleeper.connect()) {
            reader.require("GET", "{f}0");
            sleeper.pause();
            try {
                Await.until(
                        "the heir writes",
                        ClusterNodes.PATIENCE,
                        () -> !ClusterNodes.call(heir, "SET", "{f}0", "new").isError());
                reader.send(Request.of("GET", "{f}0"));
            } finally {
                sleeper.resume();
            }
            assertThat(reader.read().text()).matches("(CLUSTERDOWN|MOVED) .*");
        }
        trio.all().forEach(node -> ClusterNodes.require(node, "CONFIG", "SET", "cluster-node-timeout", 15000));
        trio.awaitWholeShard();
    }

    @Test
    void aNodeThatIsResetLeavesAndReturnsOnlyWithTheSecret() {
        ThreeNodeCluster trio = startMortise();
        ProxiedNode replica = trio.r;
        ClusterNodes.require(trio.a, "SET", "{c}1", "x");
        assertThat(ClusterNodes.require(replica, "DBSIZE").integer()).isOne();
        String id = ClusterNodes.id(replica);
        ClusterNodes.require(replica, "CLUSTER", "RESET", "HARD");

        assertThat(ClusterNodes.id(replica)).isNotEqualTo(id);
        assertThat(ClusterNodes.require(replica, "DBSIZE").integer()).isZero();
        ClusterNodes.awaitInfo(List.of(trio.b), "known_nodes", 2);

        ClusterNodes.require(replica, "CLUSTER", "ADDSLOTS", 1);
        assertThat(meet(replica, trio.b).text()).contains("Both sides serve slot 1");
        ClusterNodes.require(replica, "CLUSTER", "FLUSHSLOTS");
        replica.kill();
        replica.flags("--masterauth", "another secret").start();
        assertThat(meet(replica, trio.b).text()).startsWith("ERR Cannot meet");

        ClusterNodes.require(replica, "CONFIG", "SET", "masterauth", "");
        assertThat(meet(replica, trio.b).text()).isEqualTo("OK");
        ClusterNodes.awaitInfo(trio.all(), "known_nodes", 3);
    }

    private static Reply meet(ProxiedNode node, ProxiedNode other) {
        return ClusterNodes.call(node, "CLUSTER", "MEET", "127.0.0.1", other.port());
    }

    private ThreeNodeCluster startMortise() {
        ThreeNodeCluster trio = new ThreeNodeCluster(testbed, Product.MORTISE);
        trio.awaitWholeShard();
        return trio;
    }
}
