package io.mortise.distribution.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code /ready} tells whether clients would be served, and the HTTP port answers whatever else goes on. */
class ProbesIT {

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final String LOOPBACK = "127.0.0.1";

    private final int httpPort = freePort();

    @Test
    void aReplicaIsReadyOnlyWithItsPrimarysData() throws IOException {
        try (ServerProcess replica = start();
                RespClient client = replica.connect()) {
            try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                client.require("REPLICAOF", LOOPBACK, silent.getLocalPort());
                assertThat(fetch("/ready")).isEqualTo("503 the replica has not synced with its primary");
            }
            try (ServerProcess primary = Servers.startMortise(Engine.HEAP, Map.of())) {
                client.require("REPLICAOF", LOOPBACK, primary.port());
                awaitReady("200 ready");
            }
            Await.until(
                    "the link is down",
                    PATIENCE,
                    () -> replica.info("replication", "master_link_status").equals("down"));
            assertThat(fetch("/ready")).isEqualTo("200 ready");
            client.require("CONFIG", "SET", "replica-serve-stale-data", "no");
            assertThat(fetch("/ready")).startsWith("503 MASTERDOWN");
        }
    }

    @Test
    void aReplicaThatHasStoppedIsNotReady() {
        try (ServerProcess primary = Servers.startMortise(Engine.HEAP, Map.of());
                ServerProcess replica = start("--databases", "1", "--replicaof", LOOPBACK, "" + primary.port());
                RespClient client = primary.connect()) {
            Await.until(
                    "the link is up",
                    PATIENCE,
                    () -> replica.info("replication", "master_link_status").equals("up"));
            client.require("SELECT", 5);
            client.require("SET", "k", "v");

            awaitReady("503 replication has stopped");
        }
    }

    @Test
    void aClusterNodeIsReadyOnlyWhileTheClusterIsUp() {
        try (ServerProcess node = start("--cluster-enabled", "yes", "--cluster-port", "" + freePort());
                RespClient client = node.connect()) {
            assertThat(client.call("GET", "k").text()).startsWith("CLUSTERDOWN");
            assertThat(fetch("/ready")).startsWith("503 CLUSTERDOWN");

            client.require("CLUSTER", "ADDSLOTSRANGE", 0, 16383);
            awaitReady("200 ready");
        }
    }

    @Test
    void aServerThatRefusesWritesAfterAFailedSaveIsNotReady(@TempDir Path folder) throws IOException {
        try (ServerProcess server = start("--dir", folder.toString(), "--save", "3600 1");
                RespClient client = server.connect()) {
            Files.createDirectories(folder.resolve("dump.rdb/obstacle"));
            client.call("BGSAVE");
            Await.until(
                    "writes are refused",
                    PATIENCE,
                    () -> client.call("SET", "k", "v").isError());
            assertThat(fetch("/ready")).startsWith("503 MISCONF");

            client.require("CONFIG", "SET", "stop-writes-on-bgsave-error", "no");
            assertThat(fetch("/ready")).isEqualTo("200 ready");
        }
    }

    @Test
    void theProbesAnswerWhileAScriptHoldsTheServer() {
        try (ServerProcess server = start("--busy-reply-threshold", "10");
                RespClient scripted = server.connect();
                RespClient client = server.connect()) {
            scripted.send(Request.of("EVAL", "while true do end", 0));
            Await.until(
                    "the script is busy", PATIENCE, () -> client.call("PING").isError());

            assertThat(fetch("/health")).isEqualTo("200 alive");
            assertThat(fetch("/ready")).startsWith("503 BUSY");
            client.require("SCRIPT", "KILL");
            awaitReady("200 ready");
        }
    }

    @Test
    void halfSentRequestsHoldNobodyUp() throws IOException {
        List<Socket> stalled = new ArrayList<>();
        try (ServerProcess server = start()) {
            while (stalled.size() < 100) {
                Socket socket = new Socket(InetAddress.getLoopbackAddress(), httpPort);
                stalled.add(socket);
                socket.getOutputStream().write("GET /health HTTP/1.1\r\nHost: ".getBytes(UTF_8));
                assertThat(fetch("/health")).isEqualTo("200 alive");
            }
            assertThat(fetch("/ready")).isEqualTo("200 ready");
            assertThat(fetch("/metrics")).startsWith("200").contains("mortise_tcp_port " + server.port());
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
    }

    private ServerProcess start(String... flags) {
        return Servers.startMortise(
                Engine.HEAP,
                Map.of(),
                Stream.concat(Stream.of("--metrics-port", "" + httpPort), Stream.of(flags))
                        .toArray(String[]::new));
    }

    private void awaitReady(String answer) {
        Await.until("/ready answers " + answer, PATIENCE, () -> fetch("/ready").startsWith(answer));
    }

    /** The status and the body. */
    private String fetch(String path) {
        try {
            HttpURLConnection http = (HttpURLConnection) URI.create("http://" + LOOPBACK + ":" + httpPort + path)
                    .toURL()
                    .openConnection();
            http.setReadTimeout((int) PATIENCE.toMillis());
            int status = http.getResponseCode();
            try (InputStream body =
                    status == HttpURLConnection.HTTP_OK ? http.getInputStream() : http.getErrorStream()) {
                return status + " " + new String(body.readAllBytes(), UTF_8).strip();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int freePort() {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
