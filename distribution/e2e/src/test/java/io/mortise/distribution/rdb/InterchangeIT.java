package io.mortise.distribution.rdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@NeedsPeer
class InterchangeIT {

    private final long seed = TestOptions.seed();

    @Test
    void dataGoesToRedisAndBackByRdb(@TempDir Path path) throws IOException {
        SavedDataFolder folder = new SavedDataFolder(path, false);
        DataSummary contents = saveRandomData(folder.mortise(), true);
        assertThat(signature(folder)).isEqualTo("REDIS0012");

        try (ServerProcess redis = folder.peer(Peer.REDIS_7_4)) {
            contents.assertHeldBy(redis);
            SavedDataFolder.ask(redis, "SAVE");
        }
        try (ServerProcess mortise = folder.mortise()) {
            contents.assertHeldBy(mortise);
        }
    }

    @Test
    void dataGoesToRedisAndBackByAof(@TempDir Path path) {
        SavedDataFolder folder = new SavedDataFolder(path, true);
        DataSummary contents;
        try (ServerProcess mortise = folder.mortise()) {
            RandomDataset.fill(mortise, seed, true);
            contents = DataSummary.of(mortise);
        }

        try (ServerProcess redis = folder.peer(Peer.REDIS_7_4)) {
            contents.assertHeldBy(redis);
            SavedDataFolder.ask(redis, "BGREWRITEAOF");
            Await.until(
                    "the rewrite ends",
                    Duration.ofMinutes(1),
                    () -> redis.info("persistence", "aof_rewrite_in_progress").equals("0"));
            SavedDataFolder.ask(redis, "FLUSHDB");
            RandomDataset.fill(redis, seed + 1, true, 0);
            contents = DataSummary.of(redis);
        }
        try (ServerProcess mortise = folder.mortise()) {
            contents.assertHeldBy(mortise);
        }
    }

    @Test
    void valkeyLoadsAFileWithoutFieldExpiry(@TempDir Path path) throws IOException {
        SavedDataFolder folder = new SavedDataFolder(path, false);
        DataSummary contents = saveRandomData(folder.mortise(), false);
        assertThat(signature(folder)).isEqualTo("REDIS0011");

        try (ServerProcess valkey = folder.peer(Peer.VALKEY_9_1)) {
            contents.assertHeldBy(valkey);
        }
    }

    @ParameterizedTest
    @EnumSource(value = Peer.class, names = "REDIS_6_2", mode = EnumSource.Mode.EXCLUDE)
    void theFileOfARealServerLoads(Peer peer, @TempDir Path path) {
        SavedDataFolder folder = new SavedDataFolder(path, false);
        DataSummary contents = saveRandomData(folder.peer(peer), true);

        try (ServerProcess mortise = folder.mortise()) {
            // Valkey has a digest of its own for a field that expires.
            contents.assertSameDetails(DataSummary.of(mortise));
        }
    }

    @Test
    void aFunctionLibraryOutlivesLoadingAndSaving(@TempDir Path path) throws IOException {
        SavedDataFolder folder = new SavedDataFolder(path, false);
        try (ServerProcess redis = folder.peer(Peer.REDIS_7_4)) {
            SavedDataFolder.ask(
                    redis,
                    "FUNCTION",
                    "LOAD",
                    "#!lua name=kept\nredis.register_function('seven', function() return 7 end)");
            SavedDataFolder.ask(redis, "SAVE");
        }
        try (ServerProcess mortise = folder.mortise()) {
            Files.delete(folder.dump());
            SavedDataFolder.ask(mortise, "SAVE");
        }

        try (ServerProcess redis = folder.peer(Peer.REDIS_7_4);
                RespClient client = redis.connect()) {
            assertThat(client.call("FCALL", "seven", 0).integer()).isEqualTo(7);
        }
    }

    @Test
    void payloadsGoBothWaysAndARestoredKeyIsJournalledWhole(@TempDir Path ours, @TempDir Path theirs) {
        SavedDataFolder journalled = new SavedDataFolder(ours, true);
        DataSummary contents;
        try (ServerProcess redis = new SavedDataFolder(theirs, false).peer(Peer.REDIS_7_4);
                ServerProcess mortise = journalled.mortise()) {
            RandomDataset.fill(redis, seed, true);
            contents = DataSummary.of(redis);

            copy(redis, mortise);
            contents.assertHeldBy(mortise);
            SavedDataFolder.ask(redis, "FLUSHALL");
            SavedDataFolder.ask(redis, "CONFIG", "SET", "sanitize-dump-payload", "yes");
            copy(mortise, redis);
            contents.assertHeldBy(redis);
        }

        try (ServerProcess redis = journalled.peer(Peer.REDIS_7_4)) {
            contents.assertHeldBy(redis);
        }
    }

    private DataSummary saveRandomData(ServerProcess server, boolean withFieldExpiry) {
        try (server) {
            RandomDataset.fill(server, seed, withFieldExpiry);
            SavedDataFolder.ask(server, "SAVE");
            return DataSummary.of(server);
        }
    }

    private static void copy(ServerProcess source, ServerProcess target) {
        try (RespClient from = source.connect();
                RespClient to = target.connect()) {
            for (int database : RandomDataset.DATABASES) {
                from.require("SELECT", database);
                to.require("SELECT", database);
                for (ByteString key : from.require("KEYS", "*").leaves()) {
                    long expiresAt =
                            Math.max(0, from.require("PEXPIRETIME", key).integer());
                    to.require(
                            "RESTORE", key, expiresAt, from.require("DUMP", key).bytes(), "ABSTTL");
                }
            }
        }
    }

    private static String signature(SavedDataFolder folder) throws IOException {
        return new String(Files.readAllBytes(folder.dump()), 0, 9, StandardCharsets.US_ASCII);
    }
}
