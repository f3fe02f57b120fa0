package io.mortise.distribution.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Requests that are malformed, too large, or never finished. */
@WithServers
final class BadInputIT {
    private static final String ENDLESS_DIGITS = "1".repeat(66_000);

    static List<Arguments> badRequests() {
        return List.of(
                argumentSet("count is no number", "*x\r\n", "invalid multibulk length"),
                argumentSet("count is empty", "*\r\n", "invalid multibulk length"),
                argumentSet("count has a leading zero", "*01\r\n", "invalid multibulk length"),
                argumentSet("count is too large", "*2147483648\r\n", "invalid multibulk length"),
                argumentSet("count overflows", "*18446744073709551617\r\n", "invalid multibulk length"),
                argumentSet("count never ends", "*" + ENDLESS_DIGITS, "too big mbulk count string"),
                argumentSet("argument is no bulk", "*1\r\n+PING\r\n", "expected '$', got '+'"),
                argumentSet("length is no number", "*1\r\n$x\r\n", "invalid bulk length"),
                argumentSet("length is negative", "*1\r\n$-1\r\n", "invalid bulk length"),
                argumentSet("length is too large", "*1\r\n$536870913\r\n", "invalid bulk length"),
                argumentSet("length overflows", "*1\r\n$4294967300\r\nPING\r\n", "invalid bulk length"),
                argumentSet("length never ends", "*1\r\n$" + ENDLESS_DIGITS, "too big bulk count string"),
                argumentSet("inline command never ends", "ECHO " + ENDLESS_DIGITS, "too big inline request"),
                argumentSet("double quote is open", "ECHO \"a\r\n", "unbalanced quotes in request"),
                argumentSet("single quote is open", "ECHO 'a\r\n", "unbalanced quotes in request"),
                argumentSet("text follows a quote", "ECHO \"a\"b\r\n", "unbalanced quotes in request"));
    }

    @ParameterizedTest
    @MethodSource("badRequests")
    void badRequestGetsAProtocolErrorAndClosesOnlyItsConnection(String request, String error, Servers servers) {
        ServerProcess server = servers.mortise();
        try (RespClient bystander = server.connect();
                RespClient client = server.connect()) {
            client.sendRaw(("SET before 1\r\n" + request).getBytes(ISO_8859_1));

            assertThat(client.read()).hasToString("+OK");
            assertThat(client.read()).hasToString("-ERR Protocol error: " + error);
            assertThat(client.awaitClose()).isTrue();
            assertThat(bystander.call("GET", "before").text()).isEqualTo("1");
        }
    }

    @Test
    void nothingRunsAfterAProtocolError(Servers servers) {
        ServerProcess server = servers.mortise();
        try (RespClient bystander = server.connect();
                RespClient client = server.connect()) {
            client.sendRaw("*x\r\nSET after 1\r\n".getBytes(ISO_8859_1));

            assertThat(client.read().isError()).isTrue();
            assertThat(client.awaitClose()).isTrue();
            assertThat(bystander.call("EXISTS", "after").integer()).isZero();
        }
    }

    @Test
    void declaredSizesCostNothingUntilTheBytesArrive() {
        List<String> beginnings =
                List.of("*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$500000000\r\nabc", "*2147483647\r\n$4\r\nPING\r\n");
        List<RespClient> stalled = new ArrayList<>();
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of("JAVA_OPTS", "-Xmx64m"));
                RespClient bystander = server.connect()) {
            while (stalled.size() < 200) {
                RespClient client = server.connect();
                stalled.add(client);
                client.sendRaw(("PING\r\n" + beginnings.get(stalled.size() % 2)).getBytes(ISO_8859_1));
                assertThat(client.read()).hasToString("+PONG");
            }

            assertThat(bystander.call("SET", "k", "x".repeat(1_000_000))).hasToString("+OK");
            assertThat(stalled)
                    .allSatisfy(client -> assertThat(client.poll(Duration.ZERO)).isEmpty());
            assertThat(server.log()).doesNotContain("OutOf");
        } finally {
            stalled.forEach(RespClient::close);
        }
    }
}
