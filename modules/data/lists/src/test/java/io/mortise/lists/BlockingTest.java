package io.mortise.lists;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.TestServer;
import io.mortise.testkit.server.WithServer;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@WithServer
final class BlockingTest {

    private final TestServer server;
    private final RespClient waiter;
    private final RespClient writer;

    BlockingTest(TestServer server) {
        this.server = server;
        waiter = server.connect();
        writer = server.connect();
    }

    @AfterEach
    void disconnect() {
        waiter.close();
        writer.close();
    }

    @Test
    void aClosedConnectionConsumesNothing() {
        waiter.send(Request.of("BLPOP", "queue", "other", 0));
        awaitBlocked(1);
        waiter.close();
        awaitBlocked(0);

        writer.require("RPUSH", "queue", "job");

        assertThat(writer.call("LLEN", "queue").integer()).isOne();
    }

    @Test
    void aTimeoutThatRacesAWriteGivesExactlyOneReply() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            waiter.send(Request.of("BLPOP", "queue", "0.001"));
            Await.elapsed(Duration.ofMillis(random.nextInt(4)));
            writer.require("RPUSH", "queue", round);

            boolean served = waiter.read() != Reply.Absent.NIL_ARRAY;

            assertThat(waiter.call("DEL", "queue")).hasToString(served ? ":0" : ":1");
        }
    }

    @Test
    void repliesBeforeABlockArriveWhileItWaitsAndLaterRequestsWait() {
        waiter.sendRaw(ByteString.of("INCR n\r\nBLPOP queue 0\r\nINCR n\r\n").toArray());

        assertThat(waiter.read()).hasToString(":1");
        awaitBlocked(1);
        assertThat(writer.call("GET", "n").integer()).isOne();
        writer.require("RPUSH", "queue", "job");
        assertThat(waiter.read()).hasToString("[\"queue\", \"job\"]");
        assertThat(waiter.read()).hasToString(":2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TIMEOUT", "ERROR"})
    void clientUnblockEndsAWaitOnce(String reason) {
        long id = waiter.call("CLIENT", "ID").integer();
        waiter.send(Request.of("BLPOP", "queue", 0));
        awaitBlocked(1);

        assertThat(writer.call("CLIENT", "UNBLOCK", id, reason)).hasToString(":1");
        assertThat(writer.call("CLIENT", "UNBLOCK", id, reason)).hasToString(":0");
        writer.require("RPUSH", "queue", "job");

        assertThat(waiter.read())
                .hasToString(reason.equals("ERROR") ? "-UNBLOCKED client unblocked via CLIENT UNBLOCK" : "nil-array");
        assertThat(waiter.call("LLEN", "queue")).hasToString(":1");
    }

    private void awaitBlocked(int clients) {
        Await.until(
                clients + " clients are blocked",
                Duration.ofSeconds(10),
                () -> Integer.parseInt(server.info("clients", "blocked_clients")) == clients);
    }
}
