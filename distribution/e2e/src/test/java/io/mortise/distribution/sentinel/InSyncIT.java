package io.mortise.distribution.sentinel;

import static io.mortise.distribution.sentinel.SentinelDeployment.NAME;
import static io.mortise.distribution.sentinel.SentinelDeployment.await;
import static io.mortise.distribution.sentinel.SentinelDeployment.call;
import static io.mortise.distribution.sentinel.SentinelDeployment.info;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.NeedsPeer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The in-sync set of three Mortise servers under three Mortise sentinels, which the tests share. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class InSyncIT {

    private Testbed testbed;
    private SentinelDeployment deployment;
    private ProxiedNode primary;
    private ProxiedNode replica;

    @BeforeAll
    void start(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        testbed = new Testbed(folder);
        deployment = new SentinelDeployment(testbed, Product.MORTISE, Product.MORTISE);
        deployment.start();
    }

    @BeforeEach
    void findThePrimary() {
        primary = deployment.awaitHealthy();
        replica = deployment.replicasOf(primary).get(0);
    }

    @AfterAll
    void stop() throws IOException {
        testbed.close();
    }

    /** The old primary is cut off before the failover is requested, so its lease is still running when the replica is promoted. */
    @Test
    void aReplacedPrimaryShowsNoValueThatItsSuccessorHasChanged() {
        ProxiedNode sentinel = deployment.sentinels.get(0);
        try (RespClient reader = primary.connect()) {
            reader.require("SET", "colour", "old");
            testbed.isolate(List.of(primary));
            await(
                    "a failover is accepted",
                    () -> !call(sentinel, "SENTINEL", "FAILOVER", NAME).isError());
            await(
                    "another server is the primary",
                    () -> !deployment.primaryAccordingTo(sentinel).equals(primary));
            await(
                    "it writes",
                    () -> !call(deployment.primaryAccordingTo(sentinel), "SET", "colour", "new")
                            .isError());
            reader.send(Request.of("GET", "colour"));
            assertThat(reader.poll(Duration.ofMillis(200))).isEmpty();
            testbed.heal();
            assertThat(reader.awaitClose()).isTrue();
        } finally {
            testbed.heal();
        }
        assertThat(primary.log()).contains("Stepping down, because the sentinels name another primary");
        await(
                "it is told to follow",
                () -> primary.log()
                        .matches("(?s).*REPLICAOF .* was requested by the client id=\\d+ addr=\\S+ name=sentinel-.*"));
    }

    @Test
    void writesGoOnWithoutSentinelsAndWaitWhenAReplicaFailsTooUntilTheyAreReleased() {
        ProxiedNode leader = deployment.leader();
        deployment.sentinels.stream()
                .filter(sentinel -> !sentinel.equals(leader))
                .forEach(ProxiedNode::pause);
        try (RespClient writer = primary.connect()) {
            await(
                    "Ratis's warning is logged",
                    () -> deployment.sentinels.stream()
                            .anyMatch(sentinel -> sentinel.log().contains("Lost leadership")));
            leader.pause();
            writer.require("SET", "unwatched", 1);
            assertThat(info(primary)).containsEntry("write_ack", "in-sync");
            replica.pause();
            writer.send(Request.of("SET", "unwatched", 2));
            await("the log says why", () -> primary.log().contains("INSYNC RELEASE lets writes go on"));
            assertThat(writer.poll(Duration.ofMillis(10))).isEmpty();

            assertThat(call(primary, "INSYNC", "RELEASE")).hasToString("+OK");
            assertThat(writer.read()).hasToString("+OK");
            assertThat(info(primary)).containsEntry("write_ack", "async");
            replica.resume();
            await(
                    "the replica has followed suit",
                    () -> info(replica).get("write_ack").equals("async"));
        } finally {
            replica.resume();
            deployment.sentinels.forEach(ProxiedNode::resume);
        }
        assertThat(call(deployment.awaitHealthy(), "GET", "unwatched").text()).isEqualTo("2");
        assertThat(deployment.sentinels)
                .anyMatch(sentinel -> sentinel.log().matches("(?s).*Calling an election for term \\d+, because .*"));
    }

    @Test
    void serversGoBackToPlainReplicationWhenTheirSentinelsStayAway() {
        deployment.sentinels.forEach(ProxiedNode::pause);
        try {
            call(primary, "CONFIG", "SET", "sentinel-absence-timeout", 1);
            awaitPlainReplication();
        } finally {
            call(primary, "CONFIG", "SET", "sentinel-absence-timeout", 60);
            deployment.sentinels.forEach(ProxiedNode::resume);
        }
    }

    @Test
    void soTheyDoWhenTheLastSentinelRemovesThem() {
        deployment.sentinels.forEach(sentinel -> call(sentinel, "SENTINEL", "REMOVE", NAME));
        try {
            awaitPlainReplication();
            assertThat(primary.log()).contains("because its sentinels keep no in-sync set any more");
            await("it has forgotten them", () -> !Files.exists(primary.folder().resolve("mortise.insync")));
        } finally {
            for (ProxiedNode sentinel : deployment.sentinels) {
                call(sentinel, "SENTINEL", "MONITOR", NAME, "127.0.0.1", primary.publicPort(), 2);
                call(
                        sentinel,
                        "SENTINEL",
                        "SET",
                        NAME,
                        "down-after-milliseconds",
                        SentinelDeployment.DOWN_AFTER.toMillis());
            }
        }
    }

    @Test
    void aSettingMakesReplicationAsynchronous() {
        assertThat(call(primary, "FAILOVER").text()).contains("Use SENTINEL FAILOVER");
        call(primary, "CONFIG", "SET", "sentinel-write-ack", "async");
        try {
            awaitPlainReplication();
            await(
                    "the sentinels say so",
                    () -> info(deployment.sentinels.get(0)).get("write_ack0").contains("mode=async"));
        } finally {
            call(primary, "CONFIG", "SET", "sentinel-write-ack", "in-sync");
        }
    }

    @Test
    @NeedsPeer
    void soDoesAReplicaThatIsRedis() {
        ProxiedNode redis = testbed.add("redis", Product.REDIS)
                .configure("save \"\"", "replicaof 127.0.0.1 " + primary.port())
                .start();
        try {
            awaitPlainReplication();
        } finally {
            redis.kill();
        }
    }

    /** The sentinels are held up, so the replicas meet the empty primary first. */
    @Test
    void aPrimaryThatRestartsWithoutItsDataServesNothingAndIsReplaced() throws IOException {
        assertThat(call(primary, "SET", "precious", "yes")).hasToString("+OK");
        deployment.sentinels.forEach(ProxiedNode::pause);
        try {
            primary.kill();
            Files.move(
                    primary.folder().resolve("appendonlydir"), primary.folder().resolve("lost"));
            primary.start();
            assertThat(call(primary, "GET", "precious").text()).startsWith("MASTERDOWN");
            assertThat(primary.isReady()).isFalse();
            await(
                    "the replica refuses",
                    () -> info(replica).getOrDefault("master_link_error", "").contains("keeps its data"));
        } finally {
            deployment.sentinels.forEach(ProxiedNode::resume);
        }
        assertThat(deployment.awaitHealthy()).isNotEqualTo(primary);
        assertThat(call(primary, "GET", "precious").text()).isEqualTo("yes");
    }

    /** The steps of docs/rollouts.md. Only the two new sentinels are left to fail over. */
    @Test
    void sentinelsAreReplacedAsSoonAsTheQuorumIsOkAndAStoppingPrimaryHandsOver() {
        for (ProxiedNode old : List.copyOf(deployment.sentinels.subList(0, 2))) {
            old.kill();
            deployment.replaceSentinel(old, primary);
        }
        ProxiedNode current = deployment.awaitHealthy();
        ProxiedNode original = deployment.sentinels.get(2);
        List<ProxiedNode> fresh = deployment.sentinels.subList(0, 2);
        assertThat(call(current, "SET", "handed", "over")).hasToString("+OK");
        original.pause();
        try {
            await(
                    "a new sentinel leads",
                    () -> call(fresh.get(0), "SENTINEL", "CKQUORUM", NAME)
                            .text()
                            .startsWith("OK 2"));
            current.terminate();
            await(
                    "a replica has taken over",
                    () -> !deployment.primaryAccordingTo(fresh.get(0)).equals(current));
        } finally {
            original.resume();
        }
        assertThat(fresh.get(0).log() + fresh.get(1).log()).contains("because the primary is stopping");
        deployment.replaceServer(current);
        assertThat(call(deployment.awaitHealthy(), "GET", "handed").text()).isEqualTo("over");
    }

    /** Ends with a write that no replica can acknowledge. */
    private void awaitPlainReplication() {
        for (ProxiedNode server : deployment.servers) {
            await(server + " is plain", () -> info(server).get("write_ack").equals("async"));
        }
        await("a write does not wait", () -> {
            replica.pause();
            try (RespClient client = primary.connect(Duration.ofSeconds(1))) {
                return !client.call("SET", "plain", 1).isError();
            } finally {
                replica.resume();
            }
        });
    }
}
