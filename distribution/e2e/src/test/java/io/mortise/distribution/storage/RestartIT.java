package io.mortise.distribution.storage;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.RequestSyntax;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When a start reopens the kept stores, and when it does not. Closing a server without terminating it is a crash. */
final class RestartIT {
    private static final String AOF = "--appendonly yes";
    private static final String RDB = "--save 3600 1";
    private static final String OFF = "--appendonly no";

    private Path folder = Path.of("");

    @BeforeEach
    void useFolder(@TempDir Path temporary) {
        folder = temporary;
    }

    @Test
    void aCleanRestartLoadsNothingAndTheAppendOnlyFileGoesOn() throws IOException {
        run(Engine.CHRONICLE, AOF, "RPUSH list a", "SELECT 2", "SET key two");
        try (ServerProcess server = start(Engine.CHRONICLE, AOF)) {
            assertReopened(server, true);
            assertThat(folder.resolve("mortise-stores/stamp")).doesNotExist();
            assertThat(ask(server, "RPUSH list b")).isEqualTo(":2");
        }
        try (ServerProcess server = start(Engine.CHRONICLE, AOF)) {
            assertReopened(server, false);
            assertThat(server.log()).contains("Rebuilding", "did not shut down cleanly");
            assertThat(ask(server, "LRANGE list 0 -1")).isEqualTo("[\"a\", \"b\"]");
            assertThat(ask(server, "SELECT 2", "GET key")).isEqualTo("\"two\"");
            assertThat(entries("chronicle-")).hasSize(2);
        }
    }

    @Test
    void anAppendOnlyFileThatAnotherProgramExtendedIsLoaded() throws IOException {
        run(Engine.MAPDB, AOF, "SET key ours");
        Path increment = folder.resolve("appendonlydir/appendonly.aof.1.incr.aof");
        Files.write(increment, RequestSyntax.parse("SET key theirs").encode(), APPEND);
        try (ServerProcess server = start(Engine.MAPDB, AOF)) {
            assertReopened(server, false);
            assertThat(ask(server, "GET key")).isEqualTo("\"theirs\"");
        }
    }

    @Test
    void aRestoredDumpWinsAndSoDoesTheLastOneAfterNosave() throws IOException {
        run(Engine.MAPDB, RDB, "SET key old");
        Path backup = Files.copy(folder.resolve("dump.rdb"), folder.resolve("backup"));
        try (ServerProcess server = start(Engine.MAPDB, RDB)) {
            assertReopened(server, true);
            ask(server, "SET key new");
            server.terminate();
        }
        Files.move(backup, folder.resolve("dump.rdb"), REPLACE_EXISTING);
        try (ServerProcess server = start(Engine.MAPDB, RDB);
                RespClient client = server.connect()) {
            assertThat(client.call("SET", "key", "new", "GET")).hasToString("\"old\"");
            client.send(RequestSyntax.parse("SHUTDOWN NOSAVE"));
            client.awaitClose();
            server.terminate();
        }
        try (ServerProcess server = start(Engine.MAPDB, RDB)) {
            assertThat(ask(server, "GET key")).isEqualTo("\"old\"");
        }
    }

    @Test
    void aJournalWithASwapIsRebuiltOnOtherEnginesAndOnAMixOfThem() throws IOException {
        String mixed = AOF + " --storage-engine-db 1 mapdb";
        run(Engine.CHRONICLE, AOF, "SET key one", "SWAPDB 0 1", "SET key zero");
        for (int start = 0; start < 2; start++) {
            try (ServerProcess server = start(Engine.HEAP, mixed)) {
                awaitMove(server);
                assertReopened(server, false);
                assertThat(ask(server, "GET key")).isEqualTo("\"zero\"");
                assertThat(ask(server, "SELECT 1", "GET key")).isEqualTo("\"one\"");
                assertThat(server.info("storage", "storage_engine_mapdb")).startsWith("databases=1,keys=1,");
                assertThat(entries("chronicle-")).isEmpty();
                server.terminate();
            }
        }
    }

    @Test
    void withoutFilesTheDataIsCarriedFromEngineToEngineAndIntoANewAppendOnlyFile() throws IOException {
        run(Engine.CHRONICLE, OFF, "ZADD board 1 a 2 b");
        for (Engine engine : List.of(Engine.MAPDB, Engine.HEAP)) {
            try (ServerProcess server = start(engine, engine == Engine.HEAP ? AOF : OFF)) {
                awaitMove(server);
                assertReopened(server, true);
                assertThat(server.info("storage", "storage_engine_" + engine)).startsWith("databases=16,keys=1,");
                server.terminate();
            }
        }
        assertThat(entries("")).containsExactly("lock");
        try (ServerProcess server = start(Engine.HEAP, AOF)) {
            assertThat(ask(server, "ZSCORE board b")).isEqualTo("\"2\"");
        }
    }

