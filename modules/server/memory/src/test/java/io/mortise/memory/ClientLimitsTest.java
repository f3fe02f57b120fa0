package io.mortise.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.TestServer;
import io.mortise.testkit.server.WithServer;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@WithServer
final class ClientLimitsTest {

    private static final String MEGABYTE = "x".repeat(1 << 20);

    @Test
    void anIdleClientIsClosedUnlessItWaitsForSomething(TestServer server) {
        try (RespClient blocked = server.connect();
                RespClient subscriber = server.connect();
                RespClient idle = server.connect()) {
            blocked.send(Request.of("BLPOP", "list", 0));
            subscriber.require("SUBSCRIBE", "news");
            idle.require("CONFIG", "SET", "timeout", 1);

            assertThat(idle.awaitClose()).isTrue();
            try (RespClient writer = server.connect()) {
                writer.require("CONFIG", "SET", "timeout", 0);
                assertThat(writer.require("PUBLISH", "news", "m").integer()).isOne();
                writer.require("RPUSH", "list", "e");
            }
            assertThat(blocked.read().elements()).hasSize(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"normal 1mb 0 0", "normal 0 1mb 1"})
    void aClientWithTooMuchUnreadIsClosed(String limit, TestServer server) {
        String counter = "client_output_buffer_limit_disconnections";
        String before = server.info("stats", counter);
        try (RespClient client = server.connect()) {
            client.require("SET", "k", MEGABYTE);
            client.require("CONFIG", "SET", "client-output-buffer-limit", limit);
            client.sendRaw("GET k\r\n".repeat(100).getBytes(StandardCharsets.US_ASCII));

            Await.until(
                    "it is closed",
                    Duration.ofSeconds(20),
                    () -> !server.info("stats", counter).equals(before));
            assertThatThrownBy(() -> IntStream.range(0, 100).forEach(reply -> client.read()))
                    .isInstanceOf(UncheckedIOException.class);
        }
    }

    @Test
    void pastMaxmemoryClientsTheLargestIsClosedUnlessItIsExempt(TestServer server) {
        try (RespClient operator = server.connect();
                RespClient exempt = server.connect();
                RespClient large = server.connect()) {
            exempt.require("CLIENT", "NO-EVICT", "ON");
            for (RespClient client : List.of(exempt, large)) {
                client.require("MULTI");
                client.require("SET", "k", MEGABYTE);
            }
            operator.require("CONFIG", "SET", "maxmemory", "50mb", "maxmemory-clients", "1%");

            assertThat(large.awaitClose()).isTrue();
            assertThat(exempt.call("EXEC")).hasToString("[+OK]");
            assertThat(operator.call("PING")).hasToString("+PONG");
        }
    }

    @Test
    void aClientWithTooLargeARequestIsClosed(TestServer server) {
        try (RespClient client = server.connect()) {
            client.require("CONFIG", "SET", "client-query-buffer-limit", "1mb");
            assertThatThrownBy(() -> client.call("SET", "k", MEGABYTE.repeat(3)))
                    .isInstanceOf(UncheckedIOException.class);
        }
    }
}
