package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mortise.distribution.cli.ProgramResult;
import io.mortise.testkit.Await;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the image's entry point with no container engine. Namespaces give it what a container would: a network of its
 * own, a root file system that is read-only, one writable folder, and the Dockerfile's user.
 */
@Tag("slow")
final class DockerEntrypointIT {

    private static final Path REPOSITORY = Path.of("../..").toAbsolutePath().normalize();

    /** An address of the namespace that is not loopback. */
    private static final String OUTSIDE = "192.0.2.1";

    private static final String CONTAINER = """
            set -e
            ip link set lo up
            ip address add %s/32 dev lo
            mount --bind "$PWD" "$PWD"
            cd "$PWD"
            for folder in / /tmp; do
              mount -o remount,bind,ro "$(findmnt -n -o TARGET -T $folder | head -n 1)"
            done
            PATH=$MORTISE_BIN:$PATH
            exec unshare --map-user="$USER_ID" --map-group="$USER_ID" "$@"
            """.formatted(OUTSIDE);

    private final String bin =
            TestOptions.home().resolve("bin").toAbsolutePath().toString();

    @TempDir
    Path data;

    @BeforeEach
    void requireNamespaces() throws IOException {
        try (ScriptRun probe = confine(List.of("true"))) {
            assumeTrue(probe.process().onExit().join().exitValue() == 0, "cannot make the namespaces");
        }
    }

    @Test
    void anotherProgramRunsAsItIsAndFindsItselfConfined() throws Exception {
        try (ScriptRun shell = launch("sh", "-c", "id -u; touch /probe /tmp/probe own 2>&1")) {
            shell.assertExit(1);
            assertThat(shell.output()).first().isEqualTo(userId()).isNotEqualTo("0");
            assertThat(shell.output())
                    .filteredOn(line -> line.contains("Read-only file system"))
                    .hasSize(2);
            assertThat(data.resolve("own")).exists();
        }
        try (ScriptRun tool = launch("redis-cli", "--version")) {
            tool.assertExit(0);
            assertThat(tool.output()).anyMatch(line -> line.startsWith("mortise-cli "));
        }
    }

    @Test
    void itTakesRedisServersArgumentsAndKeepsItsDataAcrossSigterm() throws Exception {
        try (ScriptRun server =
                launch("redis-server", "--requirepass", "a b", "--save", "", "--storage-engine", "rocksdb")) {
            awaitReady(server);
            assertThat(cli(server, OUTSIDE, "-a", "a b", "SET", "k", "kept")).contains("OK");
            server.process().destroy();
            server.assertExit(0);
            assertThat(server.output()).noneMatch(line -> line.contains("ERROR"));
        }
        try (ScriptRun server = launch()) {
            awaitReady(server);
            assertThat(cli(server, "127.0.0.1", "GET", "k")).contains("kept");
            assertThat(cli(server, OUTSIDE, "GET", "k")).contains("protected mode");
        }
    }

    @Test
    void aBindInTheConfigFileOrAmongTheFlagsHolds() throws Exception {
        Files.writeString(data.resolve("redis.conf"), "bind 127.0.0.1\n");
        for (List<String> arguments : List.of(List.of("redis.conf"), List.of("--bind", "127.0.0.1"))) {
            try (ScriptRun server = launch(arguments.toArray(String[]::new))) {
                awaitReady(server);
                assertThat(cli(server, OUTSIDE, "PING")).contains("Connection refused");
            }
        }
    }

    private ScriptRun launch(String... arguments) throws IOException {
        return confine(
                Stream.concat(Stream.of(entrypoint()), Stream.of(arguments)).toList());
    }

    private ScriptRun confine(List<String> command) throws IOException {
        List<Object> words = new ArrayList<>(List.of("-Urmn", "sh", "-c", CONTAINER, "sh"));
        words.addAll(command);
        return ScriptRun.of(Path.of("unshare"), data, Map.of("MORTISE_BIN", bin, "USER_ID", userId()), words.toArray());
    }

    /** The file that the Dockerfile copies to the path of its entry point. */
    private static String entrypoint() throws IOException {
        String path = instruction("ENTRYPOINT \\[\"(.*)\"]");
        return REPOSITORY.resolve(instruction("COPY (\\S+) " + path)).toString();
    }

    private static String userId() throws IOException {
        return instruction("USER (\\d+):\\d+");
    }

    private static String instruction(String pattern) throws IOException {
        return Files.readAllLines(REPOSITORY.resolve("Dockerfile")).stream()
                .filter(line -> line.matches(pattern))
                .findFirst()
                .orElseThrow()
                .replaceFirst(pattern, "$1");
    }

    private static void awaitReady(ScriptRun server) {
        Await.until("the server is ready", Duration.ofMinutes(2), () -> {
            assertThat(server.process().isAlive())
                    .as("running after %s", server.output())
                    .isTrue();
            return server.output().stream().anyMatch(line -> line.contains("Ready to accept"));
        });
    }

    private String cli(ScriptRun server, String host, String... words) {
        ProgramResult result = ProgramResult.ofProgram(
                "", "nsenter", "-t", server.process().pid(), "-n", bin + "/mortise-cli", "-h", host, List.of(words));
        return result.out() + result.err();
    }
}
