package io.mortise.distribution.admin;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Await;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.RequestSyntax;
import io.mortise.testkit.ServerProcess;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@WithServers
class ClientsIT {

    private final ServerProcess server;
    private final RespClient operator;
    private final RespClient client;
    private final long id;

    ClientsIT(Servers servers) {
        server = servers.mortise();
        operator = server.connect();
        client = server.connect();
        id = client.require("CLIENT", "ID").integer();
    }

    @AfterEach
    void disconnect() {
        operator.close();
        client.close();
    }

    @Test
    void theListShowsWhatAClientHasSetUp() {
        client.require("HELLO", 3, "SETNAME", "worker");
        client.require("SELECT", 5);
        client.require("CLIENT", "SETINFO", "LIB-NAME", "jedis");

        assertThat(listed())
                .containsAllEntriesOf(
                        fields(
                                "id=" + id + " laddr=127.0.0.1:" + server.port()
                                        + " name=worker flags=N db=5 sub=0 multi=-1 cmd=client|setinfo resp=3 lib-name=jedis lib-ver="));
    }

    @Test
    @NeedsPeer
    void theListHasTheFieldsOfRedisAndWeighsATransaction(Servers servers) {
        client.require("MULTI");
        client.require("SET", "k", "x".repeat(10_000));

        assertThat(Long.parseLong(listed().get("multi-mem"))).isBetween(10_000L, 11_000L);
        try (RespClient redis = servers.peer(Peer.REDIS_7_4).connect()) {
            assertThat(listed())
                    .containsOnlyKeys(
                            fields(redis.require("CLIENT", "INFO").text()).keySet());
        }
    }

    @Test
    void resetKeepsOnlyTheLibrary() {
        client.require("HELLO", 3, "SETNAME", "worker");
        client.require("SELECT", 5);
        client.require("CLIENT", "SETINFO", "LIB-VER", "1.2");
        client.require("RESET");

        assertThat(fields(client.require("CLIENT", "INFO").text()))
                .containsAllEntriesOf(fields("name= db=0 resp=2 lib-ver=1.2"));
    }

    @Test
    void theListSelectsByType() {
        assertThat(operator.require("CLIENT", "LIST", "TYPE", "normal").text()).contains("id=" + id + " ");
        assertThat(operator.require("CLIENT", "LIST", "TYPE", "pubsub").text()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"ID $id, :1", "ADDR $addr TYPE normal USER default, :1", "$addr, +OK"})
    void killClosesTheChosenClientAndNoOther(String filters, String reply) {
        String request =
                "CLIENT KILL " + filters.replace("$id", Long.toString(id)).replace("$addr", listed().get("addr"));

        assertThat(operator.call(RequestSyntax.parse(request))).hasToString(reply);
        assertThat(client.awaitClose()).isTrue();
        assertThat(operator.call("PING")).hasToString("+PONG");
    }

    @ParameterizedTest
    @CsvSource({"TIMEOUT, nil-array", "ERROR, -UNBLOCKED client unblocked via CLIENT UNBLOCK"})
    void unblockEndsAWaitOnce(String reason, String reply) {
        block();

        assertThat(operator.call("CLIENT", "UNBLOCK", id, reason)).hasToString(":1");
        assertThat(operator.call("CLIENT", "UNBLOCK", id, reason)).hasToString(":0");
        assertThat(client.read()).hasToString(reply);
    }

    @Test
    void aKilledWaiterConsumesNothing() {
        block();

        operator.require("CLIENT", "KILL", "ID", id);
        operator.require("RPUSH", "queue", "job");

        assertThat(operator.call("LLEN", "queue")).hasToString(":1");
    }

    @Test
    void killDropsTheRepliesOfAClientThatDoesNotRead() {
        client.send(Request.of("ECHO", new byte[32 << 20]));
        Await.until(
                "the reply waits to be read",
                Duration.ofSeconds(20),
                () -> !listed().get("omem").equals("0"));

        operator.require("CLIENT", "KILL", "ID", id);

        assertThatThrownBy(client::read).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void aClientKillsItselfOnlyOnRequestAndStillGetsTheReply() {
        assertThat(client.call("CLIENT", "KILL", "ID", id)).hasToString(":0");
        assertThat(client.call("CLIENT", "KILL", "ID", id, "SKIPME", "no")).hasToString(":1");
        assertThat(client.awaitClose()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "CLIENT REPLY SKIP;ECHO a;ECHO b, \"b\"",
        "CLIENT REPLY OFF;ECHO a;NOSUCH;CLIENT REPLY ON, +OK",
        "CLIENT REPLY OFF;CLIENT REPLY SKIP;ECHO a;ECHO b;RESET, +RESET"
    })
    void repliesThatAreTurnedOffAreNeverSent(String requests, String onlyReply) {
        Stream.of(requests.split(";")).map(RequestSyntax::parse).forEach(client::send);

        assertThat(client.read()).hasToString(onlyReply);
        assertThat(client.call("PING")).hasToString("+PONG");
    }

    private void block() {
        client.send(Request.of("BLPOP", "queue", 0));
        Await.until(
                "the client is blocked",
                Duration.ofSeconds(20),
                () -> listed().get("flags").equals("b"));
    }

    private Map<String, String> listed() {
        return fields(operator.require("CLIENT", "LIST", "ID", id).text());
    }

    private static Map<String, String> fields(String line) {
        return Stream.of(line.strip().split(" "))
                .map(pair -> pair.split("=", 2))
                .collect(toMap(pair -> pair[0], pair -> pair[1]));
    }
}
