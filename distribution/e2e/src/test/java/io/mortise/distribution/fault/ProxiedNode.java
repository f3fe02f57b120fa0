package io.mortise.distribution.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A server that keeps its folder, config file and ports over restarts. It listens on {@link #port()}, and should tell
 * the others {@link #publicPort()}, where a proxy stands. Each has its bus port 10,000 above it.
 */
public final class ProxiedNode {

    public static final int BUS_OFFSET = 10_000;

    /** Small and quick to start, since many share a machine. */
    private static final String JAVA_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx256m ";

    private final String name;
    private Product product;
    private final Path folder;
    private final int port;
    private final int publicPort;
    private int metricsPort;
    private List<String> flags = List.of();
    private volatile @Nullable Process process;

    ProxiedNode(String name, Product product, Path folder, int port, int publicPort) {
        this.name = name;
        this.product = product;
        this.folder = folder;
        this.port = port;
        this.publicPort = publicPort;
    }

    /** Writes its config file: these lines, after those for its address. */
    public ProxiedNode configure(String... lines) {
        List<String> all = new ArrayList<>(List.of("bind 127.0.0.1", "port " + port));
        all.addAll(product.configuration());
        if (metricsPort != 0) {
            all.add("metrics-port " + metricsPort);
        }
        all.addAll(List.of(lines));
        try {
            Files.createDirectories(folder);
            Files.write(configFile(), all);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    /** Gives the words that follow the config file on its command line. */
    public ProxiedNode flags(String... words) {
        flags = List.of(words);
        return this;
    }

    /** Has it serve {@code /ready} on that port. Call it before {@link #configure}. */
    void serveProbesOn(int httpPort) {
        metricsPort = httpPort;
    }

    /** Whether {@code /ready} answers 200. It is true for a node that has no such probe. */
    public boolean isReady() {
        if (metricsPort == 0) {
            return true;
        }
        try {
            HttpURLConnection http = (HttpURLConnection) URI.create("http://127.0.0.1:" + metricsPort + "/ready")
                    .toURL()
                    .openConnection();
            return http.getResponseCode() == HttpURLConnection.HTTP_OK;
        } catch (IOException notListening) {
            return false;
        }
    }

    /** Sends SIGTERM, and waits until the process has ended. */
    public void terminate() {
        Process running = requireNonNull(process);
        running.destroy();
        Await.until(name + " has stopped", Duration.ofMinutes(2), () -> !running.isAlive());
    }

    /** Its next start runs today's Mortise. */
    public ProxiedNode upgrade() {
        product = Product.MORTISE;
        return this;
    }

    /** Starts the process, and does not wait for it. */
    public ProxiedNode launch() {
        List<String> command =
                new ArrayList<>(List.of(product.program(), configFile().toString()));
        command.addAll(flags);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile().toFile()));
        builder.environment().put("JAVA_OPTS", JAVA_OPTIONS + System.getenv().getOrDefault("JAVA_OPTS", ""));
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    /** Waits until it answers, and has loaded its data. */
    public ProxiedNode awaitReady() {
        Await.until(name + " answers", Duration.ofMinutes(2), () -> {
            if (!isAlive()) {
                throw new IllegalStateException(name + " has ended:\n" + log());
            }
            try (RespClient client = connect()) {
                return !client.call("PING").toString().startsWith("-LOADING");
            } catch (UncheckedIOException notListeningYet) {
                return false;
            }
        });
        return this;
    }

    public ProxiedNode start() {
        return launch().awaitReady();
    }

    /** SIGKILL, also for what it has forked. A process that has ended is left alone, since its id may be in use again. */
    public void kill() {
        Process running = process;
        if (running != null && running.isAlive()) {
            List<ProcessHandle> children = running.descendants().toList();
            running.destroyForcibly().onExit().join();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    public void pause() {
        signal("STOP");
    }

    public void resume() {
        signal("CONT");
    }

    private void signal(String signal) {
        signal(pid().orElseThrow(), signal);
    }

    /** Sends a signal, named as {@code kill} takes it, to a process that the test has started. */
    public static void signal(long pid, String signal) {
        try {
            String command = "kill -" + signal + " " + pid;
            if (new ProcessBuilder("sh", "-c", command).start().onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean isAlive() {
        return pid().isPresent();
    }

    Optional<Long> pid() {
        return Optional.ofNullable(process).filter(Process::isAlive).map(Process::pid);
    }

    /** A connection that no partition cuts. */
    public RespClient connect() {
        return RespClient.connect(port);
    }

    /** Like {@link #connect()}, giving up on a reply after that time. */
    public RespClient connect(Duration patience) {
        return RespClient.connect(
                new Socket(), new InetSocketAddress(InetAddress.getLoopbackAddress(), port), patience);
    }

    public int port() {
        return port;
    }

    public int publicPort() {
        return publicPort;
    }

    public Path folder() {
        return folder;
    }

    public Path configFile() {
        return folder.resolve("server.conf");
    }

    private Path logFile() {
        return folder.resolve("server.log");
    }

    /** What it has printed, in all its lives. */
    public String log() {
        try {
            return new String(Files.readAllBytes(logFile()), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
