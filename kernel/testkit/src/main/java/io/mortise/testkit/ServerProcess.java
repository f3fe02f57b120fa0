package io.mortise.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A server that runs on a free loopback port, in a temporary folder. Closing it kills it and deletes the folder. */
public final class ServerProcess implements TestServer {
    private static final String LOG = "server.log";

    private final Process process;
    private final Path folder;
    private final int port;
    private final Thread stopOnExit = new Thread(this::stop);

    private ServerProcess(Process process, Path folder, int port) {
        this.process = process;
        this.folder = folder;
        this.port = port;
    }

    /**
     * Starts a server and waits until it answers.
     *
     * @param command a program that takes {@code redis-server}'s flags, with any but {@code --port} and {@code --bind}
     * @param environment variables to add to those of this process
     * @throws IllegalStateException with the server's log, if it ends or stays silent
     */
    public static ServerProcess start(List<String> command, Map<String, String> environment) {
        ServerProcess server = launch(command, environment);
        try {
            Runtime.getRuntime().addShutdownHook(server.stopOnExit);
        } catch (IllegalStateException exiting) {
            server.stop();
            throw exiting;
        }
        try {
            Await.until("the server answers", Duration.ofMinutes(1), server::answers);
            return server;
        } catch (IllegalStateException e) {
            String log = server.log();
            server.close();
            throw new IllegalStateException(String.join(" ", command) + " did not start:\n" + log, e);
        }
    }

    private static ServerProcess launch(List<String> command, Map<String, String> environment) {
        try {
            int port = freePort();
            Path folder = Files.createTempDirectory("mortise-server-");
            List<String> arguments = new ArrayList<>(command);
            arguments.addAll(List.of("--bind", "127.0.0.1", "--port", Integer.toString(port)));
            ProcessBuilder builder = new ProcessBuilder(arguments)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve(LOG).toFile());
            builder.environment().putAll(environment);
            return new ServerProcess(builder.start(), folder, port);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a loopback port that was free a moment ago. */
    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private boolean answers() {
        if (!process.isAlive()) {
            throw new IllegalStateException("The server ended with status " + process.exitValue());
        }
        try (RespClient client = connect()) {
            // The port was free a moment ago, but another process may have taken it; that one is left alone.
            return serves(client) && !client.call("PING").toString().startsWith("-LOADING");
        } catch (UncheckedIOException notListeningYet) {
            return false;
        }
    }

    /** Whether the server at the other end is this process, as far as it will say without a password. */
    private boolean serves(RespClient client) {
        Reply facts = client.call("INFO", "server");
        return facts.isError()
                || Stream.concat(Stream.of(process.toHandle()), process.descendants())
                        .anyMatch(handle -> facts.text().contains("process_id:" + handle.pid() + "\r"));
    }

    @Override
    public int port() {
        return port;
    }

    /** Returns the process id. */
    public long pid() {
        return process.pid();
    }

    /** Sends the process SIGTERM, waits for it to end, and returns its exit status. */
    public int terminate() {
        process.destroy();
        awaitEnd();
        return process.exitValue();
    }

    /** Returns what the server has printed so far. */
    public String log() {
        try {
            return new String(Files.readAllBytes(folder.resolve(LOG)), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (Runtime.getRuntime().removeShutdownHook(stopOnExit)) {
            stop();
        }
    }

    private void stop() {
        process.destroyForcibly();
        awaitEnd();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@link Process#onExit} watches an id, which another process may have if this one ended long ago. */
    private void awaitEnd() {
        if (process.isAlive()) {
            process.onExit().join();
        }
    }
}
