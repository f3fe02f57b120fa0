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
        Folder folder = new Folder(path, false);
        Contents contents = saveRandomData(folder.mortise(), true);
        assertThat(signature(folder)).isEqualTo("REDIS0012");

        try (ServerProcess redis = folder.peer(Peer.REDIS_7_4)) {
            contents.assertHeldBy(redis);
            Folder.ask(redis, "SAVE");
        }
        try (ServerProcess mortise = folder.mortise()) {
            contents.assertHeldBy(mortise);
        }
    }

    @Test
    void dataGoesToRedisAndBackByAof(@TempDir Path path) {
        Folder folder = new Folder(path, true);
        Contents contents;
        try (ServerProcess mortise = folder.mortise()) {
            Dataset.fill(mortise, seed, true);
            contents = Contents.of(mortise);
        }

        try (ServerProcess redis = folder.peer(Peer.REDIS_7_4)) {
            contents.assertHeldBy(redis);
            Folder.ask(redis, "BGREWRITEAOF");
            Await.until(
                    "the rewrite ends",
                    Duration.ofMinutes(1),
                    () -> redis.info("persistence", "aof_rewrite_in_progress").equals("0"));
            Folder.ask(redis, "FLUSHDB");
            Dataset.fill(redis, seed + 1, true, 0);
            contents = Contents.of(redis);
        }
        try (ServerProcess mortise = folder.mortise()) {
            contents.assertHeldBy(mortise);
        }
    }

    @Test
    void valkeyLoadsAFileWithoutFieldExpiry(@TempDir Path path) throws IOException {
        Folder folder = new Folder(path, false);
        Contents contents = saveRandomData(folder.mortise(), false);
        assertThat(signature(folder)).isEqualTo("REDIS0011");

        try (ServerProcess valkey = folder.peer(Peer.VALKEY_9_1)) {
            contents.assertHeldBy(valkey);
        }
    }

    @ParameterizedTest
    @EnumSource(value = Peer.class, names = "REDIS_6_2", mode = EnumSource.Mode.EXCLUDE)
    void theFileOfARealServerLoads(Peer peer, @TempDir Path path) {
        Folder folder = new Folder(path, false);
        Contents contents = saveRandomData(folder.peer(peer), true);

        try (ServerProcess mortise = folder.mortise()) {
            // Valkey has a digest of its own for a field that expires.
            contents.assertSameDetails(Contents.of(mortise));
        }
    }

    @Test
    void aFunctionLibraryOutlivesLoadingAndSaving(@TempDir Path path) throws IOException {
        Folder folder = new Folder(path, false);
        try (ServerProcess redis = folder.peer(Peer.REDIS_7_4)) {
            Folder.ask(
                    redis,
                    "FUNCTION",
                    "LOAD",
                    "#!lua name=kept\nredis.register_function('seven', function() return 7 end)");
            Folder.ask(redis, "SAVE");
        }
        try (ServerProcess mortise = folder.mortise()) {
            Files.delete(folder.dump());
            Folder.ask(mortise, "SAVE");
        }

        try (ServerProcess redis = folder.peer(Peer.REDIS_7_4);
                RespClient client = redis.connect()) {
            assertThat(client.call("FCALL", "seven", 0).integer()).isEqualTo(7);
        }
    }

    @Test
    void payloadsGoBothWaysAndARestoredKeyIsJournalledWhole(@TempDir Path ours, @TempDir Path theirs) {
        Folder journalled = new Folder(ours, true);
        Contents contents;
        try (ServerProcess redis = new Folder(theirs, false).peer(Peer.REDIS_7_4);
                ServerProcess mortise = journalled.mortise()) {
            Dataset.fill(redis, seed, true);
            contents = Contents.of(redis);

            copy(redis, mortise);
            contents.assertHeldBy(mortise);
            Folder.ask(redis, "FLUSHALL");
            Folder.ask(redis, "CONFIG", "SET", "sanitize-dump-payload", "yes");
            copy(mortise, redis);
            contents.assertHeldBy(redis);
        }

        try (ServerProcess redis = journalled.peer(Peer.REDIS_7_4)) {
            contents.assertHeldBy(redis);
        }
    }

    private Contents saveRandomData(ServerProcess server, boolean withFieldExpiry) {
        try (server) {
            Dataset.fill(server, seed, withFieldExpiry);
            Folder.ask(server, "SAVE");
            return Contents.of(server);
        }
    }

    private static void copy(ServerProcess source, ServerProcess target) {
        try (RespClient from = source.connect();
                RespClient to = target.connect()) {
            for (int database : Dataset.DATABASES) {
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

    private static String signature(Folder folder) throws IOException {
        return new String(Files.readAllBytes(folder.dump()), 0, 9, StandardCharsets.US_ASCII);
    }
}
