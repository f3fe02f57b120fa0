package io.mortise.distribution.replication;

import static io.mortise.distribution.replication.ReplicationChecks.await;
import static io.mortise.distribution.replication.ReplicationChecks.awaitCaughtUp;
import static io.mortise.distribution.replication.ReplicationChecks.follow;
import static io.mortise.distribution.replication.ReplicationChecks.statistic;
import static io.mortise.distribution.replication.ReplicationChecks.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.PluginJars;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.replication.indexplugin.TestIndex;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An index equals a scan, whatever has changed the keys, and also if they changed while it was being built. */
class IndexerIT {

    private static final int DATABASES = 3;
    private static final int ROUNDS = 8;

    private final Random random = new Random(TestOptions.seed());

    @TempDir
    Path folder;

    @Test
    void anIndexAlwaysEqualsAScan() throws Exception {
        PluginJars.write(
                TestIndex.class,
                "index",
                1,
                Files.createDirectory(folder.resolve("plugins")).resolve("index.jar"));
        try (ServerProcess replica = start("replica", Engine.MAPDB)) {
            try (ServerProcess primary = start("primary", Engine.HEAP)) {
                for (int round = 0; round < ROUNDS; round++) {
                    disturbWhileWriting(primary, round);
                    assertIndexed(primary);
                    if (round == ROUNDS / 2) {
                        follow(replica, primary);
                    }
                }
                assertThat(statistic(primary, "evicted_keys")).isPositive();
                assertThat(statistic(primary, "expired_keys")).isPositive();
                awaitCaughtUp(replica, primary);
                assertIndexed(replica);
            }

            try (ServerProcess afterCrash = start("primary", Engine.CHRONICLE)) {
                assertIndexed(afterCrash);
                follow(replica, afterCrash); // A full sync replaces data that is indexed already.
                disturbWhileWriting(afterCrash, 0);
                awaitCaughtUp(replica, afterCrash);
                assertIndexed(replica);
                assertThat(afterCrash.terminate()).isZero();
            }
        }

        try (ServerProcess reopened = start("primary", Engine.CHRONICLE)) {
            assertThat(reopened.log()).contains("Reopened");
            assertIndexed(reopened);
        }
    }

    private void disturbWhileWriting(ServerProcess server, int round) {
        RandomWrites writes = new RandomWrites(random.nextLong());
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> writes.send(server, 400));
        try (RespClient client = server.connect()) {
            client.require("SELECT", random.nextInt(DATABASES));
            client.require("DEBUG", "POPULATE", 2000, "bulk" + round);
            IntStream.range(0, DATABASES).forEach(database -> client.require("INDEX.CREATE", database));
            switch (round % 4) {
                case 1 -> client.require("SWAPDB", 0, 1 + random.nextInt(DATABASES - 1));
                case 2 -> evict(server, client);
                case 3 -> client.require("FLUSHDB");
                default -> client.require("EXPIRE", "bulk" + round + ":7", 1000);
            }
        }
        writer.join();
    }

    private static void evict(ServerProcess server, RespClient client) {
        long used = Long.parseLong(server.info("memory", "used_memory"));
        client.require("CONFIG", "SET", "maxmemory-policy", "allkeys-random", "maxmemory", used - 50_000);
        client.call("SET", "trigger", "value");
        client.require("CONFIG", "SET", "maxmemory", 0);
    }

    private static void assertIndexed(ServerProcess server) {
        long keys = 0;
        for (int database = 0; database < DATABASES; database++) {
            String check = "INDEX.CHECK " + database;
            await("the index is built", () -> !text(server, check).contains("building"));
            String result = text(server, check).replace("\"", "");
            assertThat(result).as(server::log).startsWith("equal ");
            keys += Long.parseLong(result.substring("equal ".length()));
        }
        assertThat(keys).isPositive();
    }

    private ServerProcess start(String name, Engine engine) throws IOException {
        String dir = Files.createDirectories(folder.resolve(name)).toString();
        return Servers.startMortise(
                engine,
                Map.of("MORTISE_PLUGINS", folder.resolve("plugins").toString()),
                "--dir",
                dir,
                "--appendonly",
                "yes",
                "--enable-debug-command",
                "local");
    }
}