    @Test
    void withoutFilesKeptStoresWinOverAnOlderDumpWhichStillFillsTheHeap() {
        String mixed = OFF + " --storage-engine-db 1 chronicle";
        run(Engine.HEAP, mixed, "SET key saved", "COPY key key DB 1", "SAVE", "SELECT 1", "SET key newer");
        try (ServerProcess server = start(Engine.HEAP, mixed)) {
            assertThat(ask(server, "GET key")).isEqualTo("\"saved\"");
            assertThat(ask(server, "SELECT 1", "GET key")).isEqualTo("\"newer\"");
        }
    }

    @Test
    void withoutFilesNoFailedStartLosesTheDataButACrashDoesAndSaysSo() throws IOException {
        run(Engine.MAPDB, OFF, "SAVE", "SELECT 5", "SET key only");
        assertThatThrownBy(() -> start(Engine.MAPDB, "--databases 2"))
                .hasMessageContainingAll("only copy", "no database 5");
        try (ServerProcess server = start(Engine.MAPDB, OFF)) {
            assertThatThrownBy(() -> start(Engine.HEAP, OFF))
                    .hasMessageContaining("Another server is using the folder");
            assertThat(ask(server, "SELECT 5", "GET key")).isEqualTo("\"only\"");
        }
        String store = entries("mapdb-").get(0);
        try (ServerProcess server = start(Engine.MAPDB, RDB)) {
            assertThat(server.log()).contains(store, "did not shut down cleanly", "is lost");
            assertThat(ask(server, "SELECT 5", "DBSIZE")).isEqualTo(":0");
            assertThat(folder.resolve("mortise-stores")
                            .resolve(entries("set-aside").get(0))
                            .resolve(store))
                    .isNotEmptyDirectory();
        }
    }

    @Test
    void aScriptThatWasEndedHalfDoneDoesNotComeBack() {
        try (ServerProcess server = start(Engine.CHRONICLE, AOF + " --busy-reply-threshold 1");
                RespClient client = server.connect();
                RespClient other = server.connect()) {
            client.require("SET", "key", "whole");
            client.send(Request.of("EVAL", "redis.call('SET', 'key', 'half') while true do end", 0));
            Await.until(
                    "it is busy",
                    Duration.ofSeconds(30),
                    () -> other.call("PING").isError());
            server.terminate();
        }
        try (ServerProcess server = start(Engine.CHRONICLE, AOF)) {
            assertThat(ask(server, "GET key")).isEqualTo("\"whole\"");
        }
    }

    @Test
    void dataThatTheHeapCannotHoldEndsTheStartAndFitsAnotherEngine() {
        Map<String, String> smallHeap = Map.of("JAVA_OPTS", "-Xmx128m");
        run(Engine.HEAP, RDB, "EVAL \"for key = 1, 1500 do redis.call('SETRANGE', key, 100000, 'x') end\" 0");

        assertThatThrownBy(() -> Servers.startMortise(Engine.HEAP, smallHeap, "--dir", folder.toString()))
                .hasMessageContainingAll("does not fit", "128 MB");
        try (ServerProcess server = Servers.startMortise(Engine.MAPDB, smallHeap, "--dir", folder.toString())) {
            assertThat(ask(server, "DBSIZE")).isEqualTo(":1500");
        }
    }

    private ServerProcess start(Engine engine, String flags) {
        String[] words = Stream.concat(Stream.of("--dir", folder.toString(), "--save", ""), Stream.of(flags.split(" ")))
                .toArray(String[]::new);
        return Servers.startMortise(engine, Map.of(), words);
    }

    /** Starts a server, runs the commands and shuts it down cleanly. */
    private void run(Engine engine, String flags, String... commands) {
        try (ServerProcess server = start(engine, flags)) {
            ask(server, commands);
            server.terminate();
        }
    }

    /** Runs the commands, of which none may fail, and returns the last reply. */
    private static String ask(ServerProcess server, String... commands) {
        try (RespClient client = server.connect()) {
            List<String> replies = client
                    .pipeline(Stream.of(commands).map(RequestSyntax::parse).toList())
                    .stream()
                    .map(Object::toString)
                    .toList();
            assertThat(replies).noneMatch(reply -> reply.startsWith("-"));
            return replies.get(replies.size() - 1);
        }
    }

    private static void assertReopened(ServerProcess server, boolean reopened) {
        assertThat(server.info("storage", "storage_reopened")).as(server.log()).isEqualTo(reopened ? "1" : "0");
    }

    private static void awaitMove(ServerProcess server) {
        Await.until(
                "the start is over", Duration.ofSeconds(30), () -> server.log().contains("Ready to accept"));
        TourIT.awaitMove(server);
    }

    private List<String> entries(String prefix) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("mortise-stores"))) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name -> name.startsWith(prefix))
                    .toList();
        }
    }
}
