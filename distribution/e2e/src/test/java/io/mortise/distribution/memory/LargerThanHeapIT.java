package io.mortise.distribution.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.rdb.DataSummary;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.RequestSyntax;
import io.mortise.testkit.ServerProcess;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One server with a tiny heap holds values that are larger: database 0 in Chronicle, 1 in MapDB and 2 on the heap. */
class LargerThanHeapIT {

    private static final int LAST = 70_000_000;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static ServerProcess server;

    private final RespClient client = server.connect();

    @BeforeAll
    static void start() {
        server = Servers.startMortise(
                Engine.CHRONICLE,
                Map.of("JAVA_OPTS", "-Xmx64m -Xmn12m -XX:G1HeapRegionSize=1m -XX:TieredStopAtLevel=1"),
                "--storage-engine-db 1 mapdb --storage-engine-db 2 heap --enable-debug-command yes".split(" "));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @AfterEach
    void memoryNeverRanOut() {
        try (client) {
            assertThat(server.log()).doesNotContain("OutOf", "ran out");
            client.require("FLUSHALL");
        }
    }

    @Test
    void aLongStringIsCopiedAndComesBackFromEveryKindOfFile() {
        client.require("SETRANGE", "long", LAST, "z");
        client.require("SETRANGE", "long", 65_530, "across two pieces");
        client.require("PEXPIREAT", "long", 4_000_000_000_000L);
        String digest = ask("DEBUG DIGEST-VALUE long");

        client.require(
                "RESTORE",
                "restored",
                4_000_000_000_000L,
                client.require("DUMP", "long").bytes(),
                "ABSTTL");
        client.require("DEL", "long");
        client.require("COPY", "restored", "long");
        client.require("DEL", "restored");
        client.require("MOVE", "long", 1);
        client.require("SELECT", 1);
        client.require("DEBUG", "RELOAD");
        reloadAsCommands();

        assertThat(ask("DEBUG DIGEST-VALUE long")).isEqualTo(digest);
        assertThat(ask("PEXPIRETIME long")).isEqualTo(":4000000000000");
    }

    @Test
    void commandsOnALongStringReadLittleOrAreRefused() {
        client.require("SETRANGE", "long", LAST, "z");
        client.require("SETRANGE", "long", 0, "HYLL\1");
        client.require("RPUSH", "list", "long");
        client.require("SET", "short", "kept");

        assertThat(ask("INCR long")).startsWith("-ERR value is not an integer");
        assertThat(ask("INCRBYFLOAT long 1")).startsWith("-ERR value is not a valid float");
        assertThat(ask("SET long x IFEQ y")).isEqualTo("nil");
        assertThat(ask("DELEX long IFEQ y")).isEqualTo(":0");
        assertThat(ask("DELIFEQ long y")).isEqualTo(":0");
        assertThat(ask("LCS long short")).startsWith("-ERR Insufficient memory");
        assertThat(ask("LCS long absent LEN")).isEqualTo(":0");
        assertThat(ask("PFADD long x")).startsWith("-INVALIDOBJ");
        assertThat(ask("BITCOUNT long 5 -1")).isEqualTo(":5");
        assertThat(ask("BITPOS long 1 5")).isEqualTo(":" + (8L * LAST + 1));
        assertThat(List.of(
                        "GET long",
                        "MGET short long",
                        "GETRANGE long 1 -1",
                        "GETDEL long",
                        "GETEX long EX 100",
                        "GETSET long x",
                        "SET long x GET",
                        "BITOP NOT short long",
                        "SORT list BY * STORE short",
                        "SORT list BY nosort GET *",
                        "COPY long long DB 2",
                        "MOVE long 2"))
                .allSatisfy(request -> assertThat(ask(request)).startsWith("-OOM command not allowed"));

        assertThat(ask("STRLEN long")).isEqualTo(":" + (LAST + 1));
        assertThat(ask("TTL long")).isEqualTo(":-1");
        assertThat(ask("GET short")).isEqualTo("\"kept\"");
    }

    @Test
    void theHeapEngineRestoresALongStringOnlyIfItFits() {
        client.require("SETRANGE", "long", 3_000_000, "y");
        String digest = ask("DEBUG DIGEST-VALUE long");
        ByteString fitting = client.require("DUMP", "long").bytes();
        client.require("SETRANGE", "long", LAST, "z");
        ByteString tooLong = client.require("DUMP", "long").bytes();
        client.require("SELECT", 2);
        client.require("RESTORE", "long", 0, fitting);

        assertThat(client.call("RESTORE", "long", 0, tooLong, "REPLACE").toString())
                .startsWith("-OOM command not allowed");
        assertThat(ask("DEBUG DIGEST-VALUE long")).isEqualTo(digest);
        assertThat(client.require("MEMORY", "USAGE", "long").integer()).isBetween(3_000_000L, 3_001_000L);
    }

    @Test
    void aListOfLongElementsIsMovedAndRewritten() {
        byte[] noise = new byte[500_000];
        new Random(1).nextBytes(noise);
        ByteString element = ByteString.of(noise);
        int count = LAST / noise.length;
        client.require("SELECT", 3);
        for (int index = 0; index < count; index++) {
            client.require("RPUSH", "list", element);
        }
        client.require("RPUSH", "list", Collections.nCopies(500, "short"));

        assertThat(ask("SORT list ALPHA LIMIT 0 1")).startsWith("-OOM command not allowed");
        assertThat(ask("DUMP list")).startsWith("-OOM command not allowed");
        client.require("CONFIG", "SET", "storage-engine-db", "1 mapdb 2 heap 3 mapdb");
        awaitZero("storage", "storage_move_in_progress");
        assertThat(server.info("storage", "storage_move_last_status")).isEqualTo("ok");
        reloadAsCommands();

        assertThat(client.require("LLEN", "list").integer()).isEqualTo(count + 500);
        assertThat(client.require("LINDEX", "list", count - 1).bytes()).isEqualTo(element);
    }

    @Test
    void pendingEntriesComeBackWithTheirConsumersAndNoOthers() {
        for (int id = 1; id <= 9; id++) {
            client.require("XADD", "stream", id, "field", "value");
        }
        for (String group : List.of("mixed", "named", "idle")) {
            client.require("XGROUP", "CREATE", "stream", group, 0);
        }
        client.require("XREADGROUP", "GROUP", "mixed", "", "COUNT", 4, "STREAMS", "stream", ">");
        client.require("XREADGROUP", "GROUP", "mixed", "other", "STREAMS", "stream", ">");
        client.require("XREADGROUP", "GROUP", "named", "only", "COUNT", 6, "STREAMS", "stream", ">");
        client.require("XCLAIM", "stream", "mixed", "other", 0, 3, "RETRYCOUNT", 0, "JUSTID");
        client.require("XTRIM", "stream", "MINID", 3);
        client.require("XDEL", "stream", 5, 7, 9);
        DataSummary expected = DataSummary.of(server);

        client.require("DEBUG", "RELOAD");
        expected.assertHeldBy(server);
        reloadAsCommands();
        expected.assertHeldBy(server);
    }

    /** The long string keeps the save busy before it comes to the keys that are deleted. */
    @Test
    void keysThatAreDeletedDuringASaveDoNotFillTheHeap() {
        int keys = 24_000;
        client.require("SETRANGE", "long", 5 * LAST, "z");
        client.require("SELECT", 4);
        client.require(
                "EVAL", "for key = 1, ARGV[1] do redis.call('SET', key, ARGV[2]) end", 0, keys, "x".repeat(3000));
        client.require("BGSAVE");
        for (int first = 1; first <= keys; first += 200) {
            client.require("DEL", IntStream.range(first, first + 200).boxed().toList());
        }

        awaitZero("persistence", "rdb_bgsave_in_progress");
        assertThat(server.info("persistence", "rdb_last_bgsave_status")).isEqualTo("ok");
        assertThat(ask("DBSIZE")).isEqualTo(":0");
    }

    private void reloadAsCommands() {
        client.require("CONFIG", "SET", "aof-use-rdb-preamble", "no", "appendfsync", "no", "appendonly", "yes");
        awaitZero("persistence", "aof_rewrite_scheduled");
        awaitZero("persistence", "aof_rewrite_in_progress");
        assertThat(server.info("persistence", "aof_last_bgrewrite_status")).isEqualTo("ok");
        client.require("DEBUG", "LOADAOF");
        client.require("CONFIG", "SET", "appendonly", "no");
    }

    private static void awaitZero(String section, String field) {
        Await.until(field + " is 0", PATIENCE, () -> server.info(section, field).equals("0"));
    }

    private String ask(String request) {
        return client.call(RequestSyntax.parse(request)).toString();
    }
}
