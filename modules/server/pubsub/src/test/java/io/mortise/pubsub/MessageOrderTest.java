package io.mortise.pubsub;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.ConcurrentClients;
import io.mortise.testkit.TestServer;
import io.mortise.testkit.server.WithServer;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@WithServer
final class MessageOrderTest {

    @Test
    void noMessageComesOutsideItsSubscription(TestServer server) throws Exception {
        new ConcurrentClients(server)
                .add(3, (client, random) -> client.pipeline(Collections.nCopies(20, Request.of("PUBLISH", "c", "m"))))
                .add(3, (client, random) -> {
                    assertThat(client.call("SUBSCRIBE", "c")).hasToString("[\"subscribe\", \"c\", :1]");
                    boolean reset = random.nextBoolean();
                    Reply reply = client.call(reset ? "RESET" : "UNSUBSCRIBE");
                    while (reply.toString().startsWith("[\"message\"")) {
                        reply = client.read();
                    }
                    assertThat(reply).hasToString(reset ? "+RESET" : "[\"unsubscribe\", \"c\", :0]");
                })
                .run();
    }

    @Test
    void subscribersSeeOneOrderInWhichTransactionsAreWhole(TestServer server) throws Exception {
        try (RespClient first = server.connect();
                RespClient second = server.connect()) {
            first.require("SUBSCRIBE", "c");
            second.require("SUBSCRIBE", "c");
            AtomicInteger published = new AtomicInteger();

            new ConcurrentClients(server)
                    .add(4, (client, random) -> {
                        Request publish = Request.of("PUBLISH", "c", published.incrementAndGet());
                        client.pipeline(List.of(Request.of("MULTI"), publish, publish, Request.of("EXEC")));
                    })
                    .run();

            for (int left = published.get(); left > 0; left--) {
                assertThat(List.of(first.read(), second.read(), second.read())).containsOnly(first.read());
            }
        }
    }

    @Test
    void invalidationsAreRedirectedUntilTheirTargetGoes(TestServer server) {
        try (RespClient client = server.connect();
                RespClient target = server.connect()) {
            long id = target.call("CLIENT", "ID").integer();
            target.require("SUBSCRIBE", "__redis__:invalidate");
            client.require("HELLO", 3);
            client.require("CLIENT", "TRACKING", "ON", "BCAST", "REDIRECT", id);

            client.require("SET", "k", 1);
            assertThat(target.read()).hasToString("[\"message\", \"__redis__:invalidate\", [\"k\"]]");
            assertThat(client.call("CLIENT", "LIST", "ID", id).text()).contains(" flags=P ", " sub=1 psub=0 ");

            client.require("CLIENT", "KILL", "ID", id);
            client.require("SET", "k", 2);
            assertThat(client.read()).hasToString(">[\"tracking-redir-broken\", :" + id + "]");
            assertThat(client.call("CLIENT", "INFO").text()).contains(" flags=tRB ", " redir=" + id + " ");
        }
    }
}
