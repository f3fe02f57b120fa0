package io.mortise.distribution.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.KeyValue;
import io.lettuce.core.ReadFrom;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.mortise.client.RespClient;
import io.mortise.distribution.cli.ProgramResult;
import io.mortise.distribution.fault.ClientThreads;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisCluster;
import redis.clients.jedis.util.JedisClusterCRC16;

/** A cluster's life under the stock tool, while JedisCluster reads and writes. */
@SuppressWarnings("deprecation") // JedisCluster is what applications have.
@NeedsPeer
class GrowthIT {

    private static final int WRITERS = 2;
    private static final int KEYS_EACH = 1000;
    private static final int MOVED_SLOTS = 24;

    private final Testbed testbed;
    private final List<ProxiedNode> nodes = new ArrayList<>();

    GrowthIT(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        testbed = new Testbed(folder);
    }

    @AfterEach
    void takeDown() throws IOException {
        testbed.close();
    }

    @Test
    void nodesJoinSlotsMoveAndNodesLeaveWithNoWrongAnswer() {
        IntStream.range(0, 8).forEach(index -> nodes.add(ClusterNodes.add(testbed, "node" + index, Product.MORTISE)));
        Testbed.start(nodes);
        List<ProxiedNode> founders = nodes.subList(0, 6);
        tool("create", founders.stream().map(GrowthIT::address).toList(), "--cluster-replicas", 1, "--cluster-yes");
        ClusterNodes.awaitInfo(founders, "in_sync_replicas", 1);

        try (JedisCluster jedis =
                new JedisCluster(new HostAndPort("127.0.0.1", nodes.get(0).port()), 30_000)) {
            List<Counters> writers = IntStream.range(0, WRITERS)
                    .mapToObj(index -> new Counters(jedis, "w" + index))
                    .toList();
            ClientThreads load = new ClientThreads(writers, Duration.ofMillis(1));
            try (load) {
                growAndShrink();
            }
            writers.forEach(Counters::checkAll);
            long written =
                    writers.stream().mapToLong(writer -> writer.expected.size()).sum();
            assertThat(tool("info", address(nodes.get(1)))).contains("[OK] " + written + " keys in 3 masters");
        }
        assertThat(tool("check", address(nodes.get(2)))).contains("All nodes agree", "All 16384 slots covered");
        otherClientsFindTheirWay();
        messagesReachEveryNode(founders);
    }

    private void growAndShrink() {
        String entry = address(nodes.get(0));
        ProxiedNode seventh = nodes.get(6);
        ProxiedNode eighth = nodes.get(7);
        String id = ClusterNodes.id(seventh);
        tool("add-node", address(seventh), entry);
        ClusterNodes.awaitInfo(nodes.subList(0, 7), "known_nodes", 7);
        tool("add-node", address(eighth), entry, "--cluster-slave", "--cluster-master-id", id);
        ClusterNodes.awaitInfo(List.of(seventh), "in_sync_replicas", 1);

        tool(
                "reshard",
                entry,
                "--cluster-from",
                ClusterNodes.id(nodes.get(0)),
                "--cluster-to",
                id,
                "--cluster-slots",
                MOVED_SLOTS,
                "--cluster-yes");
        assertThat(ClusterNodes.require(seventh, "DBSIZE").integer()).isPositive();
        ClusterNodes.require(eighth, "CLUSTER", "FAILOVER");
        Await.until("the eighth has taken over", ClusterNodes.PATIENCE, () -> ClusterNodes.isPrimary(eighth));
        ClusterNodes.awaitInfo(List.of(seventh, eighth), "in_sync_replicas", 1);

        tool("rebalance", entry, "--cluster-weight", ClusterNodes.id(eighth) + "=0", "--cluster-threshold", "0.01");
        assertThat(ClusterNodes.require(eighth, "DBSIZE").integer()).isZero();
        tool("del-node", entry, id);
        ProgramResult.ofMortiseCli("", "--cluster", "del-node", entry, ClusterNodes.id(eighth))
                .success();
        ClusterNodes.awaitInfo(nodes.subList(0, 6), "known_nodes", 6);
        ClusterNodes.awaitInfo(List.of(seventh, eighth), "known_nodes", 1);
    }

    private void otherClientsFindTheirWay() {
        for (String key : List.of("a", "b", "c")) {
            assertThat(ProgramResult.ofProgram(
                                    "", redisCli(), "-c", "-p", nodes.get(0).port(), "SET", key, key + key)
                            .success())
                    .isEqualTo("OK\n");
        }
        try (RedisClusterClient lettuce = RedisClusterClient.create("redis://" + address(nodes.get(4)));
                StatefulRedisClusterConnection<String, String> connection = lettuce.connect()) {
            connection.setReadFrom(ReadFrom.REPLICA);
            assertThat(connection.sync().mget("a", "b", "c"))
                    .extracting(KeyValue::getValue)
                    .containsExactly("aa", "bb", "cc");
        }
    }

    private static void messagesReachEveryNode(List<ProxiedNode> all) {
        List<RespClient> listeners = all.stream().map(ProxiedNode::connect).toList();
        listeners.forEach(listener -> listener.require("SUBSCRIBE", "news"));
        for (String message : List.of("first", "second")) {
            ClusterNodes.require(all.get(4), "PUBLISH", "news", message);
        }
        for (RespClient listener : listeners) {
            try (listener) {
                assertThat(listener.read()).hasToString("[\"message\", \"news\", \"first\"]");
                assertThat(listener.read()).hasToString("[\"message\", \"news\", \"second\"]");
            }
        }
    }

    private static String tool(Object... words) {
        return ProgramResult.ofProgram("", redisCli(), "--cluster", List.of(words))
                .success();
    }

    private static String redisCli() {
        return Peer.REDIS_7_4.program().resolveSibling("redis-cli").toString();
    }

    private static String address(ProxiedNode node) {
        return "127.0.0.1:" + node.port();
    }

    /** Counts up keys of its own, half of them in the slots that move, and knows what each must hold. */
    private static final class Counters implements Runnable {
        private final JedisCluster jedis;
        private final List<String> keys;
        private final Map<String, Long> expected = new HashMap<>();
        private final Random random = new Random(1);

        Counters(JedisCluster jedis, String name) {
            this.jedis = jedis;
            Stream<String> moving = IntStream.iterate(0, number -> number + 1)
                    .mapToObj(number -> name + "-moving-" + number)
                    .filter(key -> JedisClusterCRC16.getSlot(key) < MOVED_SLOTS);
            Stream<String> anywhere = IntStream.range(0, KEYS_EACH / 2).mapToObj(number -> name + "-" + number);
            this.keys = Stream.concat(moving.limit(KEYS_EACH / 2), anywhere).toList();
        }

        @Override
        public void run() {
            String key = keys.get(random.nextInt(keys.size()));
            assertThat(jedis.incr(key)).as(key).isEqualTo(expected.merge(key, 1L, Long::sum));
        }

        void checkAll() {
            assertThat(expected).hasSizeGreaterThan(100);
            expected.forEach((key, count) -> assertThat(jedis.get(key)).as(key).isEqualTo(count.toString()));
        }
    }
}
