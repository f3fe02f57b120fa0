package io.mortise.distribution.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The modes of {@code redis-cli}, and {@code redis-benchmark}, against Mortise and for comparison against Redis. */
@WithServers
@NeedsPeer
final class StockToolsIT {
    private static final String DATA = IntStream.range(0, 500)
                    .mapToObj(key -> "SET key:" + key + " value\r\n")
                    .collect(joining())
            + "SETRANGE string 100000 x\r\nRPUSH list a b c\r\n\r\nHSET hash a 1 b 2\r\nSADD set a\r\n"
            + "ZADD zset 1 a 2 b\r\n*5\r\n$4\r\nXADD\r\n$6\r\nstream\r\n$1\r\n*\r\n$1\r\na\r\n$1\r\nb\r\n";

    private final ServerProcess mortise;
    private final ServerProcess redis;

    StockToolsIT(Servers servers) {
        redis = servers.peer(Peer.REDIS_7_4);
        mortise = servers.mortise();
        for (ServerProcess server : List.of(redis, mortise)) {
            assertThat(run(server, DATA, "redis-cli", "--pipe")).endsWith("errors: 0, replies: 506\n");
        }
    }

    @Test
    void scanListsEveryKey() {
        assertThat(run(mortise, "", "redis-cli", "--scan").lines())
                .containsExactlyInAnyOrderElementsOf(
                        run(redis, "", "redis-cli", "--scan").lines().toList());
    }

    @Test
    void bigkeysComesToTheSameSummary() {
        assertThat(summary(mortise, "--bigkeys")).hasSizeGreaterThan(10).isEqualTo(summary(redis, "--bigkeys"));
    }

    @Test
    void memkeysFindsTheLargestKey() {
        assertThat(summary(mortise, "--memkeys"))
                .anyMatch(line -> line.matches("Biggest string found \"string\" has \\d{6} bytes"));
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void statShowsKeysMemoryAndClients() throws IOException {
        Process stat = new ProcessBuilder("redis-cli", "-p", "" + mortise.port(), "--stat", "-i", "0.001")
                .redirectErrorStream(true)
                .start();
        try (BufferedReader lines = stat.inputReader()) {
            assertThat(lines.lines().limit(3).toList().get(2))
                    .matches("506 +[\\d.]+[KMG] +[1-9]\\d* +0 +[1-9]\\d* \\(\\+0\\) +[1-9]\\d* *");
        } finally {
            stat.destroyForcibly();
        }
    }

    @Test
    void aDefaultBenchmarkRunsEveryTest() {
        assertThat(benchmarkedTests(mortise)).hasSizeGreaterThan(15).isEqualTo(benchmarkedTests(redis));
    }

    private static List<String> benchmarkedTests(ServerProcess server) {
        return run(server, "", "redis-benchmark", "-n", 200, "--csv")
                .lines()
                .map(line -> line.split(",")[0])
                .toList();
    }

    private static List<String> summary(ServerProcess server, String mode) {
        return run(server, "", "redis-cli", mode)
                .lines()
                .dropWhile(line -> !line.contains("summary"))
                .sorted()
                .toList();
    }

    private static String run(ServerProcess server, String input, String program, Object... arguments) {
        ProgramResult outcome = ProgramResult.ofProgram(input, program, "-p", server.port(), List.of(arguments));
        assertThat(outcome.err()).isEmpty();
        return outcome.success();
    }
}
