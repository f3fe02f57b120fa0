package io.mortise.distribution.extras;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DelayedQueueIT {

    private static final Path JAR = TestOptions.home().resolve("extras/mortise-delayed-queue.jar");

    @TempDir
    Path folder;

    @Test
    void jobsOutlastACrashAStartWithoutTheBundleAndEveryEngine() {
        try (ServerProcess server = start(Engine.MAPDB);
                RespClient client = server.connect()) {
            client.require("MODULE", "LOAD", JAR.toString());
            IntStream.range(0, 300).forEach(job -> client.require("DQ.ADD", "jobs", 0, "job " + job));
            client.require("DQ.ADD", "jobs", 3_600_000, "x".repeat(100_000));
            client.require("DQ.POP", "jobs");
        }
        try (ServerProcess server = start(Engine.CHRONICLE, "--aof-use-rdb-preamble", "no");
                RespClient client = server.connect()) {
            assertThat(client.require("TYPE", "jobs").text()).isEqualTo("delayed-queue");
            client.require("BGREWRITEAOF");
            Await.until(
                    "the AOF is rewritten",
                    Duration.ofMinutes(1),
                    () -> server.info("persistence", "aof_rewrite_in_progress").equals("0"));
        }
        try (ServerProcess server = start(Engine.HEAP);
                RespClient client = server.connect();
                RespClient waiter = server.connect()) {
            client.require("DEBUG", "RELOAD");
            client.require("MODULE", "LOAD", JAR.toString());
            assertThat(client.require("DQ.COUNT", "jobs")).hasToString("[:299, :300]");
            assertThat(client.require("DQ.POP", "jobs").text()).isEqualTo("job 1");

            // The old version's timer ends with it, so only the new version can wake this client.
            waiter.send(Request.of("DQ.BPOP", "other", 0));
            Await.until(
                    "the client is blocked",
                    Duration.ofMinutes(1),
                    () -> server.info("clients", "blocked_clients").equals("1"));
            client.require("DQ.ADD", "other", 1500, "after the upgrade");
            client.require("MODULE", "LOAD", JAR.toString());
            assertThat(waiter.read().text()).isEqualTo("after the upgrade");
        }
    }

    private ServerProcess start(Engine engine, String... more) {
        Stream<String> flags = Stream.of(
                "--dir",
                folder.toString(),
                "--appendonly",
                "yes",
                "--enable-module-command",
                "local",
                "--enable-debug-command",
                "local");
        return Servers.startMortise(
                engine, Map.of(), Stream.concat(flags, Stream.of(more)).toArray(String[]::new));
    }
}
