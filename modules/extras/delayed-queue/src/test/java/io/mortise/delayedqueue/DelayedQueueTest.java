package io.mortise.delayedqueue;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.host.StartupException;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.server.InProcessServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

final class DelayedQueueTest {

    private static InProcessServer server;

    private RespClient client;

    @BeforeAll
    static void start() throws IOException, StartupException {
        server = InProcessServer.startShippedWith(new DelayedQueue());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void connect() {
        client = server.connect();
        client.require("FLUSHALL");
    }

    @AfterEach
    void disconnect() {
        client.close();
    }

    @Test
    void jobsLeaveInOrderAndOnlyOnceTheyAreDue() {
        client.require("MULTI"); // Time stands still in a transaction.
        client.require("DQ.ADD", "jobs", 3_600_000, "later");
        List.of("a", "b", "a").forEach(job -> client.require("DQ.ADD", "jobs", 0, job));
        client.require("DQ.POP", "jobs");
        client.require("DQ.ADD", "jobs", 0, "c");
        client.require("DQ.COUNT", "jobs");
        IntStream.range(0, 4).forEach(time -> client.require("DQ.POP", "jobs"));
        client.require("DQ.BPOP", "jobs", 0);

        assertThat(client.require("EXEC"))
                .hasToString("[:1, :2, :3, :4, \"a\", :4, [:3, :4], \"b\", \"a\", \"c\", nil, nil-array]");
    }

    @Test
    void blockedClientsAreServedInTurnAsJobsBecomeDue() {
        try (RespClient first = server.connect();
                RespClient second = server.connect()) {
            block(first, 1);
            block(second, 2);
            client.require("DQ.ADD", "jobs", 3_600_000, "far off");
            long added = System.currentTimeMillis();
            // A job that becomes due between two clients' turns goes to the later client, so the first is due at once.
            client.require("DQ.ADD", "jobs", 0, "one");
            client.require("DQ.ADD", "jobs", 120, "two");

            assertThat(first.read().text()).isEqualTo("one");
            assertThat(second.read().text()).isEqualTo("two");
            assertThat(System.currentTimeMillis() - added).isGreaterThanOrEqualTo(120);
            assertThat(client.require("DQ.BPOP", "jobs", 0.01)).hasToString("nil-array");
        }
    }

    @Test
    void aQueueIsATypeOfItsOwnThatGoesWithItsLastJob() {
        client.require("DQ.ADD", "jobs", 0, "only");
        client.require("SET", "text", "value");

        assertThat(client.require("TYPE", "jobs").text()).isEqualTo("delayed-queue");
        assertThat(client.require("SCAN", 0, "COUNT", 1000, "TYPE", "delayed-queue"))
                .hasToString("[\"0\", [\"jobs\"]]");
        assertThat(client.call("HLEN", "jobs").text()).startsWith("WRONGTYPE");
        assertThat(client.call("DQ.POP", "text").text()).startsWith("WRONGTYPE");
        assertThat(client.call("DQ.ADD", "jobs", -1, "job").text()).contains("negative");
        assertThat(client.require("DQ.POP", "jobs").text()).isEqualTo("only");
        assertThat(client.require("EXISTS", "jobs").integer()).isZero();
    }

    private void block(RespClient waiter, int waiters) {
        waiter.send(Request.of("DQ.BPOP", "jobs", 0));
        Await.until(
                "the client is blocked",
                Duration.ofMinutes(1),
                () -> server.info("clients", "blocked_clients").equals("" + waiters));
    }
}
