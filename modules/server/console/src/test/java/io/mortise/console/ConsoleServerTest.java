package io.mortise.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import io.mortise.access.AccessExtension;
import io.mortise.admin.AdminExtension;
import io.mortise.api.Extension;
import io.mortise.api.host.StartupException;
import io.mortise.client.RespClient;
import io.mortise.connection.ConnectionExtension;
import io.mortise.strings.StringsExtension;
import io.mortise.testkit.Await;
import io.mortise.testkit.Certificates;
import io.mortise.testkit.server.InProcessServer;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server's part of the console. The tests in {@code src/test/js} cover its pages. */
final class ConsoleServerTest {

    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final String LOOPBACK = "127.0.0.1";

    private final List<AutoCloseable> opened = new ArrayList<>();

    @TempDir
    Path folder;

    private InProcessServer server;
    private RespClient admin;
    private int port;

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    @Test
    void itIsOffUnlessItsPortIsSet() throws Exception {
        startServer(List.of());
        assertThat(admin.require("INFO", "server").text()).doesNotContain("console_port");
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().contains("console"));
    }

    @Test
    void aPortThatIsTakenStopsTheStart() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> startServer(List.of("--console-port", "" + taken.getLocalPort())))
                    .isInstanceOf(StartupException.class)
                    .hasMessageContaining("console: cannot listen on 127.0.0.1 port " + taken.getLocalPort());
        }
    }

    @Test
    void itServesItsOwnFilesAndNothingElse() throws Exception {
        start();
        String host = "Host: localhost\r\n";
        assertThat(probe().ask("GET", "/", host))
                .contains("200 OK", "text/html", "frame-ancestors 'none'", "require-trusted-types-for");
        assertThat(probe().ask("GET", "/vendor/uPlot.esm.js?v=1", host)).contains("200 OK", "text/javascript");
        for (String path : List.of("/../ConsoleServer.class", "/ui/../main.js", "/%2e%2e/a.js", "/ui/", "/no.js")) {
            assertThat(probe().ask("GET", path, host)).as(path).startsWith("HTTP/1.1 404");
        }
        assertThat(probe().ask("POST", "/resp", host)).startsWith("HTTP/1.1 405");
    }

    @Test
    void onlyAHostThatNoStrangerControlsIsAnswered() throws Exception {
        start("--console-host-names", "cache.internal");
        for (String host : List.of("localhost:80", "10.1.2.3", "[::1]:8", "Cache.Internal:8")) {
            assertThat(probe().ask("GET", "/", "Host: " + host + "\r\n"))
                    .as(host)
                    .startsWith("HTTP/1.1 200");
        }
        for (String host : List.of(
                "",
                "site.test",
                "localhost.site.test",
                "127.0.0.1.site.test",
                "localhost@site.test",
                "localhost\r\nHost: a.test")) {
            assertThat(probe().ask("GET", "/", "Host: " + host + "\r\n"))
                    .as(host)
                    .startsWith("HTTP/1.1 403");
        }
    }

    @Test
    void onlyTheConsolesOwnOriginOpensASession() throws Exception {
        start("--console-host-names", "proxy.internal");
        assertThat(upgrade("localhost:8", "Origin: http://localhost:8\r\n")).contains(" 101 ");
        assertThat(upgrade("proxy.internal", "Origin: https://proxy.internal\r\n"))
                .contains(" 101 ");
        assertThat(upgrade("localhost:8", "")).contains(" 403 ");
        assertThat(upgrade("site.test:8", "Origin: http://site.test:8\r\n")).contains(" 403 ");
        for (String origin : List.of("null", "http://site.test:8", "http://localhost:9", "https://localhost:8")) {
            assertThat(upgrade("localhost:8", "Origin: " + origin + "\r\n"))
                    .as(origin)
                    .contains(" 403 ");
        }
        assertThat(probe().ask("GET", "/resp", "Host: localhost\r\nOrigin: http://localhost\r\n"))
                .contains(" 400 ");
    }

    @Test
    void aSessionIsAnOrdinaryClientWithTheBrowsersAddress() throws Exception {
        start();
        admin.require("CONFIG", "SET", "requirepass", "secret");
        admin.require("ACL", "SETUSER", "ann", "on", ">pw", "~ann:*", "+set");
        Socket socket = new Socket();
        HttpProbe session = probe(socket, LOOPBACK).openSession("http");
        assertThat(session.call("SET ann:1 x")).startsWith("-NOAUTH");
        assertThat(session.call("AUTH ann pw")).isEqualTo("+OK\r\n");
        assertThat(session.call("SET ann:1 x")).isEqualTo("+OK\r\n");
        assertThat(session.call("SET bob:1 x")).startsWith("-NOPERM");
        assertThat(admin.require("CLIENT", "LIST", "USER", "ann").text())
                .contains(" addr=127.0.0.1:" + socket.getLocalPort(), "laddr=127.0.0.1:" + port);

        session.close();
        Await.until(
                "the session has ended",
                PATIENCE,
                () -> admin.require("CLIENT", "LIST", "USER", "ann").text().isEmpty());
    }

    @Test
    void maxclientsCountsItsSessions() throws Exception {
        start();
        admin.require("CONFIG", "SET", "maxclients", 1);
        assertThat(probe().openSession("http").readToEnd()).contains("max number of clients reached");
    }

    @Test
    void oversizedInputEndsOnlyItsOwnConnection() throws Exception {
        start();
        assertThat(probe().ask("GET", "/", "Host: localhost\r\nA: " + "a".repeat(33 << 10) + "\r\n"))
                .contains(" 400 ");
        assertThat(probe().ask("GET", "/", "Host: localhost\r\nContent-Length: 9999999\r\n"))
                .contains(" 413 ");

        HttpProbe longFrame = probe().openSession("http");
        longFrame.sendFrame(WebSocketSession.MAX_FRAME + 1, "");
        assertThat(longFrame.readToEnd()).contains("Max frame length");

        admin.require("CONFIG", "SET", "requirepass", "secret");
        HttpProbe anonymous = probe().openSession("http");
        anonymous.send("*2\r\n$4\r\nECHO\r\n$1000000\r\n");
        assertThat(anonymous.readToEnd()).contains("unauthenticated bulk length");
    }

    @Test
    void aLongRequestAndItsReplyTakeSeveralFrames() throws Exception {
        start();
        HttpProbe session = probe().openSession("http");
        String piece = "0123456789".repeat(10_000);
        String bulk = "$" + 50 * piece.length() + "\r\n" + piece.repeat(50) + "\r\n";
        String requests = "*2\r\n$4\r\nECHO\r\n" + bulk + "PING\r\n";
        for (int start = 0; start < requests.length(); start += piece.length()) {
            session.send(requests.substring(start, Math.min(requests.length(), start + piece.length())));
        }
        String expected = bulk + "+PONG\r\n";
        StringBuilder replies = new StringBuilder();
        while (replies.length() < expected.length()) {
            replies.append(session.readFrame());
        }
        assertThat(expected.contentEquals(replies)).isTrue();
    }

    @Test
    void aBrowserThatDoesNotReadMeetsTheOutputLimit() throws Exception {
        start("--client-output-buffer-limit", "normal 1mb 0 0");
        admin.require("SETRANGE", "large", 32 << 20, "x");
        probe().openSession("http").send("GET large\r\n");
        Await.until(
                "the client is closed",
                PATIENCE,
                () -> server.info("stats", "client_output_buffer_limit_disconnections")
                        .equals("1"));
    }

    @Test
    void stalledConnectionsMakeRoomForNewOnes() throws Exception {
        start();
        HttpProbe session = probe().openSession("http");
        assertThat(session.call("PING")).isEqualTo("+PONG\r\n");
        HttpProbe oldest = probe();
        for (int more = 0; more < HttpConnections.LIMIT; more++) {
            probe();
        }
        assertThat(oldest.readToEnd()).isEmpty();
        assertThat(probe().ask("GET", "/", "Host: localhost\r\n")).contains(" 200 ");
        assertThat(session.call("PING")).isEqualTo("+PONG\r\n");
    }

    @Test
    void itListensWhereBindSaysAndFollowsAChange() throws Exception {
        String other = secondLoopbackAddress();
        start();
        assertThatThrownBy(() -> probe(new Socket(), other)).isInstanceOf(ConnectException.class);

        admin.require("CONFIG", "SET", "bind", other);

        Await.until("the console has moved", PATIENCE, () -> answersAt(other));
        assertThat(answersAt(LOOPBACK)).isFalse();
    }

    @Test
    void consoleBindOverridesBind() throws Exception {
        String other = secondLoopbackAddress();
        start("--console-bind", other);
        assertThat(List.of(answersAt(other), answersAt(LOOPBACK))).containsExactly(true, false);
    }

    @Test
    void withATlsPortItTakesOnlyTlsAndAsksForCertificatesAsTheServerDoes() throws Exception {
        Certificates certificates = Certificates.create(folder.resolve("tls"));
        List<String> flags = new ArrayList<>(certificates.serverFlags());
        flags.addAll(List.of("--tls-port", "any"));
        start(flags.toArray(String[]::new));
        assertThat(answersAt(LOOPBACK)).isFalse();
        assertThat(probe(certificates.socket(), LOOPBACK).openSession("https").call("PING"))
                .isEqualTo("+PONG\r\n");
        assertThatThrownBy(() -> probe(certificates.socketShowing(), LOOPBACK).openSession("https"))
                .isInstanceOf(IOException.class);

        admin.require("CONFIG", "SET", "tls-auth-clients", "no");

        assertThat(probe(certificates.socketShowing(), LOOPBACK)
                        .openSession("https")
                        .call("PING"))
                .isEqualTo("+PONG\r\n");
    }

    private void start(String... flags) throws Exception {
        List<String> all = new ArrayList<>(List.of("--console-port", "any"));
        all.addAll(List.of(flags));
        startServer(all);
        port = Integer.parseInt(server.info("server", "console_port"));
    }

    private void startServer(List<String> flags) throws Exception {
        List<Extension> extensions = List.of(
                new AccessExtension(),
                new AdminExtension(),
                new ConnectionExtension(),
                new StringsExtension(),
                new ConsoleExtension());
        List<String> all = new ArrayList<>(List.of("--dir", folder.toString(), "--io-threads", "1"));
        all.addAll(flags);
        server = InProcessServer.start(extensions, all);
        opened.add(server);
        admin = server.connect();
        opened.add(admin);
        admin.require("PING");
    }

    private HttpProbe probe() throws IOException {
        return probe(new Socket(), LOOPBACK);
    }

    private HttpProbe probe(Socket socket, String address) throws IOException {
        opened.add(socket);
        return new HttpProbe(socket, address, port);
    }

    private String upgrade(String host, String originHeader) throws IOException {
        return probe().ask("GET", "/resp", "Host: " + host + "\r\n" + originHeader + HttpProbe.UPGRADE);
    }

    private boolean answersAt(String address) {
        try {
            return probe(new Socket(), address)
                    .ask("GET", "/", "Host: localhost\r\n")
                    .contains(" 200 ");
        } catch (IOException refused) {
            return false;
        }
    }

    /** Linux has it, and macOS does not. */
    private static String secondLoopbackAddress() throws IOException {
        String address = "127.0.0.2";
        try (Socket socket = new Socket()) {
            socket.bind(new InetSocketAddress(address, 0));
        } catch (BindException absent) {
            abort("This machine has no address " + address);
        }
        return address;
    }
}
