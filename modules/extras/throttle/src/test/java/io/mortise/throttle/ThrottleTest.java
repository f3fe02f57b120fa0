package io.mortise.throttle;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.host.StartupException;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.server.InProcessServer;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

final class ThrottleTest {

    @Test
    void aBurstIsAllowedAndWhatFollowsIsToldWhenToRetry() throws IOException, StartupException {
        try (InProcessServer server = InProcessServer.startShippedWith(new Throttle());
                RespClient client = server.connect()) {
            // Time stands still in a transaction.
            client.require("MULTI");
            for (long quantity : new long[] {0, 1, 3, 2, 1, 4, Long.MAX_VALUE}) {
                client.require("CL.THROTTLE", "user", 2, 1, 60, quantity);
            }
            client.require("TTL", "user");
            assertThat(client.require("EXEC").elements())
                    .map(Object::toString)
                    .containsExactly(
                            "[:0, :3, :3, :-1, :0]",
                            "[:0, :3, :2, :-1, :60]",
                            "[:1, :3, :2, :60, :60]",
                            "[:0, :3, :0, :-1, :180]",
                            "[:1, :3, :0, :60, :180]",
                            "[:1, :3, :0, :-1, :180]",
                            "[:1, :3, :0, :-1, :180]",
                            ":180");

            client.require("CL.THROTTLE", "quick", 0, 20, 1);
            Await.elapsed(Duration.ofMillis(60));
            assertThat(client.call("CL.THROTTLE", "quick", 0, 20, 1)).hasToString("[:0, :1, :0, :-1, :1]");

            assertThat(client.call("CL.THROTTLE", "user", 2, 0, 60).text()).contains("out of range");
            assertThat(client.call("CL.THROTTLE", "user", Long.MAX_VALUE, 1, 60).text())
                    .contains("out of range");
            client.require("SET", "user", "text");
            assertThat(client.call("CL.THROTTLE", "user", 2, 1, 60).text()).contains("not an integer");
        }
    }
}
