package io.mortise.distribution.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import io.mortise.testkit.TestServer;
import org.junit.jupiter.api.Test;

/** {@code mortise-cli --migrate-check}. It starts a server from its own installation, so the tests run the launcher. */
@NeedsPeer
final class MigrateCheckIT {

    @Test
    void aServerThatUsesNothingMissingPassesAndIsLeftAsItWas() {
        try (ServerProcess redis = Peer.VALKEY_9_1.start();
                RespClient client = redis.connect()) {
            client.require("HSET", "hash", "field", "value");
            client.require("SELECT", 3);
            client.require("SET", "string", "value");
            client.require(
                    "FUNCTION", "LOAD", "#!lua name=library\nredis.register_function('one', function() return 1 end)");
            String changes = redis.info("persistence", "rdb_changes_since_last_save");

            assertThat(check(redis).success()).contains("Valkey 9.1", "1 hash, 1 string", "[OK]");
            assertThat(redis.info("persistence", "rdb_changes_since_last_save")).isEqualTo(changes);
        }
    }

    @Test
    void missingCommandsIgnoredSettingsAndUncheckedPartsAreListed() {
        try (ServerProcess redis = Peer.REDIS_8_8.start(
                        "--shutdown-on-sigterm",
                        "nosave",
                        "--hz",
                        "50",
                        "--socket-mark-id",
                        "0",
                        "--rename-command",
                        "MODULE",
                        "");
                RespClient client = redis.connect()) {
            client.require("SCRIPT", "DEBUG", "NO");
            client.require("ACL", "SETUSER", "ann", "on", ">secret", "~app:*", "+@read");

            assertThat(check(redis).failure())
                    .contains(
                            "The command SCRIPT DEBUG has been called 1 time(s)", "Modules: the server refuses MODULE")
                    .containsPattern("have no effect there: .*hz")
                    .doesNotContain("user ann");
        }
    }

    private static ProgramResult check(TestServer server) {
        return ProgramResult.ofProgram(
                "",
                TestOptions.home().resolve("bin/mortise-cli").toAbsolutePath().toString(),
                "--migrate-check",
                "127.0.0.1:" + server.port());
    }
}
