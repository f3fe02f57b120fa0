package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mortise.distribution.cli.ProgramResult;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A network of its own, for servers that listen on other addresses than loopback. */
final class NetworkNamespace implements AutoCloseable {

    /** An address of the namespace that servers take for another machine's. */
    static final String REMOTE = "192.0.2.1";

    /** Keeps the namespace alive, until its input ends. */
    private final Process holder;

    /** Skips the test where no namespace can be made. */
    NetworkNamespace() throws IOException {
        String script = "ip link set lo up && ip address add " + REMOTE + "/32 dev lo"
                + " && grep -q lo /proc/net/if_inet6 && echo && exec cat";
        holder = new ProcessBuilder("env", "unshare", "-Urn", "sh", "-c", script).start();
        assumeTrue(holder.getInputStream().read() == '\n', "cannot make a network namespace with IPv6");
    }

    static void awaitReady(ScriptRun server) {
        Await.until("the server is ready", Duration.ofMinutes(1), () -> {
            assertThat(server.process().isAlive())
                    .as("running after %s", server.output())
                    .isTrue();
            return server.output().stream().anyMatch(line -> line.contains("Ready to accept"));
        });
    }

    ScriptRun launchServer(Path folder, String javaOptions, String... flags) throws IOException {
        List<Object> words = new ArrayList<>(nsenterOptions());
        words.add(script("mortise-server"));
        words.addAll(Servers.PERSISTENCE_OFF);
        words.addAll(List.of(flags));
        return ScriptRun.of(Path.of("nsenter"), folder, Map.of("JAVA_OPTS", javaOptions), words.toArray());
    }

    /** Runs {@code mortise-cli}, and returns its output. */
    String cli(Object... arguments) {
        return run(script("mortise-cli"), List.of(arguments));
    }

    /** Runs a program, and returns its output. */
    String run(Object... command) {
        return ProgramResult.ofProgram("", "nsenter", nsenterOptions(), List.of(command))
                .out();
    }

    @Override
    public void close() {
        holder.destroyForcibly().onExit().join();
    }

    private List<Object> nsenterOptions() {
        return List.of("-t", holder.pid(), "-U", "-n", "--preserve-credentials");
    }

    private static String script(String name) {
        return TestOptions.home().resolve("bin").resolve(name).toAbsolutePath().toString();
    }
}
