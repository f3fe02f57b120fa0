package io.mortise.bloom;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.host.StartupException;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.testkit.server.InProcessServer;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class BloomCommandsTest {

    private static InProcessServer server;

    @BeforeAll
    static void start() throws IOException, StartupException {
        server = InProcessServer.startShippedWith(new BloomExtension());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.01 10000 NONSCALING", "0.01 100", "0.001 1000 EXPANSION 1"})
    void noItemIsMissedAndFalsePositivesStayWithinTheRate(String shape) {
        try (RespClient client = server.connect()) {
            client.require("BF.RESERVE", shape, List.of(shape.split(" ")));
            client.require("BF.MADD", shape, items("in", 10_000));

            assertThat(found(client, shape, items("in", 10_000))).isEqualTo(10_000);
            // A full filter that cannot scale is at the rate itself, so chance needs some room.
            assertThat(found(client, shape, items("out", 100_000)) / 100_000.0)
                    .isBetween(1e-5, Double.parseDouble(shape.split(" ")[0]) * 1.15);
        }
    }

    @Test
    void badRequestsAreRefusedAndChangeNothing() {
        try (RespClient client = server.connect()) {
            assertThat(client.call("BF.RESERVE", "bad", 1, 10).text()).contains("error rate must be");
            assertThat(client.call("BF.RESERVE", "bad", "1e-9", 1 << 30).text()).contains("proto-max-bulk-len");
            assertThat(client.call("BF.INSERT", "bad", "NOCREATE", "ITEMS", "a"))
                    .hasToString("-ERR not found");
            assertThat(client.call("BF.CARD", "bad").integer()).isZero();
            assertThat(client.call("EXISTS", "bad").integer()).isZero();

            assertThat(client.call("BF.INSERT", "full", "CAPACITY", 1, "NONSCALING", "ITEMS", "a", "b", "c"))
                    .hasToString("[:1, -ERR non scaling filter is full]");
            assertThat(client.call("BF.INFO", "full", "EXPANSION")).hasToString("[nil]");
            assertThat(client.call("BF.RESERVE", "full", "0.1", 10)).hasToString("-ERR item exists");
            client.require("APPEND", "full", "x");
            assertThat(client.call("BF.ADD", "full", "a").text()).contains("damaged");
            client.require("SET", "full", "text");
            assertThat(client.call("BF.ADD", "full", "a").text()).startsWith("WRONGTYPE");
        }
    }

    private static List<String> items(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(number -> prefix + number).toList();
    }

    private static long found(RespClient client, String key, List<String> items) {
        return client.require("BF.MEXISTS", key, items).elements().stream()
                .mapToLong(Reply::integer)
                .sum();
    }
}
