package io.mortise.distribution.host;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One run of the launch script, for tests of what it prints and how it ends. Closing it kills it. */
public record ScriptRun(Process process, Path log) implements AutoCloseable {

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** Runs the script in a folder, with exactly these arguments. */
    public static ScriptRun of(Path script, Path folder, Map<String, String> environment, Object... arguments)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(script.toString()));
        List.of(arguments).forEach(argument -> command.add(argument.toString()));
        Path log = Files.createTempFile(folder, "output", ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        // The JVM announces these two, which would spoil the output.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        builder.environment().putAll(environment);
        return new ScriptRun(builder.start(), log);
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = occupyPort()) {
            return socket.getLocalPort();
        }
    }

    static ServerSocket occupyPort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    /** Waits until the server answers on the port. */
    void awaitAnswer(int port) {
        Await.until("the server answers", PATIENCE, () -> {
            assertThat(process.isAlive())
                    .withFailMessage(() -> "It ended: " + output())
                    .isTrue();
            try (RespClient client = RespClient.connect(port)) {
                return client.call("PING").text().equals("PONG");
            } catch (UncheckedIOException notListeningYet) {
                return false;
            }
        });
    }

    /** Waits for the end, and checks the exit status. */
    public void assertExit(int status) throws InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), SECONDS))
                .withFailMessage(() -> "It still runs: " + output())
                .isTrue();
        assertThat(process.exitValue()).as("exit status after %s", output()).isEqualTo(status);
    }

    /** The lines printed so far, on both streams. */
    public List<String> output() {
        try {
            return Files.readAllLines(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
