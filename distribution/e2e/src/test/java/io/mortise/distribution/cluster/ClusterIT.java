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
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Routing, restarts, failovers and resets. Each test starts three nodes of its own. */
@Tag("slow")
class ClusterIT {

    private static final String CLOSED = "closed";
    private static final String NO_VALUE = CLOSED + "|(CLUSTERDOWN|MOVED) .*";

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
            // The replaced primary has no lease, so it may close both connections in place of a reply.
            Await.until(
                    "the script is killed",
                    ClusterNodes.PATIENCE,
                    () -> answer(() -> ClusterNodes.call(first, "SCRIPT", "KILL"))
                            .matches(CLOSED + "|OK|NOTBUSY .*"));
            assertThat(answer(stuck::read)).matches(CLOSED + "|.*killed.*");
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
            assertThat(answer(reader::read)).matches(NO_VALUE);
        }
        trio.all().forEach(node -> ClusterNodes.require(node, "CONFIG", "SET", "cluster-node-timeout", 15000));
        trio.awaitWholeShard();
        aPrimaryThatIsReplacedByForceServesNoOldValue(shard);
    }

    /** With this node timeout, the old primary wakes while it still counts as being in touch with the voters. */
    private static void aPrimaryThatIsReplacedByForceServesNoOldValue(Shard shard) {
        ProxiedNode old = shard.awaitPrimary();
        ProxiedNode heir = shard.replicas().get(0);
        try (RespClient reader = old.connect()) {
            Await.until(
                    "it reads",
                    ClusterNodes.PATIENCE,
                    () -> reader.call("GET", "{f}0").text().equals("new"));
            old.pause();
            try {
                Await.until("the heir writes", ClusterNodes.PATIENCE, () -> {
                    ClusterNodes.call(heir, "CLUSTER", "FAILOVER", "FORCE");
                    return !ClusterNodes.call(heir, "SET", "{f}0", "newer").isError();
                });
                reader.send(Request.of("GET", "{f}0"));
            } finally {
                old.resume();
            }
            assertThat(answer(reader::read)).matches(NO_VALUE);
        }
        assertThat(heir.log())
                .containsPattern(
                        "Taking over from .*, because CLUSTER FAILOVER was requested by the client id=\\d+ addr=127");
        assertThat(old.log() + heir.log())
                .containsPattern("Taking over from .*, because it has not served for \\d+ ms");
    }

    private static String answer(Supplier<Reply> reply) {
        try {
            return reply.get().text();
        } catch (UncheckedIOException e) {
            return e.getCause() instanceof SocketTimeoutException ? "no reply" : CLOSED;
        }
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
