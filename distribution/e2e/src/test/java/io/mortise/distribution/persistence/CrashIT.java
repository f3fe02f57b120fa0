package io.mortise.distribution.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Kills a server at random moments, while clients write and saves and rewrites follow each other. */
@Tag("slow")
final class CrashIT {
    private static final int WRITERS = 3;
    private static final int ROUNDS = Integer.getInteger("rounds", 3);

    private final long[] acknowledged = new long[WRITERS];
    private final RandomGenerator random = new SplittableRandom(TestOptions.seed());

    static Stream<Engine> engines() {
        return Stream.of(Engine.values()).filter(TestOptions::selects);
    }

    @ParameterizedTest
    @MethodSource("engines")
    void everyAcknowledgedTransactionSurvivesWhole(Engine engine, @TempDir Path folder) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (int round = 0; round <= ROUNDS; round++) {
                List<Future<?>> clients = new ArrayList<>();
                try (ServerProcess server = start(engine, folder)) {
                    verify(server, round);
                    for (int writer = 0; writer < WRITERS; writer++) {
                        int number = writer;
                        clients.add(threads.submit(() -> untilKilled(server, client -> write(client, number))));
                    }
                    clients.add(threads.submit(() -> untilKilled(server, CrashIT::askForFiles)));
                    Await.elapsed(Duration.ofMillis(random.nextInt(100, 700)));
                }
                for (Future<?> client : clients) {
                    client.get();
                }
            }
        } finally {
            threads.shutdown();
        }
        assertThat(acknowledged).doesNotContain(0);
    }

    private ServerProcess start(Engine engine, Path folder) {
        String policy = List.of("always", "everysec", "no").get(random.nextInt(3));
        String rdbBase = random.nextInt(4) > 0 ? "yes" : "no";
        return Servers.startMortise(
                engine,
                Map.of(),
                "--dir",
                folder.toString(),
                "--appendonly",
                "yes",
                "--appendfsync",
                policy,
                "--aof-use-rdb-preamble",
                rdbBase);
    }

    /** The transaction that was under way may be there or not. */
    private void verify(ServerProcess server, int round) {
        try (RespClient client = server.connect()) {
            for (int writer = 0; writer < WRITERS; writer++) {
                client.require("SELECT", writer);
                long count = client.require("INCRBY", "count", 0).integer();
                assertThat(count)
                        .as("writer %d after round %d", writer, round)
                        .isBetween(acknowledged[writer], acknowledged[writer] + 1)
                        .isEqualTo(client.require("LLEN", "log").integer())
                        .isEqualTo(client.require("DBSIZE").integer() - (count == 0 ? 1 : 2));
                acknowledged[writer] = count;
            }
        }
    }

    private void write(RespClient client, int writer) {
        long next = acknowledged[writer] + 1;
        List<Reply> replies = client.pipeline(List.of(
                Request.of("SELECT", writer),
                Request.of("MULTI"),
                Request.of("INCR", "count"),
                Request.of("SET", "key:" + next, next),
                Request.of("RPUSH", "log", next),
                Request.of("EXEC")));
        assertThat(replies.get(5)).hasToString("[:%d, +OK, :%d]", next, next);
        acknowledged[writer] = next;
    }

    private static void askForFiles(RespClient client) {
        for (String command : List.of("BGREWRITEAOF", "BGSAVE")) {
            client.call(command);
            Await.elapsed(Duration.ofMillis(10));
        }
    }

    private static void untilKilled(ServerProcess server, Consumer<RespClient> step) {
        assertThatThrownBy(() -> {
                    try (RespClient client = server.connect()) {
                        while (true) {
                            step.accept(client);
                        }
                    }
                })
                .isInstanceOf(UncheckedIOException.class);
    }
}
