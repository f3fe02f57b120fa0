package io.mortise.cli.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import io.mortise.cli.console.ExitActions;
import io.mortise.client.RespClient;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * A Mortise from this program's own installation, with its plug-ins. It runs in a private temporary folder, listens only
 * on a Unix socket there, and leaves nothing behind.
 */
final class ScratchServer implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    private final Path folder;
    private final Process process;
    private final ExitActions exitActions;
    private final Runnable stopOnSignal = this::stop;

    ScratchServer(ExitActions exitActions) throws IOException {
        this.exitActions = exitActions;
        folder = Files.createTempDirectory("mortise-check-");
        ProcessBuilder builder = new ProcessBuilder(
                        launcher().toString(),
                        "--port",
                        "0",
                        "--unixsocket",
                        socket().toString(),
                        "--save",
                        "",
                        "--io-threads",
                        "1",
                        "--enable-debug-command",
                        "local")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("server.log").toFile());
        builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx512m");
        process = builder.start();
        exitActions.add(stopOnSignal);
    }

    /** This program's jar is in {@code tools}, beside {@code bin}. */
    private static Path launcher() throws IOException {
        try {
            Path jar = Path.of(ScratchServer.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return jar.resolveSibling("../bin/mortise-server" + (File.separatorChar == '\\' ? ".cmd" : ""))
                    .normalize();
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }

    /** Waits until the server is ready. */
    RespClient connect() {
        for (long start = System.nanoTime();
                process.isAlive() && System.nanoTime() - start < START_TIMEOUT.toNanos();
                Console.pause(POLL_INTERVAL)) {
            try (RespClient probe = RespClient.connect(socket(), START_TIMEOUT)) {
                if (!probe.call("DBSIZE").isError()) {
                    return RespClient.connect(socket(), START_TIMEOUT);
                }
            } catch (UncheckedIOException notListeningYet) {
                // Asked again after a pause.
            }
        }
        throw new CliException("The scratch server for the check did not start:\n" + log());
    }

    String log() {
        try {
            return new String(Files.readAllBytes(folder.resolve("server.log")), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path socket() {
        return folder.resolve("socket");
    }

    @Override
    public void close() {
        exitActions.remove(stopOnSignal);
        stop();
    }

    private synchronized void stop() {
        if (!Files.exists(folder)) {
            return;
        }
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
