package io.mortise.distribution.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.InstallationCopy;
import io.mortise.testkit.Await;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Access rules across restarts and upgrades. The servers have only the bundles that matter, to start quickly. */
class AccessFilesIT {

    private static final String BUNDLES_LEFT_OUT =
            "mortise-(chronicle|mapdb|rocksdb|scripting|metrics|coordination|cluster|sentinel).*";

    @TempDir
    Path home;

    private Path config;

    @BeforeEach
    void install() throws IOException {
        config = home.resolve("mortise.conf");
        InstallationCopy.create(home, BUNDLES_LEFT_OUT);
    }

    @AfterEach
    void unlink() throws IOException {
        InstallationCopy.unlink(home);
    }

    @Test
    void usersAndRenamesOutlastARewriteAndTheJournalLoadsWhateverTheNames() throws Exception {
        Files.writeString(config, """
                user alice on ">two words" ~a* +@all -rpush (+rpush ~list)
                rename-command RPUSH append-to
                rename-command DEL ""
                rename-command Config setup
                rename-command AUTH ""
                """);
        String users;
        try (ServerProcess server = start();
                RespClient admin = server.connect();
                RespClient alice = server.connect()) {
            alice.require("HELLO", 2, "AUTH", "alice", "two words");
            assertThat(alice.call("RPUSH", "list", "a").text()).startsWith("ERR unknown command");
            assertThat(alice.call("APPEND-TO", "a", "a").text()).startsWith("NOPERM");
            alice.require("MULTI");
            alice.require("APPEND-TO", "list", "a");
            assertThat(alice.call("EXEC")).hasToString("[:1]");
            assertThat(admin.call("DEL", "list").text()).startsWith("ERR unknown command");
            alice.call("HELLO", 2, "AUTH", "alice", "one word");
            assertThat(admin.require("INFO", "stats").text())
                    .contains("denied_auth:1\r", "denied_cmd:0\r", "denied_key:1\r", "denied_channel:0\r");
            admin.require("SET", "gone", "v");
            admin.require("GETDEL", "gone");
            admin.require("SETUP", "REWRITE");
            assertThat(config)
                    .content()
                    .startsWith("user alice on \">two words\"")
                    .containsOnlyOnce("user ");
            admin.require("ACL", "SETUSER", "alice", "~b*");
            admin.require("ACL", "SETUSER", "bob", "on", ">secret", "%R~it's", "%RW~*", "~\u00e9", "+select|1");
            users = admin.require("ACL", "LIST").toString();
            admin.require("SETUP", "REWRITE");
            assertThat(server.log()).doesNotContain("two words", "one word", "secret");
        }
        assertThat(config)
                .content()
                .doesNotContain("two words", "secret")
                .containsIgnoringCase("rename-command DEL \"\"");
        Files.writeString(config, Files.readString(config).replace("append-to", "push"));

        try (ServerProcess server = start();
                RespClient admin = server.connect()) {
            assertThat(admin.require("ACL", "LIST")).hasToString(users);
            assertThat(admin.call("PUSH", "list", "b")).hasToString(":2");
            assertThat(admin.call("EXISTS", "gone")).hasToString(":0");
        }
    }

