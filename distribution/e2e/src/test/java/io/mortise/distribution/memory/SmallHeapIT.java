package io.mortise.distribution.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.RequestSyntax;
import io.mortise.testkit.ServerProcess;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One server with a heap of 256 MB and the append-only file on is given more than it can hold, in every way. */
class SmallHeapIT {

    private static final String MEGABYTE = "x".repeat(1 << 20);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static ServerProcess server;

    private final List<RespClient> others = new ArrayList<>();
    private final RespClient client = server.connect();

    @BeforeAll
    static void start() {
        server = Servers.startMortise(
                Engine.HEAP,
                Map.of("JAVA_OPTS", "-Xmx256m"),
                "--appendonly",
                "yes",
                "--appendfsync",
                "no",
                "--enable-debug-command",
                "yes");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @AfterEach
    void theServerStillAnswers() {
        others.forEach(RespClient::close);
        try (client) {
            assertThat(server.log()).doesNotContain("OutOf", "ran out");
            Await.until(
                    "the others have gone",
                    PATIENCE,
                    () -> server.info("clients", "connected_clients").equals("2"));
            Await.until(
                    "no save runs",
                    PATIENCE,
                    () -> server.info("persistence", "rdb_bgsave_in_progress").equals("0")
                            && server.info("persistence", "aof_rewrite_in_progress")
                                    .equals("0"));
            client.require("CONFIG", "SET", "maxmemory", "0", "maxmemory-policy", "noeviction");
            client.require("FLUSHALL");
            Await.until(
                    "writes go on",
                    PATIENCE,
                    () -> !client.call("SET", "k", "v").isError());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 5_000, 2_200_000})
    void endlessWritesAreRefusedWhileReadsAndDeletesGoOn(int size) {
        int written = fill("k", size);
        client.call("BGSAVE");
        fill("k", size + 1);

        assertThat((long) written * size).isGreaterThan(40_000_000);
        assertThat(client.require("GET", "k0").text().length()).isBetween(size, size + 1);
        assertThat(client.require("DEL", "k0").integer()).isOne();
    }

    @Test
    void aMaxmemoryThatTheHeapCannotHoldStillEvicts() {
        client.require("CONFIG", "SET", "maxmemory", "4gb", "maxmemory-policy", "allkeys-lru");
        String value = "x".repeat(100_000);
        for (int key = 0; key < 2500; key++) {
            client.require("SET", key, value);
        }
        assertThat(client.require("DBSIZE").integer()).isBetween(800L, 1600L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SETRANGE big 500000000 x", "SETBIT big 4000000000 1", "SRANDMEMBER set -2000000000"})
    void whatCannotFitIsAnError(String request) {
        client.require("SADD", "set", "a".repeat(100), "b".repeat(100));

        assertThat(client.call(RequestSyntax.parse(request)).toString()).matches("-(OOM|ERR reply is larger).*");
        assertThat(client.require("EXISTS", "big").integer()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "COPY set target REPLACE",
                "SUNIONSTORE target set",
                "ZUNIONSTORE target 1 set",
                "SORT set ALPHA STORE target"
            })
    void aResultThatCannotFitLeavesItsTargetAlone(String request) {
        client.require("SET", "target", "kept");
        String padding = "x".repeat(100_000);
        for (int member = 0; member < 950; member++) {
            client.require("SADD", "set", member + padding);
        }

        assertThat(client.call(RequestSyntax.parse(request)).toString()).startsWith("-OOM");
        assertThat(client.require("GET", "target").text()).isEqualTo("kept");
    }

    @Test
    void dataThatNoCollectionHasSeenYetCountsAgainstALargeResult() {
        try (ServerProcess young =
                        Servers.startMortise(Engine.HEAP, Map.of("JAVA_OPTS", "-Xmx256m -Xms256m -Xmn200m"));
                RespClient writer = young.connect()) {

            for (int key = 0; key < 1700; key++) {
                writer.require("SETRANGE", "small" + key, 60_000, "x");
            }

            assertThat(writer.call("SETRANGE", "big", 90_000_000, "x").toString())
                    .startsWith("-OOM");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {60, 300})
    void aHugeSetIsAnError(int megabytes) {
        RespClient sender = other();
        sender.sendRaw(ascii("*3\r\n$3\r\nSET\r\n$3\r\nbig\r\n$" + (megabytes << 20) + "\r\n"));
        assertThat(sendUntilCutOff(sender, ascii(MEGABYTE), megabytes)).isFalse();
        sender.sendRaw(ascii("\r\n"));

        assertThat(sender.read().toString()).matches("-(OOM|ERR Protocol error).*");
        assertThat(client.require("EXISTS", "big").integer()).isZero();
    }

    @Test
    void aTransactionWhoseRepliesDoNotFitRunsWholeAndItsClientIsCutOff() {
        int rounds = 20_000;
        client.require("SET", "value", "x".repeat(4000));
        RespClient sender = other();
        sender.require("MULTI");
        sender.pipeline(IntStream.range(0, 2 * rounds)
                .mapToObj(index -> index % 2 == 0 ? Request.of("GET", "value") : Request.of("INCR", "count"))
                .toList());
        sender.send(Request.of("EXEC"));

        assertThat(sender.awaitClose()).isTrue();
        assertThat(client.require("GET", "count").text()).isEqualTo(Integer.toString(rounds));
        client.require("DEBUG", "LOADAOF");
        assertThat(client.require("GET", "count").text()).isEqualTo(Integer.toString(rounds));
    }

    @Test
    void aScriptCannotPileUpMessagesWithoutEnd() {
        other().require("SUBSCRIBE", "news");

        assertThat(client.call("EVAL", "for i = 1, 1000 do redis.call('publish', 'news', ARGV[1]) end", 0, MEGABYTE)
                        .toString())
                .startsWith("-ERR the changes of one command are larger than the limit");
    }

    @Test
    void aSubscriberThatNeverReadsIsCutOff() {
        other().require("SUBSCRIBE", "news");
        long receivers = 1;
        for (int sent = 0; sent < 1024 && receivers > 0; sent++) {
            receivers = client.require("PUBLISH", "news", MEGABYTE).integer();
        }
        assertThat(receivers).isZero();
    }

    @Test
    void aMonitorThatNeverReadsIsCutOff() {
        other().require("MONITOR");
        for (int sent = 0; sent < 1024 && !isAlone(); sent++) {
            client.require("EXISTS", MEGABYTE);
        }
        assertThat(isAlone()).isTrue();
    }

    @Test
    void aPipeliningClientThatNeverReadsIsCutOff() {
        client.require("SET", "k", MEGABYTE);
        assertThat(sendUntilCutOff(other(), ascii("GET k\r\n".repeat(150_000)), 1024))
                .isTrue();
    }

    @Test
    void manyClientsThatNeverReadAreCutOffTogether() {
        client.require("SET", "k", MEGABYTE);
        for (int count = 0; count < 40; count++) {
            other().sendRaw(ascii("GET k\r\n".repeat(100)));
        }
        Await.until(
                "most are closed", PATIENCE, () -> Long.parseLong(server.info("clients", "connected_clients")) < 12);
        assertThat(client.require("GET", "k").text()).hasSameSizeAs(MEGABYTE);
    }

    @Test
    void clientsThatQuitWithoutReadingStillCount() {
        client.require("SET", "k", MEGABYTE);
        long before = Long.parseLong(server.info("stats", "evicted_clients"));
        for (int count = 0; count < 40; count++) {
            other().sendRaw(ascii("GET k\r\n".repeat(14) + "QUIT\r\n"));
            Await.until("it has quit", PATIENCE, this::isAlone);
        }
        assertThat(Long.parseLong(server.info("stats", "evicted_clients"))).isGreaterThan(before + 10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"*2\r\n$4\r\nECHO\r\n$30000000\r\n", "MULTI\r\n", "BLPOP nothing 0\r\n"})
    void manyClientsCannotFillTheHeapWithRequests(String opening) {
        fill("k", 50_000);
        byte[] request = Request.of("ECHO", MEGABYTE).encode();
        int cutOff = 0;
        for (int count = 0; count < 16; count++) {
            RespClient hoarder = other();
            hoarder.sendRaw(ascii(opening));
            cutOff += sendUntilCutOff(hoarder, request, 20) ? 1 : 0;
        }
        assertThat(Long.parseLong(server.info("memory", "mem_clients_normal")))
                .as("with %d cut off", cutOff)
                .isLessThan(100 << 20);
    }

    @Test
    void tenThousandClientsAreServedAndOneMoreIsTurnedAway() {
        Await.until("the client is alone", PATIENCE, this::isAlone);
        while (others.size() < 9_999) {
            other().require("PING");
        }
        assertThat(other().read()).hasToString("-ERR max number of clients reached");
        others.forEach(RespClient::close);
        Await.until("they have gone", PATIENCE, this::isAlone);
    }

    /** Writes keys until that is refused, and returns how many. */
    private int fill(String prefix, int size) {
        String value = "x".repeat(size);
        int batch = Math.max(1, Math.min(2000, 500_000 / size));
        for (int first = 0; (long) first * size < 1 << 30; first += batch) {
            List<Request> requests = IntStream.range(first, first + batch)
                    .mapToObj(key -> Request.of("SET", prefix + key, value))
                    .toList();
            Optional<Reply> refusal =
                    client.pipeline(requests).stream().filter(Reply::isError).findFirst();
            if (refusal.isPresent()) {
                assertThat(refusal.orElseThrow().toString()).startsWith("-OOM command not allowed");
                return first;
            }
        }
        throw new AssertionError("A gigabyte was accepted");
    }

    private boolean isAlone() {
        return client.require("INFO", "clients").text().contains("connected_clients:1\r");
    }

    private RespClient other() {
        RespClient other = server.connect();
        others.add(other);
        return other;
    }

    private static boolean sendUntilCutOff(RespClient sender, byte[] bytes, int times) {
        try {
            IntStream.range(0, times).forEach(time -> sender.sendRaw(bytes));
            return false;
        } catch (UncheckedIOException closed) {
            return true;
        }
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
