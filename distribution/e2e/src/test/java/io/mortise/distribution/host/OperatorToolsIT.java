package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.cli.ProgramResult;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@code DEBUG} subcommands, snapshot filters and {@code INFO} fields on which operators' tools rely. */
class OperatorToolsIT {

    private static final String LIBRARY = "#!lua name=shop\nredis.register_function('total', function() return 1 end)";

    private static ServerProcess server;

    private final RespClient client = server.connect();

    @BeforeAll
    static void start() {
        server = startWithDebug();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @AfterEach
    void empty() {
        try (client) {
            client.require("FLUSHALL");
            client.require("FUNCTION", "FLUSH");
        }
    }

    @Test
    void debugSleepHoldsUpEvenThePingsOfOtherClients() {
        assertThat(client.call("DEBUG", "SLEEP", "0.01")).hasToString("+OK");
        try (ServerProcess own = startWithDebug();
                RespClient sleeper = own.connect();
                RespClient other = own.connect()) {
            sleeper.send(Request.of("DEBUG", "SLEEP", "600"));
            Await.until("a PING gets no answer", Duration.ofMinutes(1), () -> {
                other.send(Request.of("PING"));
                return other.poll(Duration.ofSeconds(1)).isEmpty();
            });
        }
    }

    @Test
    void debugObjectDescribesAKeyWithoutUsingIt() {
        client.require("SET", "source", "hello");
        client.require(
                "RESTORE", "k", 0, client.require("DUMP", "source").leaves().get(0), "IDLETIME", 5000);
        assertThat(client.call("DEBUG", "OBJECT", "k").text())
                .matches("Value at:0x0 refcount:1 encoding:embstr serializedlength:6 lru_seconds_idle:5\\d{3}");
        assertThat(client.call("OBJECT", "IDLETIME", "k").toString()).matches(":5\\d{3}");
        assertThat(client.call("DEBUG", "OBJECT", "missing")).hasToString("-ERR no such key");
    }

    @Test
    void debugPopulateAddsOnlyTheKeysThatAreMissing() {
        client.require("SET", "key:1", "mine");
        client.require("DEBUG", "POPULATE", 3);
        client.require("DEBUG", "POPULATE", 1, "short", 3);
        client.require("DEBUG", "POPULATE", 1, "long", 9);
        assertThat(client.require("MGET", "key:0", "key:1", "key:2", "short:0", "long:0")
                        .elements())
                .map(Reply::text)
                .containsExactly("value:0", "mine", "value:2", "val", "value:0\0\0");
        assertThat(client.call("DBSIZE")).hasToString(":5");
    }

    @Test
    void debugLogAndChangeReplIdDoWhatTheySay() {
        client.require("DEBUG", "LOG", "the drill begins");
        assertThat(server.log()).contains("DEBUG LOG: the drill begins");
        String id = server.info("replication", "master_replid");
        client.require("DEBUG", "CHANGE-REPL-ID");
        assertThat(server.info("replication", "master_replid")).hasSize(40).isNotEqualTo(id);
    }

    @Test
    void debugSegfaultEndsTheProcessAtOnce() {
        try (ServerProcess own = startWithDebug();
                RespClient operator = own.connect()) {
            assertThatThrownBy(() -> operator.call("DEBUG", "SEGFAULT")).isInstanceOf(UncheckedIOException.class);
            assertThat(own.terminate()).isEqualTo(139);
            assertThat(own.log()).doesNotContain("has stopped");
        }
    }

    @Test
    void theSnapshotFilterTakesOnlyWhatRedisTakes() {
        assertThat(client.call("REPLCONF", "rdb-filter-only", "functions")).hasToString("+OK");
        assertThat(client.call("REPLCONF", "rdb-filter-only", "")).hasToString("+OK");
        assertThat(client.call("REPLCONF", "rdb-filter-only", "keys"))
                .hasToString("-ERR Unsupported rdb-filter-only option: keys");
    }

    @Test
    @NeedsPeer
    void functionsRdbHoldsTheFunctionsAndNoKeys(@TempDir Path folder) {
        String cli = Peer.REDIS_7_4.program().resolveSibling("redis-cli").toString();
        client.require("CONFIG", "SET", "rdbcompression", "no");
        client.require("FUNCTION", "LOAD", LIBRARY);
        client.require("SET", "a-key", "v");
        ProgramResult.ofProgram(
                "",
                cli,
                "-p",
                server.port(),
                "--functions-rdb",
                folder.resolve("functions.rdb").toString());
        ProgramResult.ofProgram(
                "", cli, "-p", server.port(), "--rdb", folder.resolve("all.rdb").toString());
        assertThat(folder.resolve("functions.rdb"))
                .content(StandardCharsets.ISO_8859_1)
                .contains(LIBRARY)
                .doesNotContain("a-key");
        assertThat(folder.resolve("all.rdb"))
                .content(StandardCharsets.ISO_8859_1)
                .contains(LIBRARY, "a-key");
    }

    @Test
    void infoHasTheFieldsThatExportersRead() {
        assumeTrue(Files.exists(Path.of("/proc/self/status")), "needs Linux");
        client.require("SETRANGE", "k", 1_000_000, "x");
        String info = client.require("INFO").text();
        assertThat(field(info, "mem_fragmentation_ratio"))
                .isCloseTo(field(info, "used_memory_rss") / field(info, "used_memory"), within(0.01));
        assertThat(field(info, "mem_fragmentation_bytes"))
                .isEqualTo(field(info, "used_memory_rss") - field(info, "used_memory"));
        assertThat(field(info, "mem_total_replication_buffers")).isEqualTo(field(info, "mem_replication_backlog"));
        assertThat(List.of(
                        "total_forks",
                        "latest_fork_usec",
                        "rdb_last_cow_size",
                        "aof_last_cow_size",
                        "mem_clients_slaves"))
                .allSatisfy(name -> assertThat(field(info, name)).isZero());
        assertThat(info).containsPattern("used_memory_dataset_perc:\\d+\\.\\d\\d%");
    }

    private static double field(String info, String name) {
        assertThat(info).contains("\n" + name + ":");
        return Double.parseDouble(info.replaceAll("(?s).*\n" + name + ":(\\S+).*", "$1"));
    }

    private static ServerProcess startWithDebug() {
        return Servers.startMortise(Engine.HEAP, Map.of(), "--enable-debug-command", "yes");
    }
}
