package io.mortise.distribution.sentinel;

import static io.mortise.distribution.sentinel.SentinelDeployment.NAME;
import static io.mortise.distribution.sentinel.SentinelDeployment.await;
import static io.mortise.distribution.sentinel.SentinelDeployment.call;
import static io.mortise.distribution.sentinel.SentinelDeployment.fields;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import io.mortise.testkit.NeedsPeer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.exceptions.JedisException;

/** Three of Mortise's sentinels that watch Redis servers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@NeedsPeer
class SentinelIT {

    private Testbed testbed;
    private SentinelDeployment deployment;
    private ProxiedNode sentinel;
    private Path scriptOutput;

    @BeforeAll
    void start(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) throws IOException {
        scriptOutput = Files.createFile(folder.resolve("script output"));
        Path script =
                Files.writeString(folder.resolve("script"), "#!/bin/sh\necho \"$#: $*\" >>'" + scriptOutput + "'\n");
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        testbed = new Testbed(folder);
        deployment = new SentinelDeployment(
                testbed,
                Product.REDIS,
                Product.MORTISE,
                "# The operator's own comment.",
                "sentinel sentinel-pass \"for the bus\"",
                "sentinel notification-script " + NAME + " " + script,
                "sentinel client-reconfig-script " + NAME + " " + script);
        deployment.start();
        sentinel = deployment.sentinels.get(0);
    }

    @AfterAll
    void stop() throws IOException {
        testbed.close();
    }

    @Test
    void clientsEventsAndScriptsFollowAFailoverThatChangesHands() {
        ProxiedNode old = deployment.awaitHealthy();
        ProxiedNode stuck = deployment.sentinels.get(2);
        RedisURI.Builder uri = RedisURI.builder().withSentinelMasterId(NAME);
        deployment.sentinels.forEach(it -> uri.withSentinel("127.0.0.1", it.port()));
        Set<HostAndPort> addresses = deployment.sentinels.stream()
                .map(it -> new HostAndPort("127.0.0.1", it.port()))
                .collect(Collectors.toSet());
        try (RespClient events = sentinel.connect();
                RedisSentinelClient jedis = RedisSentinelClient.builder()
                        .masterName(NAME)
                        .sentinels(addresses)
                        .build();
                RedisClient client = RedisClient.create(uri.build());
                StatefulRedisConnection<String, String> lettuce = client.connect()) {
            jedis.set("jedis", "before");
            assertThat(lettuce.sync().get("jedis")).isEqualTo("before");
            events.require("PSUBSCRIBE", "*");

            // One sentinel wins an epoch, cannot promote, and falls silent.
            call(stuck, "SENTINEL", "SET", NAME, "rename-command", "SLAVEOF", "UNKNOWN");
            // The sentinel reconnects after that change, and until then it has no replica to promote.
            await(
                    "it accepts the failover",
                    () -> !call(stuck, "SENTINEL", "FAILOVER", NAME).isError());
            await("it has tried", () -> stuck.log().contains("refuses to change its role"));
            old.kill();
            // So the primary is found down while the epoch is still taken.
            Await.elapsed(SentinelDeployment.DOWN_AFTER.dividedBy(2));
            stuck.pause();
            List<String> heard = new ArrayList<>();
            while (heard.isEmpty() || !heard.get(heard.size() - 1).startsWith("+switch-master")) {
                List<Reply> message = events.read().elements();
                heard.add(message.get(2).text() + " " + message.get(3).text());
            }
            ProxiedNode next = deployment.primaryAccordingTo(sentinel);
            String move = "127.0.0.1 " + old.publicPort() + " 127.0.0.1 " + next.publicPort();
            assertThat(heard).endsWith("+switch-master " + NAME + " " + move);
            await(
                    "both clients write again",
                    () -> succeeds(() -> jedis.set("jedis", "after"))
                            && succeeds(() -> lettuce.sync().set("lettuce", "after")));
            assertThat(call(next, "MGET", "jedis", "lettuce")).hasToString("[\"after\", \"after\"]");
            await(
                    "the scripts have run",
                    () -> read(scriptOutput)
                            .lines()
                            .toList()
                            .containsAll(List.of(
                                    "2: +sdown master " + NAME + " 127.0.0.1 " + old.publicPort(),
                                    "2: +switch-master " + NAME + " " + move,
                                    "7: " + NAME + " leader start " + move,
                                    "7: " + NAME + " observer start " + move)));
        }
        stuck.resume();
        call(stuck, "SENTINEL", "SET", NAME, "rename-command", "SLAVEOF", "SLAVEOF");
        old.start();
        assertThat(deployment.awaitHealthy()).isNotEqualTo(old);
    }

    @Test
    void aFailoverOnRequestHeedsPrioritiesAndOutlastsARestartOfEverySentinel() {
        ProxiedNode old = deployment.awaitHealthy();
        ProxiedNode favourite = deployment.servers.stream()
                .filter(it -> !it.equals(old))
                .findFirst()
                .orElseThrow();
        call(favourite, "CONFIG", "SET", "replica-priority", 1);
        assertThat(call(sentinel, "SENTINEL", "FAILOVER", NAME)).hasToString("+OK");
        await("the favourite is promoted", () -> deployment.awaitHealthy().equals(favourite));
        call(favourite, "CONFIG", "SET", "replica-priority", 100);

        String id = call(sentinel, "SENTINEL", "MYID").text();
        String group = SentinelDeployment.info(sentinel).get("sentinel_group");
        deployment.sentinels.forEach(ProxiedNode::kill);
        assertThat(call(favourite, "SET", "unwatched", "yes")).hasToString("+OK");
        Testbed.start(deployment.sentinels);

        assertThat(deployment.awaitHealthy()).isEqualTo(favourite);
        assertThat(call(sentinel, "SENTINEL", "MYID").text()).isEqualTo(id);
        assertThat(SentinelDeployment.info(sentinel)).containsEntry("sentinel_group", group);
        assertThat(sentinel.configFile())
                .content()
                .contains(
                        "# The operator's own comment.\nsentinel sentinel-pass \"for the bus\"\n",
                        "monitor " + NAME + " 127.0.0.1 " + favourite.publicPort());
    }

    @Test
    void itServesOnlyASentinelsCommandsAndKeepsNoData() {
        assertThat(call(sentinel, "SET", "k", "v").text()).startsWith("ERR unknown command");
        assertThat(call(sentinel, "CONFIG", "GET", "*").text()).startsWith("ERR unknown command");
        assertThat(call(sentinel, "PUBLISH", "+switch-master", "forged").isError())
                .isTrue();
        assertThat(call(sentinel, "ROLE")).hasToString("[\"sentinel\", [\"" + NAME + "\"]]");
        assertThat(call(sentinel, "HELLO").toString())
                .contains("\"mode\", \"sentinel\"")
                .doesNotContain("role");
        assertThat(SentinelDeployment.info(sentinel))
                .containsEntry("redis_mode", "sentinel")
                .doesNotContainKey("role");
        assertThat(sentinel.folder().toFile().list())
                .containsExactlyInAnyOrder("server.conf", "server.conf.state", "server.log");
        assertThat(sentinel.log()).doesNotContain("WARNING:", "Exception");
    }

    @Test
    void commandsAnswerAsThoseOfRedisDo() {
        ProxiedNode primary = deployment.awaitHealthy();
        ProxiedNode redis = testbed.add("redis", Product.REDIS)
                .configure()
                .flags("--sentinel")
                .start();
        String target = "127.0.0.1 " + primary.port();
        for (String request : List.of(
                "MASTER other",
                "GET-MASTER-ADDR-BY-NAME other",
                "MONITOR other no.such.address 1 1",
                "MONITOR other " + target + " 0",
                "MONITOR other " + target + " 9",
                "MONITOR other " + target + " 9",
                "GET-MASTER-ADDR-BY-NAME other",
                "SET other quorum 0",
                "SET other colour blue",
                "SET other quorum 8 down-after-milliseconds",
                "SET other notification-script /bin/true",
                "SET other quorum 8 parallel-syncs 2 rename-command CONFIG SECRET",
                "IS-MASTER-DOWN-BY-ADDR " + target + " 0 *",
                "CONFIG SET colour blue",
                "CONFIG SET announce-port x",
                "CONFIG SET resolve-hostnames yes",
                "CONFIG GET resolve-*",
                "INFO-CACHE nobody",
                "RESET nobody*",
                "FLUSHCONFIG")) {
            List<String> words = List.of(request.split(" "));
            assertThat(call(sentinel, "SENTINEL", words)).as(request).isEqualTo(call(redis, "SENTINEL", words));
        }
        for (ProxiedNode either : List.of(sentinel, redis)) {
            await(
                    "it knows the replicas",
                    () -> !call(either, "SENTINEL", "REPLICAS", "other")
                            .elements()
                            .isEmpty());
        }
        assertThat(fields(call(sentinel, "SENTINEL", "MASTER", "other")).keySet())
                .containsExactlyElementsOf(
                        fields(call(redis, "SENTINEL", "MASTER", "other")).keySet());
        assertThat(fields(call(sentinel, "SENTINEL", "REPLICAS", "other")
                                .elements()
                                .get(0))
                        .keySet())
                .containsExactlyElementsOf(fields(call(redis, "SENTINEL", "REPLICAS", "other")
                                .elements()
                                .get(0))
                        .keySet());
        assertThat(call(sentinel, "SENTINEL", "RESET", "oth*")).hasToString(":1");
        assertThat(call(sentinel, "SENTINEL", "REMOVE", "other")).hasToString("+OK");

        // A sentinel can take over from one of Redis's, with the file that it leaves.
        String id = call(redis, "SENTINEL", "MYID").text();
        redis.kill();
        ProxiedNode heir = testbed.add("heir", Product.MORTISE);
        heir.configure(read(redis.configFile()), "port " + heir.port(), "dir " + heir.folder())
                .flags("--sentinel")
                .start();
        assertThat(call(heir, "SENTINEL", "MYID").text()).isEqualTo(id);
        assertThat(fields(call(heir, "SENTINEL", "MASTER", "other")))
                .containsEntry("quorum", "8")
                .containsEntry("parallel-syncs", "2")
                .containsEntry("num-slaves", "2");
        heir.kill();
    }

    @Test
    void aSentinelOfAnotherGroupStopsFailoversEvenIfOnlyItsHelloArrives() {
        ProxiedNode primary = deployment.awaitHealthy();
        int silentPort = testbed.add("never started", Product.MORTISE).publicPort();
        String hello = "mortise-1," + "f".repeat(40) + ",127.0.0.1," + silentPort + "," + NAME + ",another-group";
        await("a failover is refused", () -> {
            call(primary, "PUBLISH", "__sentinel__:hello", hello);
            return call(sentinel, "SENTINEL", "CKQUORUM", NAME).text().endsWith("have formed two groups");
        });
        assertThat(call(sentinel, "SENTINEL", "FAILOVER", NAME).text()).startsWith("NOQUORUM");
        assertThat(sentinel.log()).contains("127.0.0.1:" + silentPort + "] have formed another group");
    }

    @Test
    void aMistakeInTheConfigFileIsNamedWithItsLine() {
        ProxiedNode mistaken = testbed.add("mistaken", Product.MORTISE)
                .configure(
                        "sentinel monitor a 127.0.0.1 "
                                + deployment.servers.get(0).port() + " 1",
                        "sentinel parallel-syncs b 1")
                .flags("--sentinel")
                .launch();
        await("it ends", () -> !mistaken.isAlive());
        assertThat(mistaken.log()).contains("line 5: 'sentinel parallel-syncs': no 'sentinel monitor' line names 'b'");
    }

    private static boolean succeeds(Runnable write) {
        try {
            write.run();
            return true;
        } catch (JedisException | RedisException notYet) {
            return false;
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
