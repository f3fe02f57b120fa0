package io.mortise.distribution.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.client.ByteString;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.client.tls.Authorities;
import io.mortise.client.tls.Identity;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Certificates;
import io.mortise.testkit.Engine;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TlsIT {

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private Certificates ours;
    private Certificates strangers;
    private ServerProcess server;
    private RespClient operator;
    private List<String> firstSettings;
    private int port;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        ours = Certificates.create(folder.resolve("ours"));
        strangers = Certificates.create(folder.resolve("strangers"));
        server = Servers.startMortise(Engine.HEAP, Map.of(), flags("any"));
        operator = server.connect();
        firstSettings = operator.require("CONFIG", "GET", "tls-*").leaves().stream()
                .map(ByteString::text)
                .toList();
        port = Integer.parseInt(firstSettings.get(firstSettings.indexOf("tls-port") + 1));
    }

    @BeforeEach
    void restore() {
        operator.require("CONFIG", "SET", firstSettings);
    }

    @AfterAll
    void stop() {
        operator.close();
        server.close();
    }

    @Test
    void largeValuesAndLongPipelinesPassAndQuitIsAnswered() throws IOException {
        String large = "0123456789".repeat(300_000);
        try (RespClient client = connect(ours.socket())) {
            client.require("SET", "large", large);
            List<Request> reads = Collections.nCopies(8, Request.of("GET", "large"));
            assertThat(client.pipeline(reads)).allMatch(reply -> reply.text().equals(large));
            assertThat(client.call("QUIT")).hasToString("+OK");
            assertThat(client.awaitClose()).isTrue();
        }
    }

    @Test
    void aClientNeedsACertificateAsTheSettingSays() throws IOException {
        KeyManager forged =
                Identity.read(strangers.certFile(), strangers.keyFile(), "").keyManager();
        assertThat(served(ours.socketShowing())).isFalse();
        assertThat(served(ours.socketShowing(forged))).isFalse();

        operator.require("CONFIG", "SET", "tls-auth-clients", "optional");
        assertThat(served(ours.socketShowing())).isTrue();
        assertThat(served(ours.socketShowing(forged))).isFalse();

        operator.require("CONFIG", "SET", "tls-auth-clients", "no", "tls-ca-cert-file", "");
        assertThat(served(ours.socketShowing(forged))).isTrue();
    }

    @Test
    void plainTextIsRefusedAndNotLogged() {
        try (RespClient client = RespClient.connect(port)) {
            assertThatThrownBy(() -> client.call("AUTH", "hunter2")).isInstanceOf(UncheckedIOException.class);
        }
        Await.until("it is logged", PATIENCE, () -> server.log().contains("it does not speak TLS"));
        assertThat(server.log()).doesNotContain("hunter2", "68756e74657232");
    }

    @Test
    void protocolsAndCiphersAreThoseChosen() throws IOException {
        String ciphers = "ECDHE-ECDSA-AES128-SHA256:ECDHE-ECDSA-AES256-GCM-SHA384";
        operator.require("CONFIG", "SET", "tls-protocols", "TLSv1.2", "tls-ciphers", ciphers);
        assertThat(agreedSuite()).isEqualTo("TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384");
        operator.require("CONFIG", "SET", "tls-prefer-server-ciphers", "yes");
        assertThat(agreedSuite()).isEqualTo("TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256");
        operator.require("CONFIG", "SET", "tls-protocols", "", "tls-ciphersuites", "TLS_CHACHA20_POLY1305_SHA256");
        assertThat(agreedSuite()).isEqualTo("TLS_CHACHA20_POLY1305_SHA256");
    }

    @Test
    void aBadChangeIsRefusedAndTheOldSetupStays() throws IOException {
        assertThat(operator.call(
                                "CONFIG",
                                "SET",
                                "tls-key-file",
                                strangers.keyFile().toString())
                        .text())
                .contains("Unable to update TLS configuration", "is not the key of");
        assertThat(operator.call("CONFIG", "SET", "tls-protocols", "TLSv1.1").text())
                .contains("not 'TLSv1.1'");
        assertThat(operator.call("CONFIG", "SET", "tls-ca-cert-file", "").text())
                .contains("is needed");
        assertThat(operator.call("CONFIG", "SET", "tls-port", server.port()).text())
                .contains("in use");
        assertThat(served(ours.socket())).isTrue();
    }

    @Test
    void settingTheSamePathReadsRenewedFilesAndKeepsConnections(@TempDir Path folder) throws IOException {
        Certificates old = Certificates.create(folder);
        operator.require(
                "CONFIG",
                "SET",
                old.serverFlags().stream()
                        .map(word -> word.replaceFirst("^--", ""))
                        .toList());
        try (RespClient client = connect(old.socket())) {
            client.require("PING");
            Certificates renewed = Certificates.create(folder);
            assertThat(served(renewed.socket())).isFalse();

            client.require("CONFIG", "SET", "tls-cert-file", renewed.certFile().toString());

            assertThat(served(renewed.socket())).isTrue();
            assertThat(client.call("PING")).hasToString("+PONG");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void aSessionIsResumedUnlessThatIsOffOrItsAuthorityHasGone(String protocol) throws Exception {
        operator.require("CONFIG", "SET", "tls-protocols", protocol);
        SSLContext client = clientContext();
        assertThat(sessionStart(client)).isEqualTo(sessionStart(client));

        operator.require("CONFIG", "SET", "tls-ca-cert-file", strangers.caFile().toString());
        assertThat(served(client.getSocketFactory().createSocket())).isFalse();

        operator.require("CONFIG", "SET", "tls-ca-cert-file", ours.caFile().toString(), "tls-session-caching", "no");
        client = clientContext();
        assertThat(sessionStart(client)).isLessThan(sessionStart(client));
    }

    @Test
    void thePlainPortCanBeClosed() throws IOException {
        try (RespClient client = connect(ours.socket())) {
            client.require("CONFIG", "SET", "port", 0);
            assertThatThrownBy(server::connect).hasMessageContaining("Cannot connect");
            assertThat(client.require("INFO", "server").text()).contains("tcp_port:" + port);
            client.require("CONFIG", "SET", "port", server.port());
        }
    }

    @Test
    @NeedsPeer
    void keysMigrateToRedisAndBackOverTls() throws IOException {
        int theirPort;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            theirPort = free.getLocalPort();
        }
        try (ServerProcess redis = Peer.REDIS_7_4.start(flags(String.valueOf(theirPort)));
                RespClient theirs = redis.connect()) {
            operator.require("SET", "moving", "value");
            operator.require(
                    "CONFIG",
                    "SET",
                    "tls-cluster",
                    "yes",
                    "tls-ca-cert-file",
                    strangers.caFile().toString());
            assertThat(operator.call("MIGRATE", "127.0.0.1", theirPort, "moving", 0, 30_000)
                            .text())
                    .startsWith("IOERR");

            operator.require("CONFIG", "SET", "tls-ca-cert-file", ours.caFile().toString());
            operator.require("MIGRATE", "127.0.0.1", theirPort, "moving", 0, 30_000);
            theirs.require("CONFIG", "SET", "tls-cluster", "yes");
            assertThat(theirs.call("MIGRATE", "127.0.0.1", port, "moving", 0, 30_000))
                    .hasToString("+OK");
            assertThat(operator.call("GET", "moving").text()).isEqualTo("value");
        }
    }

    private String[] flags(String tlsPort) {
        return Stream.concat(ours.serverFlags().stream(), Stream.of("--tls-port", tlsPort))
                .toArray(String[]::new);
    }

    private SSLContext clientContext() throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
                new KeyManager[] {
                    Identity.read(ours.certFile(), ours.keyFile(), "").keyManager()
                },
                new TrustManager[] {Authorities.read(ours.caFile(), null)},
                null);
        return context;
    }

    /** A resumed session keeps the time of the first. */
    private long sessionStart(SSLContext context) throws IOException {
        SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket();
        assertThat(served(socket)).isTrue();
        return socket.getSession().getCreationTime();
    }

    private String agreedSuite() throws IOException {
        SSLSocket socket = (SSLSocket) ours.socket();
        assertThat(served(socket)).isTrue();
        return socket.getSession().getCipherSuite();
    }

    private boolean served(Socket socket) {
        try (RespClient client = connect(socket)) {
            return client.call("PING").text().equals("PONG");
        } catch (UncheckedIOException refused) {
            return false;
        }
    }

    private RespClient connect(Socket socket) {
        return RespClient.connect(socket, new InetSocketAddress(InetAddress.getLoopbackAddress(), port), PATIENCE);
    }
}
