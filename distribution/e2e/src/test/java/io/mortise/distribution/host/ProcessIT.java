package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test has a server that runs as under an init script: in the background, with a pid file, a log file and a Unix socket. */
class ProcessIT {

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** With one thread, CONFIG SET runs on the thread that the new sockets belong to. */
    private static final String SETTINGS = """
            # How it runs.
            daemonize yes
            pidfile server.pid
            logfile server.log
            unixsocket server.sock
            unixsocketperm 660
            port 0
            bind 127.0.0.1
            io-threads 1
            appendonly no
            hz 20
            """;

    private final Path script = TestOptions.home().resolve("bin/mortise-server").toAbsolutePath();
    private Path folder;
    private ProcessHandle daemon;

    @BeforeEach
    void start(@TempDir Path temporary) throws Exception {
        folder = temporary;
        Files.writeString(folder.resolve("server.conf"), SETTINGS);
        try (ScriptRun launch = ScriptRun.of(script, folder, Map.of(), "server.conf")) {
            launch.assertExit(0);
            daemon =
                    ProcessHandle.of(Long.parseLong(read("server.pid").strip())).orElseThrow();
            assertThat(launch.output()).isEmpty();
        }
    }

    @AfterEach
    void stop() {
        daemon.destroyForcibly();
    }

    @Test
    void theLogHasTheStartAndSurvivesRotation() throws Exception {
        assertThat(read("server.log"))
                .containsOnlyOnce("no effect in Mortise: hz")
                .contains("Ready to accept");
        Files.move(folder.resolve("server.log"), folder.resolve("server.log.1"));
        try (RespClient client = connect()) {
            client.require("CONFIG", "SET", "loglevel", "nothing");
            client.require("CONFIG", "SET", "dynamic-hz", "no");
            assertThat(folder.resolve("server.log")).doesNotExist();

            client.require("CONFIG", "SET", "loglevel", "verbose");
            new ProcessBuilder("sh", "-c", "kill -HUP " + daemon.pid()).start().waitFor();
            // Under nohup the signal never arrives, so the line that has to appear is another one.
            try (RespClient malformed = connect()) {
                malformed.sendRaw("*x\r\n".getBytes(StandardCharsets.US_ASCII));
                awaitLog("invalid multibulk length");
            }
        }
    }

    @Test
    void aClientOfTheUnixSocketIsLocal() throws Exception {
        Path socket = folder.toRealPath().resolve("server.sock");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)))
                .isEqualTo("rw-rw----");
        try (RespClient client = connect()) {
            assertThat(client.require("CLIENT", "INFO").text()).contains(" addr=" + socket + ":0 ", " flags=U ");
        }
    }

    @Test
    void aSecondStartFailsVisiblyAndLeavesTheFirstAlone() throws Exception {
        Path other = Files.createDirectory(folder.resolve("other"));
        try (ScriptRun second = ScriptRun.of(
                script,
                folder,
                Map.of(),
                "server.conf",
                "--dir",
                other,
                "--pidfile",
                "../server.pid",
                "--unixsocket",
                "../server.sock")) {
            second.assertExit(1);
            assertThat(second.output()).singleElement().asString().endsWith("server.sock: it is in use");
        }
        assertThat(read("other/server.log")).contains("it is in use");
        assertThat(read("server.pid")).isEqualTo(daemon.pid() + "\n");
        connect().close();
    }

    @Test
    void thePortAndTheAddressesChangeOrElseStay() throws Exception {
        try (RespClient client = connect();
                ServerSocket taken = ScriptRun.occupyPort()) {
            client.require("CONFIG", "SET", "port", "any");
            int port = Integer.parseInt(
                    client.require("CONFIG", "GET", "port").leaves().get(1).text());
            assertThat(client.call("CONFIG", "SET", "port", taken.getLocalPort())
                            .text())
                    .contains("Unable to listen on this port", "in use");
            assertThat(client.call("CONFIG", "SET", "bind", "localhost 127.0.0.1")
                            .text())
                    .contains("Failed to bind");
            try (RespClient overTcp = RespClient.connect(port)) {
                overTcp.require("CONFIG", "SET", "bind", "");
                assertThatThrownBy(() -> RespClient.connect(port)).hasMessageContaining("Cannot connect");
                overTcp.require("CONFIG", "SET", "bind", "127.0.0.1", "port", 0);
            }
        }
    }

    @Test
    void aTimeoutClosesIdleClientsAndATransactionCanStoreIt() {
        try (RespClient idle = connect();
                RespClient client = connect()) {
            client.require("MULTI");
            client.require("CONFIG", "SET", "timeout", 1);
            client.require("CONFIG", "REWRITE");
            assertThat(client.call("EXEC")).hasToString("[+OK, +OK]");
            assertThat(read("server.conf")).startsWith(SETTINGS).contains("\ntimeout 1\n");
            assertThat(idle.awaitClose()).isTrue();
        }
    }

    @Test
    void aSignalStopsItOnlyOnceTheDataIsSafe() throws Exception {
        Path obstacle = Files.createDirectory(folder.resolve("dump.rdb"));
        try (RespClient client = connect()) {
            client.require("SET", "key", "kept");
            daemon.destroy();
            awaitLog("SIGTERM did not stop the server");
            assertThat(client.call("GET", "key").text()).isEqualTo("kept");
        }

        Files.delete(obstacle);
        daemon.destroy();
        awaitLog("Mortise has stopped");
        assertThat(read("dump.rdb")).contains("kept");
        assertThat(folder).isDirectoryNotContaining("glob:**/server.{pid,sock}");
    }

    private RespClient connect() {
        return RespClient.connect(folder.resolve("server.sock"), PATIENCE);
    }

    private void awaitLog(String text) {
        Await.until(
                "the log says " + text,
                PATIENCE,
                () -> Files.exists(folder.resolve("server.log"))
                        && read("server.log").contains(text));
    }

    private String read(String file) {
        try {
            return Files.readString(folder.resolve(file), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
