package io.mortise.distribution.rdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@WithServers
class MigrateIT {

    private static final String HOST = "127.0.0.1";

    private final Servers servers;
    private final RespClient source;

    MigrateIT(Servers servers) {
        this.servers = servers;
        source = servers.mortise().connect();
        source.require("MSET", "a", 1, "b", 2, "c", 3);
    }

    @AfterEach
    void disconnect() {
        source.close();
    }

    /** Redis 6.2 reads no payload of a later version, Redis 7's included. */
    @ParameterizedTest
    @EnumSource(value = Peer.class, names = "REDIS_6_2", mode = EnumSource.Mode.EXCLUDE)
    @NeedsPeer
    void aKeyMovesWithItsTimeToLive(Peer peer) {
        ServerProcess server = servers.peer(peer);
        source.require("RPUSH", "list", IntStream.range(0, 100_000).boxed().toList());
        source.require("EXPIRE", "list", 1000);

        assertThat(source.call("MIGRATE", HOST, server.port(), "list", 3, 10_000))
                .hasToString("+OK");

        assertThat(source.call("EXISTS", "list").integer()).isZero();
        try (RespClient target = server.connect()) {
            target.require("SELECT", 3);
            assertThat(target.call("LLEN", "list").integer()).isEqualTo(100_000);
            assertThat(target.call("TTL", "list").integer()).isBetween(900L, 1000L);
        }
    }

    @Test
    @NeedsPeer
    void onlyTheKeysThatTheTargetTookAreDeleted() {
        ServerProcess server = servers.peer(Peer.REDIS_7_4);
        try (RespClient target = server.connect()) {
            target.require("SET", "b", "theirs");

            assertThat(source.call("MIGRATE", HOST, server.port(), "", 0, 10_000, "KEYS", "a", "b", "none", "c"))
                    .hasToString("-ERR Target instance replied with error: BUSYKEY Target key name already exists.");
            assertThat(values(source)).isEqualTo("[nil, \"2\", nil]");

            source.require("MIGRATE", HOST, server.port(), "b", 0, 10_000, "COPY", "REPLACE");
            assertThat(values(source)).isEqualTo("[nil, \"2\", nil]");
            assertThat(values(target)).isEqualTo("[\"1\", \"2\", \"3\"]");
        }
    }

    @Test
    @NeedsPeer
    void aConnectionIsUsedAgainUnlessTheTargetHasClosedIt() {
        ServerProcess server = servers.peer(Peer.REDIS_7_4);
        try (RespClient target = server.connect()) {
            source.require("MIGRATE", HOST, server.port(), "a", 0, 10_000);
            target.require("CONFIG", "RESETSTAT");
            source.require("MIGRATE", HOST, server.port(), "b", 0, 10_000);
            assertThat(target.require("INFO", "stats").text().lines()).contains("total_connections_received:0");

            target.require("CLIENT", "KILL", "TYPE", "normal");
            source.require("MIGRATE", HOST, server.port(), "c", 0, 10_000);
            assertThat(values(target)).isEqualTo("[\"1\", \"2\", \"3\"]");
        }
    }

    @Test
    @NeedsPeer
    void noKeyIsSentUnlessLoginAndSelectionWork() {
        try (ServerProcess server = Peer.REDIS_7_4.start();
                RespClient target = server.connect()) {
            target.require("CONFIG", "SET", "requirepass", "keys");
            int port = server.port();

            assertThat(source.call("MIGRATE", HOST, port, "a", 0, 10_000, "AUTH", "wrong")
                            .text())
                    .contains("WRONGPASS");
            assertThat(source.call("MIGRATE", HOST, port, "a", 99, 10_000, "AUTH", "keys")
                            .text())
                    .contains("out of range");
            source.require("MIGRATE", HOST, port, "b", 0, 10_000, "AUTH", "keys");
            source.require("MIGRATE", HOST, port, "", 0, 10_000, "AUTH2", "default", "keys", "KEYS", "c");

            assertThat(values(source)).isEqualTo("[\"1\", nil, nil]");
            assertThat(values(target)).isEqualTo("[nil, \"2\", \"3\"]");
        }
    }

    @Test
    void aKeyStaysIfTheTargetNeverAcknowledgesIt() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            source.send(Request.of("MIGRATE", HOST, silent.getLocalPort(), "a", 0, 300));
            try (Socket connection = silent.accept()) {
                connection.getOutputStream().write("+OK\r\n".getBytes(StandardCharsets.US_ASCII));
                assertThat(source.read()).hasToString("-IOERR error or timeout reading to target instance");
            }
        }

        assertThat(values(source)).isEqualTo("[\"1\", \"2\", \"3\"]");
    }

    @Test
    void aTargetThatStopsReadingIsGivenUp() throws IOException {
        source.require("SET", "large", ByteString.of(randomBytes()));
        try (ServerSocket deaf = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            source.send(Request.of("MIGRATE", HOST, deaf.getLocalPort(), "large", 0, 1000));
            try (Socket connection = deaf.accept()) {
                connection.getOutputStream().write("+OK\r\n".getBytes(StandardCharsets.US_ASCII));
                assertThat(source.read()).hasToString("-IOERR error or timeout writing to target instance");
            }
        }

        assertThat(source.call("EXISTS", "large").integer()).isOne();
    }

    /** More than the sockets' buffers take, even after compression. */
    private static byte[] randomBytes() {
        byte[] bytes = new byte[16 << 20];
        new Random(1).nextBytes(bytes);
        return bytes;
    }

    private static String values(RespClient client) {
        return client.call("MGET", "a", "b", "c").toString();
    }
}
