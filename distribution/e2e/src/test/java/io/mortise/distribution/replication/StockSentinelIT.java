package io.mortise.distribution.replication;

import static io.mortise.distribution.replication.ReplicationChecks.ask;
import static io.mortise.distribution.replication.ReplicationChecks.await;
import static io.mortise.distribution.replication.ReplicationChecks.awaitCaughtUp;
import static io.mortise.distribution.replication.ReplicationChecks.info;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.testkit.Engine;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.exceptions.JedisException;

/** Three of Redis's own sentinels fail Mortise over, and a client that asks them carries on. */
@NeedsPeer
final class StockSentinelIT {

    private static final String NAME = "shop";

    private final List<ServerProcess> running = new ArrayList<>();

    private final String redisServer = Peer.REDIS_7_4.program().toString();

    @TempDir
    Path root;

    @AfterEach
    void stop() {
        running.forEach(ServerProcess::close);
    }

    @Test
    void aReplicaTakesOverAndTheOldPrimaryReturnsAsItsReplica() throws IOException {
        ServerProcess primary = keep(ReplicationChecks.mortise(Engine.HEAP));
        ServerProcess replica =
                keep(ReplicationChecks.mortise(Engine.HEAP, "--replicaof", ReplicationChecks.HOST, primary.port()));
        awaitCaughtUp(replica, primary);
        Set<HostAndPort> addresses = new HashSet<>();
        for (int count = 0; count < 3; count++) {
            addresses.add(new HostAndPort(
                    ReplicationChecks.HOST, keep(sentinel(count, primary)).port()));
        }
        for (ServerProcess sentinel : running.subList(2, 5)) {
            await(
                    "they know each other",
                    () -> sentinel.info("sentinel", "master0").endsWith("slaves=1,sentinels=3"));
        }

        try (RedisSentinelClient client = RedisSentinelClient.builder()
                .masterName(NAME)
                .sentinels(addresses)
                .build()) {
            client.set("before", "1");
            awaitCaughtUp(replica, primary);
            primary.close();
            await("the client writes again", () -> writes(client));
            assertThat(client.mget("before", "after")).containsExactly("1", "2");
        }
        assertThat(info(replica)).contains("role:master");

        ServerProcess returned = keep(ReplicationChecks.mortise(Engine.HEAP));
        ask(returned, "CONFIG", "SET", "port", primary.port());
        await("it is a replica", () -> hasTheNewWrite(primary.port()));
    }

    /** The sentinels close the clients' connections as they change a server's role. */
    private static boolean hasTheNewWrite(int port) {
        try (RespClient client = RespClient.connect(port)) {
            return client.call("GET", "after").toString().equals("\"2\"");
        } catch (UncheckedIOException closed) {
            return false;
        }
    }

    private static boolean writes(RedisSentinelClient client) {
        try {
            return client.set("after", "2").equals("OK");
        } catch (JedisException duringTheFailover) {
            return false;
        }
    }

    private ServerProcess sentinel(int number, ServerProcess primary) throws IOException {
        Path file =
                Files.writeString(root.resolve("sentinel-" + number + ".conf"), """
                sentinel monitor %1$s 127.0.0.1 %2$d 2
                sentinel down-after-milliseconds %1$s 2000
                sentinel failover-timeout %1$s 3000
                """.formatted(NAME, primary.port()));
        ServerProcess sentinel = ServerProcess.start(List.of(redisServer, file.toString(), "--sentinel"), Map.of());
        ask(
                sentinel,
                "SENTINEL",
                "DEBUG",
                "INFO-PERIOD",
                200,
                "PING-PERIOD",
                200,
                "PUBLISH-PERIOD",
                200,
                "ASK-PERIOD",
                200);
        return sentinel;
    }

    private ServerProcess keep(ServerProcess server) {
        running.add(server);
        return server;
    }
}
