package io.mortise.connection;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.testkit.TestServer;
import io.mortise.testkit.server.InProcessServer;
import io.mortise.testkit.server.WithServer;
import org.junit.jupiter.api.Test;

@WithServer
final class ReplicaRedirectionTest {

    @Test
    void aReplicaRedirectsOnlyTheClientsThatCanFollow(TestServer primary) throws Exception {
        try (TestServer replica = InProcessServer.startShippedWith();
                RespClient capable = replica.connect();
                RespClient plain = replica.connect()) {
            capable.require("CLIENT", "CAPA", "redirect");
            capable.require("SET", "k", "v");
            plain.require("REPLICAOF", "127.0.0.1", primary.port());
            String redirection = "-REDIRECT 127.0.0.1:" + primary.port();

            assertThat(capable.call("SET", "k", "v")).hasToString(redirection);
            assertThat(capable.call("GET", "k")).hasToString(redirection);
            assertThat(capable.call("PING")).hasToString("+PONG");
            assertThat(plain.call("SET", "k", "v").text()).startsWith("READONLY");
            plain.require("REPLICAOF", "NO", "ONE");
            assertThat(capable.call("SET", "k", "v")).hasToString("+OK");
        }
    }
}