    @Test
    void theAclFileIsLoadedWholeOrNotAtAllAndNeverOpensAServerThatHasAPassword() throws Exception {
        Files.writeString(config, "aclfile users.acl\nrequirepass secret\nenable-protected-configs local\n");
        Path file = Files.writeString(home.resolve("users.acl"), "user alice on >a +@all ~*\nuser bob on >b +ping\n");
        try (ServerProcess server = start();
                RespClient alice = server.connect();
                RespClient bob = server.connect()) {
            assertThat(alice.call("PING").text()).startsWith("NOAUTH");
            alice.require("AUTH", "alice", "a");
            bob.require("AUTH", "bob", "b");
            alice.require("ACL", "SETUSER", "carol", "~\u00e9", "(+get", "%R~r)");
            String users = alice.require("ACL", "LIST").toString();
            alice.require("ACL", "SAVE");
            alice.require("ACL", "DELUSER", "carol");
            alice.require("ACL", "LOAD");
            assertThat(alice.require("ACL", "LIST")).hasToString(users);
            alice.require("CONFIG", "REWRITE");
            assertThat(config).content().doesNotContain("alice");

            assertThat(alice.call("CONFIG", "SET", "dir", "/").text()).endsWith("can't set immutable config");
            alice.require("ACL", "SETUSER", "default", ">second");
            try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                assertThat(alice.call("CONFIG", "SET", "requirepass", "new", "port", taken.getLocalPort())
                                .text())
                        .contains("'port'");
            }
            bob.require("AUTH", "second");
            bob.require("AUTH", "bob", "b");

            assertThat(server.log()).doesNotContain("'requirepass' has no effect");
            Files.writeString(file, "user alice on >a +@all\nuser bob on >b +ping\nuser default on >old\n");
            alice.require("ACL", "LOAD");
            assertThat(server.log()).contains("'requirepass' has no effect, because users.acl declares");

            Files.writeString(file, "user alice on >a +@all\nuser carol +gte\n");
            assertThat(alice.call("ACL", "LOAD").text())
                    .contains("users.acl:2: Error in rule 1: Unknown command", "no change");
            assertThat(bob.call("PING")).hasToString("+PONG");

            Files.writeString(file, "user alice on >a +@all\nuser default on nopass +@all\n");
            alice.require("ACL", "LOAD");
            assertThat(bob.awaitClose()).isTrue();
            alice.require("RESET");
            assertThat(alice.call("PING").text()).startsWith("NOAUTH");
            alice.require("AUTH", "secret");
        }
    }

    @Test
    void aBadLineStopsTheStartWithoutShowingAPassword() throws Exception {
        Files.writeString(config, "user alice on >hunter2\nuser bob on >half hunter2\n");
        assertThatThrownBy(this::start)
                .hasMessageContaining(config + ", line 2: bad 'user': Error in rule 3: Syntax error")
                .hasMessageNotContaining("hunter2");

        Files.writeString(config, "rename-command FLUSHAL hunter2\n");
        assertThatThrownBy(this::start)
                .hasMessageContaining(config + ", line 1: No such command in rename-command: 'FLUSHAL'");
    }

    @Test
    void usersAndLoginsOutlastTheBundleAndNobodyGetsInWithoutIt() throws Exception {
        Files.writeString(config, "enable-module-command local\n");
        Path spare = InstallationCopy.takeOut(home, "mortise-access", home.resolve("access.jar"));
        Path filters = InstallationCopy.takeOut(home, "mortise-probabilistic", home.resolve("probabilistic.jar"));
        Path plugin = Files.copy(spare, home.resolve("plugins/access.jar"));
        try (ServerProcess server = start();
                RespClient admin = server.connect();
                RespClient alice = server.connect()) {
            admin.require("CONFIG", "SET", "requirepass", "secret");
            admin.require("ACL", "SETUSER", "alice", "on", ">a", "~*", "+@all", "-@write");
            alice.require("AUTH", "alice", "a");
            admin.require("MODULE", "LOAD", filters.toString());
            assertThat(alice.call("BF.ADD", "filter", "a").text()).startsWith("NOPERM");
            assertThat(alice.call("BF.EXISTS", "filter", "a")).hasToString(":0");
            admin.require("ACL", "SETUSER", "alice", "+bf.add");
            admin.require("MODULE", "UNLOAD", "bf");
            String users = admin.require("ACL", "LIST").toString();

            admin.require("MODULE", "LOAD", plugin.toString());
            assertThat(admin.require("ACL", "LIST")).hasToString(users);
            assertThat(alice.call("SET", "k", "v").text()).startsWith("NOPERM");

            admin.require("MODULE", "UNLOAD", "mortise-access");
            assertThat(List.of(admin.call("PING"), alice.call("GET", "k")))
                    .allMatch(reply -> reply.text().startsWith("DENIED"));
            try (RespClient stranger = server.connect()) {
                assertThat(stranger.read().text()).startsWith("DENIED");
                assertThat(stranger.awaitClose()).isTrue();
            }

            Files.copy(spare, home.resolve("plugins/returned.jar"));
            Await.until(
                    "the bundle is back",
                    Duration.ofSeconds(30),
                    () -> !admin.call("PING").isError());
            assertThat(admin.require("ACL", "LIST")).hasToString(users);
            assertThat(alice.call("SET", "k", "v").text()).startsWith("NOPERM");
            try (RespClient stranger = server.connect()) {
                assertThat(stranger.call("PING").text()).startsWith("NOAUTH");
            }
        }
    }

    private ServerProcess start() {
        String launcher = home.resolve("bin/mortise-server").toString();
        return ServerProcess.start(
                List.of(launcher, config.toString(), "--dir", home.toString(), "--io-threads", "1"), Map.of());
    }
}
