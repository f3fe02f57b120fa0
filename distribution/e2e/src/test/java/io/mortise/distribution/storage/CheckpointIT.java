package io.mortise.distribution.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.host.ScriptRun;
import io.mortise.spi.io.Folders;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.RequestSyntax;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checkpoints of {@code rocksdb}, and backups. Closing a server without terminating it is a crash. */
final class CheckpointIT {

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int KEYS = 20_000;

    @TempDir
    private Path root = Path.of("");

    @Test
    void aCrashReplaysOnlyWhatFollowsTheCheckpointAndTheDataCanMoveAway() throws IOException {
        try (ServerProcess server = start(Engine.ROCKSDB, "data", "--storage-engine-db 1 heap --checkpoint-size 1mb");
                RespClient client = server.connect()) {
            fill(client);
            Await.until("the AOF is short again", PATIENCE, () -> aofSize(server) < 100_000);
            ask(client, "MULTI", "MOVE 0 1", "HSET hash field value", "EXEC");
        }
        assertThat(root.resolve("data/dump.rdb")).doesNotExist();
        try (ServerProcess server = start(Engine.HEAP, "data", "--storage-engine-db 1 heap");
                RespClient client = server.connect()) {
            assertFilled(client, 1);
            assertThat(ask(client, "HGET hash field")).isEqualTo("\"value\"");
            assertThat(ask(client, "SELECT 1", "GET 0")).isEqualTo('"' + value(0) + '"');
            Await.until(
                    "no checkpoint is left", PATIENCE, () -> tableFiles("data").isEmpty());
        }
    }

    @Test
    void manySmallChangesBringTheCheckpointForward() throws IOException {
        try (ServerProcess server = start(Engine.ROCKSDB, "data", "--checkpoint-size 32mb");
                RespClient client = server.connect()) {
            // Far fewer bytes than the 2 MB that are enough after a pause.
            client.require("MSET", IntStream.range(0, 2 * KEYS).boxed().toList());
            Await.until("the keys are in a checkpoint", PATIENCE, () -> aofSize(server) < 1000);
            assertThat(client.require("DBSIZE").integer()).isEqualTo(KEYS);
        }
    }

    @Test
    void deletedDataLeavesTheDiskAndDamageIsNamed() throws IOException {
        try (ServerProcess server = start(Engine.ROCKSDB, "data", "--checkpoint-size 4mb");
                RespClient client = server.connect()) {
            fill(client);
            Await.until("the data is in checkpoints", PATIENCE, () -> aofSize(server) < 300_000);
            long full = checkpointBytes();
            client.require("DEL", IntStream.range(1000, KEYS).boxed().toList());
            Await.until(
                    "the space has come back",
                    PATIENCE,
                    () -> aofSize(server) < 1000 && checkpointBytes() < full / 10 && isIdle(server));
        }
        for (Path file : tableFiles("data/appendonlydir")) {
            try (RandomAccessFile content = new RandomAccessFile(file.toFile(), "rw")) {
                content.seek(content.length() / 2);
                content.writeLong(0);
            }
        }
        try (ServerProcess server = start(Engine.ROCKSDB, "data", "");
                RespClient client = server.connect()) {
            List<Reply> replies = client.pipeline(IntStream.range(0, 1000)
                    .mapToObj(key -> Request.of("GET", key))
                    .toList());
            assertThat(replies).anyMatch(Reply::isError).anyMatch(reply -> !reply.isError());
            for (int key = 0; key < replies.size(); key++) {
                Reply reply = replies.get(key);
                assertThat(reply.toString())
                        .matches(reply.isError() ? ".*checksum.*\\d+\\.sst.*" : '"' + value(key) + '"');
            }
        }
    }

    @Test
    void aBackupOfTwoEnginesSharesItsFilesAndIsRestored() throws Exception {
        Path first;
        Path second;
        try (ServerProcess server = start(Engine.ROCKSDB, "data", "--storage-engine-db 1 heap");
                RespClient client = server.connect()) {
            fill(client);
            ask(client, "MOVE 0 1");
            first = Path.of(client.require("BACKUP").text());
            ask(client, "SET later 1");
            second = Path.of(client.require("BACKUP").text());
            ask(client, "FLUSHALL");
        }
        assertThat(tableFiles(first.toString()))
                .isNotEmpty()
                .allMatch(file -> isSameFile(file, second.resolve(first.relativize(file))));
        assertThat(restore(1, first, "data")).contains("is not empty");
        assertThat(restore(1, first, "never", "--until", "2001-01-01T00:00:00Z"))
                .contains("the files begin at");

        restore(0, first, "restored");

        try (ServerProcess server = start(Engine.ROCKSDB, "restored", "--storage-engine-db 1 heap");
                RespClient client = server.connect()) {
            assertFilled(client, 1);
            assertThat(ask(client, "EXISTS later")).isEqualTo(":0");
            assertThat(ask(client, "SELECT 1", "DBSIZE")).isEqualTo(":1");
        }
    }

