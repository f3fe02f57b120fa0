package io.mortise.distribution.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.cli.ProgramResult;
import io.mortise.distribution.fault.ClientThreads;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisCluster;
import redis.clients.jedis.exceptions.JedisException;

/** {@code mortise-cli --cluster migrate}, from a Redis 8.8 cluster and back. */
@SuppressWarnings("deprecation") // JedisCluster is what applications have.
@NeedsPeer
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class ClusterMigrationIT {
    private static final String LIBRARY = "#!lua name=library\nredis.register_function('one', function() return 1 end)";

    /** Long enough for a busy test machine. */
    private static final List<Object> CUT_OVER = List.of("--cluster-yes", "--cluster-pause", 60_000);

    private final Testbed testbed;
    private final List<ServerProcess> redises = new ArrayList<>();

    ClusterMigrationIT(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        testbed = new Testbed(folder);
    }

    @AfterEach
    void takeDown() throws IOException {
        redises.forEach(ServerProcess::close);
        testbed.close();
    }

    @Test
    void threeShardsMoveUnderLoadAndBackWithNoLostWrite() throws IOException {
        List<ProxiedNode> mortises = launchMortises(4);
        List<Integer> source = redisCluster(3);
        List<Integer> wayBack = redisCluster(2);
        List<Integer> target = mortiseCluster(mortises.subList(0, 3));
        ProxiedNode replica = mortises.get(3).awaitReady();
        cli(
                        "add-node",
                        address(replica.port()),
                        address(target.get(0)),
                        "--cluster-slave",
                        "--cluster-master-id",
                        ClusterNodes.id(mortises.get(0)))
                .success();
        source.forEach(port -> call(port, "FUNCTION", "LOAD", LIBRARY));

        // Stands for a DNS name: JedisCluster asks these in order whenever it loses a node.
        Set<HostAndPort> seeds = new CopyOnWriteArraySet<>(hosts(source));
        try (JedisCluster jedis = new JedisCluster(
                seeds, DefaultJedisClientConfig.builder().timeoutMillis(30_000).build(), 200, Duration.ofSeconds(30))) {
            fill(jedis);
            List<Appender> writers = List.of(new Appender(jedis, "a"), new Appender(jedis, "b"));
            ClientThreads load = new ClientThreads(writers, Duration.ofMillis(1));
            try (load) {
                assertThat(migrate(source, target, "--cluster-follow-only").success())
                        .contains("bytes behind");
                assertThat(call(target.get(0), "GET", "b")).hasToString("-MOVED 3300 " + address(source.get(0)));
                seeds.addAll(hosts(target));

                // The replica takes the import over.
                ClusterNodes.awaitInfo(List.of(replica), "my_in_sync", 1);
                ClusterNodes.require(replica, "CLUSTER", "FAILOVER");
                Await.until("the replica leads", ClusterNodes.PATIENCE, () -> ClusterNodes.isPrimary(replica));
                assertThat(migrate(source, target, CUT_OVER, "--cluster-shutdown")
                                .success())
                        .contains("The target has every write");
                writers.forEach(Appender::awaitMoreWrites);
                assertThat(call(target.get(1), "FCALL", "one", 0)).hasToString(":1");
                assertThat(ClusterNodes.field(call(target.get(1), "INFO", "commandstats"), "cmdstat_rpush"))
                        .as("the clients have found Mortise")
                        .matches("calls=[1-9].*");

                seeds.addAll(hosts(wayBack));
                assertThat(migrate(target, wayBack, CUT_OVER, "--cluster-shutdown")
                                .success())
                        .contains("The target has every write");
                writers.forEach(Appender::awaitMoreWrites);
            }
            writers.forEach(Appender::checkAll);
            checkFilling(jedis);
            assertThat(call(wayBack.get(1), "FCALL", "one", 0)).hasToString(":1");
        }
    }

    @Test
    void anInterruptedMigrationCanBeGivenUpOrCompleted() throws IOException {
        List<ProxiedNode> mortises = launchMortises(2);
        List<Integer> source = redisCluster(2);
        List<Integer> target = mortiseCluster(mortises);
        call(source.get(0), "SET", "b", "old");
        call(source.get(1), "SET", "a", "old");
        importsFromAStandaloneRedis(target);
        assertThat(migrate(source, target, CUT_OVER).failure()).contains("has keys. The target must be empty.");
        target.forEach(port -> call(port, "FLUSHALL"));

        // As if the tool had been killed after its fence.
        assertThat(migrate(source, target).failure()).contains("No cut-over was made");
        fence(source);
        migrate(source, target, "--cluster-abort").success();
        assertThat(call(source.get(0), "SET", "b", "newer")).hasToString("+OK");
        assertThat(call(target.get(0), "GET", "b")).hasToString("nil");

        // A cut-over that keeps failing is given up, and leaves the source as it was.
        call(source.get(1), "ACL", "SETUSER", "default", "-config|set");
        assertThat(migrate(source, target, CUT_OVER).failure()).contains("NOPERM", "The cut-over is not complete");
        call(source.get(1), "ACL", "SETUSER", "default", "+@all");
        source.forEach(port -> assertThat(call(port, "FUNCTION", "FLUSH")).hasToString("+OK"));

        // A restart keeps the mark of the import.
        migrate(source, target, "--cluster-follow-only").success();
        mortises.get(1).kill();
        mortises.get(1).start();
        ClusterNodes.awaitInfo(mortises, "state", "ok");
        assertThat(call(target.get(1), "SET", "a", "lost")).hasToString("-MOVED 15495 " + address(source.get(1)));
        assertThat(call(target.get(1), "FLUSHALL").text()).startsWith("READONLY");
        assertThat(call(target.get(1), "CLUSTER", "IMPORT", "FINISH", "0".repeat(40), 0)
                        .text())
                .contains("has not reached");

        // As if it had been killed after it let the first shard serve.
        call(source.get(1), "SET", "a", "newer");
        fence(source);
        call(target.get(0), "CLUSTER", "IMPORT", "FINISH", "FORCE");
        assertThat(call(target.get(0), "APPEND", "b", "!")).hasToString(":6");
        assertThat(migrate(source, target, "--cluster-abort").failure()).contains("already serves");
        migrate(source, target, CUT_OVER).success();
        assertThat(call(target.get(0), "GET", "b").text()).isEqualTo("newer!");
        assertThat(call(target.get(1), "GET", "a").text()).isEqualTo("newer");
        assertThat(call(source.get(1), "SET", "a", "lost").text()).startsWith("NOREPLICAS");
    }

    private static void importsFromAStandaloneRedis(List<Integer> target) {
        try (ServerProcess standalone = Peer.REDIS_8_8.start();
                RespClient client = standalone.connect()) {
            client.require("HSET", "a", "field", "value");
            client.require("RPUSH", "b", 1, 2);
            ProgramResult.ofProgram(
                            "",
                            Peer.REDIS_8_8.program().resolveSibling("redis-cli").toString(),
                            "--cluster",
                            "import",
                            address(target.get(0)),
                            "--cluster-from",
                            address(standalone.port()))
                    .success();
            assertThat(call(target.get(1), "HGET", "a", "field").text()).isEqualTo("value");
            assertThat(call(target.get(0), "LLEN", "b").integer()).isEqualTo(2);
        }
    }

    private static void fence(List<Integer> ports) {
        ports.forEach(port -> call(port, "CONFIG", "SET", "min-replicas-to-write", 1_000_000));
    }

    private static void fill(JedisCluster jedis) {
        for (int key = 0; key < 300; key++) {
            jedis.hset("hash:" + key, "field", "value" + key);
        }
        jedis.psetex("expiring", Duration.ofDays(1).toMillis(), "value");
        jedis.sendCommand("stream", () -> "XADD".getBytes(UTF_8), "stream", "1-1", "field", "value");
        jedis.sendCommand("stream", () -> "XGROUP".getBytes(UTF_8), "CREATE", "stream", "group", "0");
        jedis.sendCommand(
                "stream", () -> "XREADGROUP".getBytes(UTF_8), "GROUP", "group", "consumer", "STREAMS", "stream", ">");
    }

    private static void checkFilling(JedisCluster jedis) {
        for (int key = 0; key < 300; key++) {
            assertThat(jedis.hget("hash:" + key, "field")).isEqualTo("value" + key);
        }
        assertThat(jedis.pttl("expiring")).isPositive();
        assertThat(jedis.xpending("stream", "group").getTotal()).isOne();
    }

    private List<ProxiedNode> launchMortises(int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> ClusterNodes.add(testbed, "node" + index, Product.MORTISE)
                        .launch())
                .toList();
    }

    private static List<Integer> mortiseCluster(List<ProxiedNode> nodes) {
        List<Integer> ports = nodes.stream()
                .map(ProxiedNode::awaitReady)
                .map(ProxiedNode::port)
                .toList();
        cli("create", ports.stream().map(ClusterMigrationIT::address).toList(), "--cluster-yes")
                .success();
        return ports;
    }

    /** The first shard has a few slots more than an even share, so a Mortise cluster has to take over the layout. */
    private List<Integer> redisCluster(int shards) throws IOException {
        List<Integer> ports = new ArrayList<>();
        int firstBusPort = 0;
        for (int index = 0; index < shards; index++) {
            int busPort = ServerProcess.freePort();
            ServerProcess node = Peer.REDIS_8_8.start(
                    "--cluster-enabled",
                    "yes",
                    "--cluster-port",
                    Integer.toString(busPort),
                    "--repl-diskless-sync-delay",
                    "0");
            redises.add(node);
            ports.add(node.port());
            firstBusPort = index == 0 ? busPort : firstBusPort;
            call(
                    node.port(),
                    "CLUSTER",
                    "ADDSLOTSRANGE",
                    index == 0 ? 0 : index * 16384 / shards + 10,
                    Math.min(16383, (index + 1) * 16384 / shards + 9));
            call(node.port(), "CLUSTER", "MEET", "127.0.0.1", ports.get(0), firstBusPort);
        }
        for (int port : ports) {
            Await.until(
                    "Redis serves",
                    ClusterNodes.PATIENCE,
                    () -> call(port, "CLUSTER", "INFO").text().contains("cluster_state:ok"));
        }
        return ports;
    }

    private static ProgramResult migrate(List<Integer> from, List<Integer> to, Object... options) {
        return cli("migrate", address(to.get(0)), "--cluster-from", address(from.get(0)), List.of(options));
    }

    private static ProgramResult cli(Object... words) {
        return ProgramResult.ofMortiseCli("", "--cluster", List.of(words));
    }

    private static Reply call(int port, Object... words) {
        try (RespClient client = RespClient.connect(port)) {
            return client.call(words);
        }
    }

    private static List<HostAndPort> hosts(List<Integer> ports) {
        return ports.stream().map(port -> new HostAndPort("127.0.0.1", port)).toList();
    }

    private static String address(int port) {
        return "127.0.0.1:" + port;
    }

    /** Appends rising numbers to lists on every shard, and remembers where each acknowledged one was put. */
    private static final class Appender implements Runnable {
        private static final int LISTS = 30;

        private final JedisCluster jedis;
        private final String name;
        private final Queue<Acknowledged> acknowledged = new ConcurrentLinkedQueue<>();
        private int next;

        Appender(JedisCluster jedis, String name) {
            this.jedis = jedis;
            this.name = name;
        }

        @Override
        public void run() {
            String key = name + ":" + next % LISTS;
            String value = Integer.toString(next++);
            try {
                acknowledged.add(new Acknowledged(key, (int) jedis.rpush(key, value), value));
            } catch (JedisException notAcknowledged) {
                // The write may or may not have happened.
            }
        }

        void awaitMoreWrites() {
            int wanted = acknowledged.size() + 3 * LISTS;
            Await.until("writes go on", ClusterNodes.PATIENCE, () -> acknowledged.size() >= wanted);
        }

        void checkAll() {
            Map<String, List<String>> lists = new HashMap<>();
            assertThat(acknowledged)
                    .filteredOn(write -> {
                        List<String> list = lists.computeIfAbsent(write.key, key -> jedis.lrange(key, 0, -1));
                        return list.size() < write.length
                                || !list.get(write.length - 1).equals(write.value);
                    })
                    .as("the lost among %d acknowledged writes", acknowledged.size())
                    .isEmpty();
        }

        private record Acknowledged(String key, int length, String value) {}
    }
}
