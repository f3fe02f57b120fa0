package io.mortise.distribution.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Bytes;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.cli.Outcome;
import io.mortise.distribution.fault.Node;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** What three nodes can show. They are expensive, so the tests share them, and each builds on the one before. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterIT {

    /** That of the tag <code>{c}</code>, which starts on node {@code a}. */
    private static final int SLOT = 7365;

    private final Path folder;
    private final Testbed testbed;
    private final Trio trio;

    ClusterIT(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        this.folder = folder;
        testbed = new Testbed(folder.resolve("mortise"));
        trio = new Trio(testbed, Product.MORTISE);
    }

    @AfterAll
    void takeDown() throws IOException {
        testbed.close();
    }

    @Test
    @Order(1)
    void repliesAreThoseOfRedisCluster() throws IOException {
        List<String> script = Files.readAllLines(Path.of("src/test/resources/cluster/routing.txt"));
        try (Testbed theirs = new Testbed(folder.resolve("redis"))) {
            List<String> expected = new Trio(theirs, Product.REDIS).play(script);

            assertThat(trio.play(script)).containsExactlyElementsOf(expected).hasSizeGreaterThan(100);
        }
    }

    @Test
    @Order(2)
    void everyEngineListsASlotsKeysAndNoOthers() {
        Map<Node, String> tags = Map.of(trio.a, "{f}", trio.b, "{d}");
        tags.forEach((primary, tag) -> {
            List<String> keys =
                    IntStream.range(0, 300).mapToObj(number -> tag + number).toList();
            try (RespClient client = primary.connect()) {
                client.pipeline(IntStream.range(0, 3000)
                        .mapToObj(number -> Request.of("SET", "k" + number, 1))
                        .toList());
                client.pipeline(
                        keys.stream().map(key -> Request.of("SET", key, 1)).toList());
            }
            long slot = Nodes.require(primary, "CLUSTER", "KEYSLOT", tag).integer();
            for (Node node : primary.equals(trio.a) ? List.of(trio.a, trio.r) : List.of(trio.b)) {
                assertThat(Nodes.require(node, "CLUSTER", "GETKEYSINSLOT", slot, 1000)
                                .leaves())
                        .map(Bytes::text)
                        .containsAll(keys)
                        .allMatch(key -> key.startsWith(tag)
                                || Nodes.require(node, "CLUSTER", "KEYSLOT", key)
                                                .integer()
                                        == slot)
                        .hasSize((int) Nodes.require(node, "CLUSTER", "COUNTKEYSINSLOT", slot)
                                .integer());
                assertThat(Nodes.require(node, "CLUSTER", "GETKEYSINSLOT", slot, 70)
                                .elements())
                        .hasSize(70);
            }
        });
    }

    @Test
    @Order(3)
    void whatWouldLoseKeysIsRefused() {
        assertThat(Nodes.call(trio.b, "CLUSTER", "SETSLOT", SLOT, "NODE", Nodes.id(trio.b))
                        .text())
                .contains("still holds keys");
        assertThat(Nodes.call(trio.b, "CLUSTER", "DELSLOTS", SLOT).text()).contains("served by another node");
        assertThat(Nodes.call(trio.b, "CLUSTER", "FORGET", Nodes.id(trio.a)).text())
                .contains("still serves slots");
        try (RespClient client = trio.a.connect()) {
            client.require("MULTI");
            client.require("CLUSTER", "DELSLOTS", SLOT);
            assertThat(client.call("EXEC").toString()).contains("cannot run in a transaction");
        }
        assertThat(Nodes.require(trio.a, "GET", "{c}2").text()).isEqualTo("x");
    }

    /** Both sides have the key when the migration fails, as after a lost reply. Redis would bring it back. */
    @Test
    @Order(4)
    void aKeyThatIsDeletedAfterAFailedMigrationStaysDeleted() {
        Nodes.require(trio.b, "CLUSTER", "SETSLOT", SLOT, "IMPORTING", Nodes.id(trio.a));
        Nodes.require(trio.a, "CLUSTER", "SETSLOT", SLOT, "MIGRATING", Nodes.id(trio.b));
        Nodes.require(trio.a, "MIGRATE", "127.0.0.1", trio.b.port(), "{c}2", 0, 30_000, "COPY");
        assertThat(Nodes.call(trio.a, "MIGRATE", "127.0.0.1", trio.b.port(), "{c}2", 0, 30_000)
                        .text())
                .contains("BUSYKEY");

        Await.until(
                "the key is deleted",
                Nodes.PATIENCE,
                () -> !Nodes.call(trio.a, "DEL", "{c}2").isError());

        assertThat(Nodes.call(trio.a, "GET", "{c}2").text()).startsWith("ASK");
        assertThat(askAtTarget("{c}2")).isEqualTo(Reply.Absent.NIL);
    }

    /** The target sits on the first attempt, which would otherwise overwrite what the second has brought. */
    @Test
    @Order(5)
    void aMigrationThatTimedOutCannotArriveLater() {
        Nodes.require(trio.b, "CLIENT", "PAUSE", 600_000, "WRITE");
        Await.until("the key waits at the target", Nodes.PATIENCE, () -> {
            Reply reply = Nodes.call(trio.a, "MIGRATE", "127.0.0.1", trio.b.port(), "{c}3", 0, 500, "REPLACE");
            return reply.text().startsWith("IOERR");
        });
        Await.until(
                "the key is written",
                Nodes.PATIENCE,
                () -> !Nodes.call(trio.a, "SET", "{c}3", "new").isError());
        Nodes.require(trio.b, "CLIENT", "UNPAUSE");

        assertThat(askAtTarget("{c}3")).isEqualTo(Reply.Absent.NIL);
        Nodes.require(trio.a, "MIGRATE", "127.0.0.1", trio.b.port(), "{c}3", 0, 30_000);
        assertThat(askAtTarget("{c}3").text()).isEqualTo("new");
    }

    /** Otherwise a client could write the key on the target, and a failover bring the source's copy back. */
    @Test
    @Order(6)
    void nobodyIsSentToTheTargetBeforeTheSourcesReplicaHasDroppedTheKey() {
        try (RespClient operator = trio.a.connect();
                RespClient client = trio.a.connect()) {
            trio.r.pause();
            try {
                operator.send(Request.of("MIGRATE", "127.0.0.1", trio.b.port(), "{c}list", 0, 30_000));
                Await.until(
                        "the key has left",
                        Nodes.PATIENCE,
                        () -> !Nodes.require(trio.a, "CLUSTER", "GETKEYSINSLOT", SLOT, 100)
                                .toString()
                                .contains("list"));
                client.send(Request.of("LLEN", "{c}list"));
                if (client.poll(Duration.ofMillis(300)).isPresent()) {
                    assertThat(Nodes.info(trio.a, "in_sync_replicas")).isEqualTo("0");
                    return;
                }
            } finally {
                trio.r.resume();
            }
            assertThat(client.read().text()).startsWith("ASK");
        }
    }

    @Test
    @Order(7)
    void theTopologyAndAnOpenMoveSurviveAKillOfEveryNode() {
        List<String> ids = trio.all().stream().map(Nodes::id).toList();
        trio.all().forEach(Node::kill);
        Testbed.start(trio.all());

        Shard shard = new Shard(List.of(trio.a, trio.r), "{c}");
        Await.until("the shard is whole", Nodes.PATIENCE, shard::isWhole);
        Nodes.awaitInfo(trio.all(), "state", "ok");
        Node primary = shard.awaitPrimary();
        assertThat(trio.all()).map(Nodes::id).isEqualTo(ids);
        assertThat(Nodes.require(primary, "GET", "{c}1").text()).isEqualTo("y");
        assertThat(askAtTarget("{c}3").text()).isEqualTo("new");

        Outcome.ofMortiseCli("", "--cluster", "fix", "127.0.0.1:" + trio.b.port(), "--cluster-yes")
                .success();
        assertThat(Nodes.require(trio.b, "MGET", "{c}1", "{c}3")).hasToString("[\"y\", \"new\"]");
    }

    @Test
    @Order(8)
    void aPrimaryThatRunsNoCommandsIsReplacedAndOneThatWakesServesNoOldValue() {
        Shard shard = new Shard(List.of(trio.a, trio.r), "{f}");
        trio.all().forEach(node -> Nodes.require(node, "CONFIG", "SET", "cluster-node-timeout", 2000));
        Node first = shard.awaitPrimary();
        Node second = shard.replicas().get(0);
        try (RespClient stuck = first.connect()) {
            stuck.require("CONFIG", "SET", "busy-reply-threshold", 100);
            stuck.send(Request.of("EVAL", "while true do end", 0));
            Await.until("the replica has taken over", Nodes.PATIENCE, () -> Nodes.isPrimary(second));
            Await.until(
                    "the script is killed",
                    Nodes.PATIENCE,
                    () -> !Nodes.call(first, "SCRIPT", "KILL").isError());
            assertThat(stuck.read().text()).contains("killed");
        }
        Await.until("the shard is whole", Nodes.PATIENCE, shard::isWhole);

        Node sleeper = shard.awaitPrimary();
        Node heir = shard.replicas().get(0);
        try (RespClient reader = sleeper.connect()) {
            reader.require("GET", "{f}0");
            sleeper.pause();
            try {
                Await.until(
                        "the heir writes",
                        Nodes.PATIENCE,
                        () -> !Nodes.call(heir, "SET", "{f}0", "new").isError());
                reader.send(Request.of("GET", "{f}0"));
            } finally {
                sleeper.resume();
            }
            assertThat(reader.read().text()).matches("(CLUSTERDOWN|MOVED) .*");
        }
        trio.all().forEach(node -> Nodes.require(node, "CONFIG", "SET", "cluster-node-timeout", 15000));
        Await.until("the shard is whole", Nodes.PATIENCE, shard::isWhole);
    }

    @Test
    @Order(9)
    void aNodeThatIsResetLeavesAndReturnsOnlyWithTheSecret() {
        Node replica = Nodes.isPrimary(trio.a) ? trio.r : trio.a;
        String id = Nodes.id(replica);
        Nodes.require(replica, "CLUSTER", "RESET", "HARD");

        assertThat(Nodes.id(replica)).isNotEqualTo(id);
        assertThat(Nodes.require(replica, "DBSIZE").integer()).isZero();
        Nodes.awaitInfo(List.of(trio.b), "known_nodes", 2);

        Nodes.require(replica, "CLUSTER", "ADDSLOTS", 1);
        assertThat(meet(replica).text()).contains("Both sides serve slot 1");
        Nodes.require(replica, "CLUSTER", "FLUSHSLOTS");
        replica.kill();
        replica.flags("--masterauth", "another secret").start();
        assertThat(meet(replica).text()).startsWith("ERR Cannot meet");

        Nodes.require(replica, "CONFIG", "SET", "masterauth", "");
        assertThat(meet(replica).text()).isEqualTo("OK");
        Nodes.awaitInfo(trio.all(), "known_nodes", 3);
    }

    private Reply meet(Node node) {
        return Nodes.call(node, "CLUSTER", "MEET", "127.0.0.1", trio.b.port());
    }

    private Reply askAtTarget(String key) {
        try (RespClient client = trio.b.connect()) {
            client.require("ASKING");
            return client.require("GET", key);
        }
    }
}