    @Test
    void aFlushIsUndoneAlthoughTheAppendOnlyFileWasRewritten() throws Exception {
        long second;
        try (ServerProcess server = start(Engine.ROCKSDB, "data", "--aof-timestamp-enabled yes");
                RespClient client = server.connect()) {
            fill(client);
            rewrite(server, client);
            ask(client, "SET step 1");
            second = Instant.now().getEpochSecond();
            Await.until("the next second", PATIENCE, () -> Instant.now().getEpochSecond() > second);
            ask(client, "SET step 2", "FLUSHALL", "SET step 3");
            rewrite(server, client);
        }
        Path kept = Folders.list(root.resolve("data")).stream()
                .filter(entry -> entry.toString().contains("appendonlydir.before-flush-"))
                .findFirst()
                .orElseThrow();

        restore(0, kept, "1", "--until", second);
        restore(0, kept, "2", "--before-flush");

        for (String step : List.of("1", "2")) {
            try (ServerProcess server = start(Engine.ROCKSDB, step, "");
                    RespClient client = server.connect()) {
                assertFilled(client, 0);
                assertThat(client.require("GET", "step").text()).isEqualTo(step);
            }
        }
    }

    private ServerProcess start(Engine engine, String folder, String flags) throws IOException {
        List<String> words =
                new ArrayList<>(List.of("--appendonly", "yes", "--save", "3600 1 300 100 60 10000", "--dir"));
        words.add(Files.createDirectories(root.resolve(folder)).toString());
        words.addAll(flags.isEmpty() ? List.of() : List.of(flags.split(" ")));
        return Servers.startMortise(engine, Map.of(), words.toArray(String[]::new));
    }

    private String restore(int status, Object... arguments) throws Exception {
        Path script = TestOptions.home().toAbsolutePath().resolve("bin/mortise-restore");
        try (ScriptRun run = ScriptRun.of(script, root, Map.of(), arguments)) {
            run.assertExit(status);
            return String.join("\n", run.output());
        }
    }

    private static void rewrite(ServerProcess server, RespClient client) {
        Await.until(
                "a rewrite begins", PATIENCE, () -> !client.call("BGREWRITEAOF").isError());
        Await.until("the rewrite has ended", PATIENCE, () -> isIdle(server));
    }

    private static boolean isIdle(ServerProcess server) {
        return server.info("persistence", "aof_rewrite_scheduled").equals("0")
                && server.info("persistence", "aof_rewrite_in_progress").equals("0");
    }

    private static long aofSize(ServerProcess server) {
        return Long.parseLong(server.info("persistence", "aof_current_size"));
    }

    private static void fill(RespClient client) {
        for (int first = 0; first < KEYS; first += 1000) {
            assertThat(client.pipeline(IntStream.range(first, first + 1000)
                            .mapToObj(key -> Request.of("SET", key, value(key)))
                            .toList()))
                    .noneMatch(Reply::isError);
        }
    }

    private static void assertFilled(RespClient client, int first) {
        assertThat(client.require("MGET", IntStream.range(first, KEYS).boxed().toList()).elements().stream()
                        .map(Reply::text))
                .containsExactlyElementsOf(IntStream.range(first, KEYS)
                        .mapToObj(CheckpointIT::value)
                        .toList());
    }

    /** Random, so that compression leaves much of it. */
    private static String value(int key) {
        byte[] bytes = new byte[150];
        new SplittableRandom(key).nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** Runs the commands, of which none may fail, and returns the last reply. */
    private static String ask(RespClient client, String... commands) {
        List<Reply> replies =
                client.pipeline(Stream.of(commands).map(RequestSyntax::parse).toList());
        assertThat(replies).noneMatch(Reply::isError);
        return replies.get(replies.size() - 1).toString();
    }

    private long checkpointBytes() {
        return tableFiles("data/appendonlydir").stream()
                .mapToLong(file -> file.toFile().length())
                .sum();
    }

    /** RocksDB's files of records below a folder. The search starts again if the server deletes a folder meanwhile. */
    private List<Path> tableFiles(String folder) {
        try (Stream<Path> files = Files.walk(root.resolve(folder))) {
            return files.filter(file -> file.toString().endsWith(".sst")).toList();
        } catch (UncheckedIOException vanished) {
            return tableFiles(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isSameFile(Path first, Path second) {
        try {
            return Files.isSameFile(first, second);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
