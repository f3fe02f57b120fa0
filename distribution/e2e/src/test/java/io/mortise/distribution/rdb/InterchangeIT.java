package io.mortise.distribution.rdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.RequestSyntax;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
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

    @Test
    void releasedEntriesAndProducersGoToRedis8AndBack(@TempDir Path ours, @TempDir Path theirs) throws IOException {
        SavedDataFolder folder = new SavedDataFolder(ours, false);
        try (ServerProcess redis = new SavedDataFolder(theirs, false).peer(Peer.REDIS_8_8);
                ServerProcess mortise = folder.mortise()) {
            run(
                    redis,
                    "XADD s 9999999999999-0 a 1",
                    "XADD s IDMPAUTO p * a 2 b 3",
                    "XADD s IDMP q one * a 4",
                    "XCFGSET s IDMP-DURATION 100",
                    "XGROUP CREATE s g 0",
                    "XREADGROUP GROUP g ann STREAMS s >",
                    "XNACK s g FAIL IDS 2 9999999999999-2 9999999999999-0",
                    "XDEL s 9999999999999-2",
                    "XADD plain 1 a 1");
            DataSummary contents = DataSummary.of(redis);

            copy(redis, mortise);
            contents.assertHeldBy(mortise);
            assertThat(run(mortise, "XADD s IDMPAUTO p * b 3 a 2").text()).isEqualTo("9999999999999-1");
            run(redis, "FLUSHALL");
            copy(mortise, redis);
            contents.assertHeldBy(redis);

            run(mortise, "SAVE");
            assertThat(signature(folder)).isEqualTo("REDIS0014");
            Files.copy(folder.dump(), theirs.resolve("dump.rdb"), StandardCopyOption.REPLACE_EXISTING);
            run(redis, "DEBUG RELOAD NOSAVE");
            contents.assertHeldBy(redis);

            run(mortise, "XACK s g 9999999999999-2 9999999999999-0", "SAVE");
            assertThat(signature(folder)).isEqualTo("REDIS0013");
            run(mortise, "XCFGSET s IDMP-MAXSIZE 1", "XCFGSET s IDMP-MAXSIZE 100", "SAVE");
            assertThat(signature(folder)).isEqualTo("REDIS0011");
        }
    }

    @Test
    void redis7LoadsTheAofOfNewerCommandsAndPayloadsThatStoreNothingNewer(@TempDir Path ours) {
        SavedDataFolder journalled = new SavedDataFolder(ours, true);
        DataSummary contents;
        try (ServerProcess redis8 = Peer.REDIS_8_8.start();
                ServerProcess valkey = Peer.VALKEY_9_1.start();
                ServerProcess mortise = journalled.mortise()) {
            run(
                    redis8,
                    "XADD s 1 a 1",
                    "XADD s 2 a 2",
                    "XADD s 3 a 3",
                    "XADD s 4 a 4",
                    "XGROUP CREATE s g 0",
                    "XREADGROUP GROUP g ann STREAMS s >");
            run(valkey, "HSET h kept 1 brief 2", "HEXPIREAT h 4000000000 FIELDS 1 brief");
            copy(redis8, mortise);
            copy(valkey, mortise);
            assertThat(run(mortise, "HEXPIRETIME h FIELDS 2 kept brief")).hasToString("[:-1, :4000000000]");

            run(
                    mortise,
                    "XACK s g 2",
                    "XTRIM s MAXLEN 3 ACKED",
                    "XACKDEL s g DELREF IDS 1 3",
                    "XREADGROUP GROUP g bob CLAIM 0 STREAMS s >");
            contents = DataSummary.of(mortise);
        }

        try (ServerProcess redis = journalled.peer(Peer.REDIS_7_4)) {
            contents.assertHeldBy(redis);
        }
    }

    /** Returns the last reply. */
    private static Reply run(ServerProcess server, String... requests) {
        try (RespClient client = server.connect()) {
            List<Reply> replies = Stream.of(requests)
                    .map(request -> client.require(RequestSyntax.parse(request).arguments()))
                    .toList();
            return replies.get(replies.size() - 1);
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
