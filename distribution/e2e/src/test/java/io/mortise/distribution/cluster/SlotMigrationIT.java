package io.mortise.distribution.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The listing and moving of a slot's keys. The tests share three nodes, on which each gets a slot of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SlotMigrationIT {

    private Testbed testbed;
    private ThreeNodeCluster trio;
    private String tag;
    private long slot;

    @BeforeAll
    void start(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        testbed = new Testbed(folder);
        trio = new ThreeNodeCluster(testbed, Product.MORTISE);
    }

    @BeforeEach
    void fillASlotOfTheFirstShard(TestInfo test) {
        tag = ClusterNodes.tagIn(trio.a, 0, 8191, test.getDisplayName());
        slot = ClusterNodes.require(trio.a, "CLUSTER", "KEYSLOT", tag).integer();
        trio.awaitWholeShard();
        ClusterNodes.require(trio.a, "MSET", tag + "2", "x", tag + "3", "x");
        ClusterNodes.require(trio.a, "RPUSH", tag + "list", 2, 1);
    }

    @AfterAll
    void takeDown() throws IOException {
        testbed.close();
    }

    @Test
    void everyEngineListsASlotsKeysAndNoOthers() {
        Map<ProxiedNode, String> tags = Map.of(trio.a, "{f}", trio.b, "{d}");
        tags.forEach((primary, ownTag) -> {
            List<String> keys =
                    IntStream.range(0, 300).mapToObj(number -> ownTag + number).toList();
            try (RespClient client = primary.connect()) {
                client.pipeline(IntStream.range(0, 3000)
                        .mapToObj(number -> Request.of("SET", "k" + number, 1))
                        .toList());
                client.pipeline(
                        keys.stream().map(key -> Request.of("SET", key, 1)).toList());
            }
            long ownSlot =
                    ClusterNodes.require(primary, "CLUSTER", "KEYSLOT", ownTag).integer();
            for (ProxiedNode node : primary.equals(trio.a) ? List.of(trio.a, trio.r) : List.of(trio.b)) {
                assertThat(ClusterNodes.require(node, "CLUSTER", "GETKEYSINSLOT", ownSlot, 1000)
                                .leaves())
                        .map(ByteString::text)
                        .containsAll(keys)
                        .allMatch(key -> key.startsWith(ownTag)
                                || ClusterNodes.require(node, "CLUSTER", "KEYSLOT", key)
                                                .integer()
                                        == ownSlot)
                        .hasSize((int) ClusterNodes.require(node, "CLUSTER", "COUNTKEYSINSLOT", ownSlot)
                                .integer());
                assertThat(ClusterNodes.require(node, "CLUSTER", "GETKEYSINSLOT", ownSlot, 70)
                                .elements())
                        .hasSize(70);
            }
        });
    }

    @Test
    void whatWouldLoseKeysIsRefused() {
        assertThat(ClusterNodes.call(trio.b, "CLUSTER", "SETSLOT", slot, "NODE", ClusterNodes.id(trio.b))
                        .text())
                .contains("still holds keys");
        assertThat(ClusterNodes.call(trio.b, "CLUSTER", "DELSLOTS", slot).text())
                .contains("served by another node");
        assertThat(ClusterNodes.call(trio.b, "CLUSTER", "FORGET", ClusterNodes.id(trio.a))
                        .text())
                .contains("still serves slots");
        try (RespClient client = trio.a.connect()) {
            client.require("MULTI");
            client.require("CLUSTER", "DELSLOTS", slot);
            assertThat(client.call("EXEC").toString()).contains("cannot run in a transaction");
        }
        assertThat(ClusterNodes.require(trio.a, "GET", tag + "2").text()).isEqualTo("x");
    }

    /** Both sides have the key when the migration fails, as after a lost reply. Redis would bring it back. */
    @Test
    void aKeyThatIsDeletedAfterAFailedMigrationStaysDeleted() {
        trio.beginMove(slot);
        ClusterNodes.require(trio.a, "MIGRATE", "127.0.0.1", trio.b.port(), tag + "2", 0, 30_000, "COPY");
        assertThat(ClusterNodes.call(trio.a, "MIGRATE", "127.0.0.1", trio.b.port(), tag + "2", 0, 30_000)
                        .text())
                .contains("BUSYKEY");

        Await.until(
                "the key is deleted",
                ClusterNodes.PATIENCE,
                () -> !ClusterNodes.call(trio.a, "DEL", tag + "2").isError());

        assertThat(ClusterNodes.call(trio.a, "GET", tag + "2").text()).startsWith("ASK");
        assertThat(trio.getFromImporter(tag + "2")).isEqualTo(Reply.Absent.NIL);
    }

    /** The target sits on the first attempt, which would otherwise overwrite what the second has brought. */
    @Test
    void aMigrationThatTimedOutCannotArriveLater() {
        trio.beginMove(slot);
        ClusterNodes.require(trio.b, "CLIENT", "PAUSE", 600_000, "WRITE");
        try {
            Await.until("the key waits at the target", ClusterNodes.PATIENCE, () -> {
                Reply reply =
                        ClusterNodes.call(trio.a, "MIGRATE", "127.0.0.1", trio.b.port(), tag + "3", 0, 500, "REPLACE");
                return reply.text().startsWith("IOERR");
            });
            Await.until(
                    "the key is written",
                    ClusterNodes.PATIENCE,
                    () -> !ClusterNodes.call(trio.a, "SET", tag + "3", "new").isError());
        } finally {
            ClusterNodes.require(trio.b, "CLIENT", "UNPAUSE");
        }

        assertThat(trio.getFromImporter(tag + "3")).isEqualTo(Reply.Absent.NIL);
        ClusterNodes.require(trio.a, "MIGRATE", "127.0.0.1", trio.b.port(), tag + "3", 0, 30_000);
        assertThat(trio.getFromImporter(tag + "3").text()).isEqualTo("new");
    }

    /** Otherwise a client could write the key on the target, and a failover bring the source's copy back. */
    @Test
    void nobodyIsSentToTheTargetBeforeTheSourcesReplicaHasDroppedTheKey() {
        trio.beginMove(slot);
        try (RespClient operator = trio.a.connect();
                RespClient client = trio.a.connect()) {
            trio.r.pause();
            try {
                operator.send(Request.of("MIGRATE", "127.0.0.1", trio.b.port(), tag + "list", 0, 30_000));
                Await.until(
                        "the key has left",
                        ClusterNodes.PATIENCE,
                        () -> !ClusterNodes.require(trio.a, "CLUSTER", "GETKEYSINSLOT", slot, 100)
                                .toString()
                                .contains(tag + "list"));
                client.send(Request.of("LLEN", tag + "list"));
                if (client.poll(Duration.ofMillis(300)).isPresent()) {
                    assertThat(ClusterNodes.info(trio.a, "in_sync_replicas")).isEqualTo("0");
                    return;
                }
            } finally {
                trio.r.resume();
            }
            assertThat(client.read().text()).startsWith("ASK");
        }
    }
}
