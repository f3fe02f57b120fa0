package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Certificates;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What starts Redis or Valkey starts Mortise, and what cannot is explained in plain words. */
@Tag("slow")
class ExistingConfigsIT {

    private static final Path SERVER =
            TestOptions.home().resolve("bin/mortise-server").toAbsolutePath();

    @TempDir
    Path folder;

    @Test
    void theSettingsOfRedis8AndValkeyAreAccepted() throws IOException {
        Path config = write("valkey.conf", """
                array-slice-size 4096
                dual-channel-replication-enabled no
                rdb-version-check strict
                hide-user-data-from-log yes
                primaryuser copier
                primaryauth gardengate
                commandlog-execution-slower-than 123
                maxmemory-policy allkeys-lrm
                notify-keyspace-events KEgoc
                """);
        try (ServerProcess server = start(config);
                RespClient client = server.connect()) {
            assertThat(List.of(
                            "masteruser",
                            "masterauth",
                            "slowlog-log-slower-than",
                            "maxmemory-policy",
                            "notify-keyspace-events"))
                    .map(name -> setting(client, name))
                    .containsExactly("copier", "gardengate", "123", "allkeys-lrm", "gocKE");
            assertThat(server.log())
                    .contains(
                            "no effect in Mortise: array-slice-size, dual-channel-replication-enabled, rdb-version-check");
        }
    }

    @Test
    void aSettingWithoutEffectShowsRedissDefault() {
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of());
                RespClient client = server.connect()) {
            assertThat(List.of(
                            "repl-diskless-sync-delay",
                            "active-expire-effort",
                            "lazyfree-lazy-user-del",
                            "slave-ignore-maxmemory",
                            "oom-score-adj-values"))
                    .map(name -> setting(client, name))
                    .containsExactly("5", "1", "no", "yes", "0 200 800");
        }
    }

    @Test
    void aSentinelTakesValkeysNameForTheRebootPeriod() throws IOException {
        Path config = write("sentinel.conf", """
                sentinel monitor shop 127.0.0.1 %d 2
                SENTINEL primary-reboot-down-after-period shop 7
                """.formatted(ScriptRun.freePort()));
        try (ServerProcess server = start(config, "--sentinel");
                RespClient client = server.connect()) {
            assertThat(config).content().contains("reboot-down-after-period shop 7");
            client.require("SENTINEL", "SET", "shop", "primary-reboot-down-after-period", "9");
            assertThat(config)
                    .content()
                    .containsOnlyOnce("reboot-down-after-period")
                    .contains("period shop 9");
        }
    }

    @Test
    void rulesAndRenamesMayNameCommandsThatOnlyRedisHas() throws IOException {
        write("users.acl", """
                user default on nopass ~* &* +@all
                user shop on >shopword ~shop:* +@all -pfselftest -script|debug -module|loadex -pfdebug -@array
                """);
        Path config = write("redis.conf", "aclfile users.acl\nrename-command PFDEBUG \"\"\n");
        try (ServerProcess server = start(config);
                RespClient client = server.connect()) {
            assertThat(client.require("ACL", "LIST").toString())
                    .contains("-pfselftest -script|debug -module|loadex -pfdebug -@array");
            assertThat(client.call("ACL", "SETUSER", "shop", "-flushal").text()).contains("Unknown command");
        }
    }

    @Test
    void thoseRulesAndRenamesHoldOnceAPluginBringsTheCommand() throws Exception {
        Path plugins = Files.createDirectory(folder.resolve("plugins"));
        try (ServerProcess server = Servers.startMortise(
                        Engine.HEAP,
                        Map.of("MORTISE_PLUGINS", plugins.toString()),
                        "--user shop on nopass +@all -pfselftest",
                        "--rename-command PFSELFTEST selftest");
                RespClient client = server.connect()) {
            Path jar = folder.resolve("probe.jar");
            ProbeJar.write(jar, 1);
            Files.move(jar, plugins.resolve("probe.jar"));
            Await.until(
                    "the plug-in is loaded",
                    Duration.ofMinutes(1),
                    () -> !client.call("SELFTEST").isError());
            assertThat(client.call("PFSELFTEST").text()).startsWith("ERR unknown command");
            client.require("AUTH", "shop", "any");
            assertThat(client.call("SELFTEST").text()).startsWith("NOPERM");
        }
    }

    @Test
    void aRewriteRefusesAPatternThatTheConfigFileCannotHold() throws IOException {
        Path config = write("redis.conf", "hz 10\n");
        try (ServerProcess server = start(config);
                RespClient client = server.connect()) {
            client.require("ACL", "SETUSER", "shop", new byte[] {'~', (byte) 0xe4});
            assertThat(client.call("CONFIG", "REWRITE").text()).contains("'shop' is not UTF-8 text");
            assertThat(config).hasContent("hz 10");
        }
    }

    @Test
    void quotesAloneSwitchSavingOff() {
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of(), "--save 5 5", "--save", "\"\"");
                RespClient client = server.connect()) {
            assertThat(setting(client, "save")).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"no, 0", "yes, 1"})
    void aServerThatDoesNotSaveNeedsNoDbfilename(String appendOnly, int keysAfterRestart) throws IOException {
        Path config = write("redis.conf", "save \"\"\ndbfilename \"\"\nappendonly " + appendOnly);
        try (ServerProcess server = start(config);
                RespClient client = server.connect()) {
            client.require("SET", "k", "v");
            assertThat(client.call("SAVE").text()).contains("'dbfilename' is empty");
            assertThat(server.terminate()).isZero();
        }
        try (ServerProcess server = start(config);
                RespClient client = server.connect()) {
            assertThat(client.call("DBSIZE")).hasToString(":" + keysAfterRestart);
        }
    }

    @Test
    void saveRulesNeedADbfilename() throws Exception {
        assertThat(refusal("--dbfilename", "")).singleElement().asString().contains("'dbfilename' is empty");
    }

    @ParameterizedTest
    @CsvSource({"no, true", "yes, false"})
    void theConfigMayComeFromStandardInput(String daemonize, boolean hyphenFirst) throws Exception {
        int port = ScriptRun.freePort();
        List<Object> arguments = new ArrayList<>(List.of("--port", port, "--maxclients", 77));
        arguments.add(hyphenFirst ? 0 : arguments.size(), "-");
        try (ScriptRun launch = ScriptRun.of(SERVER, folder, Map.of(), arguments.toArray())) {
            try (OutputStream input = launch.process().getOutputStream()) {
                input.write(("maxclients 5\ntimeout 99\ndaemonize " + daemonize).getBytes(StandardCharsets.UTF_8));
            }
            if (daemonize.equals("yes")) {
                launch.assertExit(0);
            } else {
                launch.awaitAnswer(port);
            }
            try (RespClient client = RespClient.connect(port)) {
                List<String> values = List.of(setting(client, "timeout"), setting(client, "maxclients"));
                String pid = client.require("INFO", "server").text().replaceAll("(?s).*process_id:(\\d+).*", "$1");
                ProcessHandle server = ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
                server.destroyForcibly();
                assertThat(values).containsExactly("99", "77");
            }
        }
    }

    @Test
    void allBadLinesAreReportedAtOnce() throws Exception {
        assertThat(refusal(write("a.conf", "prot 1\nhz 10\nmaxmemory lots\nlogfile \"open\n")))
                .hasSize(3);
        assertThat(refusal(write("b.conf", "user ann +nothing\nuser bob onn\n")))
                .hasSize(2);
    }

    @Test
    void aFolderIsNoConfigFile() throws Exception {
        assertThat(refusal(folder)).containsExactly("Cannot read the config file " + folder + ": Is a directory");
    }

    /** Even root cannot create a file in {@code /proc}. */
    @Test
    void anUnwritableDirIsExplainedInPlainWords() throws Exception {
        assumeTrue(Files.isDirectory(Path.of("/proc/self")), "needs /proc");
        assertThat(refusal("--dir", "/proc"))
                .singleElement()
                .asString()
                .startsWith("Cannot write to the folder /proc")
                .doesNotContain("java.", "Exception");
    }

    @Test
    void aNoBreakSpaceInAnAclFileIsNamed() throws Exception {
        write("users.acl", "user shop on\u00a0>shopword\n");
        assertThat(refusal("--aclfile", "users.acl"))
                .singleElement()
                .asString()
                .contains("users.acl:1", "no-break", "U+00A0")
                .doesNotContain("shopword");
    }

    @Test
    void hiddenUserDataStaysOutOfTheLog() throws Exception {
        String script = "error(redis.call('GET', 'k'))";
        write("appendonly.aof", resp("SET", "k", "private-value") + resp("EVAL", script, "0"));
        Path plugins = Files.createDirectory(folder.resolve("plugins"));
        ProbeJar.write(plugins.resolve("probe.jar"), 1);
        List<String> command =
                List.of(SERVER.toString(), "--dir", folder.toString(), "--hide-user-data-from-log", "yes");
        try (ServerProcess server = ServerProcess.start(command, Map.of("MORTISE_PLUGINS", plugins.toString()));
                RespClient client = server.connect()) {
            client.call("PROBE.FAIL", "k");
            assertThat(server.log())
                    .contains("(1 so far): (redacted)", "IllegalStateException")
                    .doesNotContain("private-value", "on purpose");
            client.require("CONFIG", "SET", "hide-user-data-from-log", "no");
            client.call("PROBE.FAIL", "k");
            assertThat(server.log()).contains("on purpose");
        }
    }

    @Test
    void oldTlsVersionsBesideANewOneStayOff() throws IOException {
        List<String> flags = new ArrayList<>(Certificates.create(folder).serverFlags());
        flags.addAll(List.of("--tls-port", "any", "--tls-protocols", "TLSv1.1 TLSv1.2"));
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of(), flags.toArray(String[]::new))) {
            assertThat(server.log()).contains("names TLSv1.1, which stays off", "Listening for TLS");
        }
    }

    @Test
    void anUnknownGroupForTheUnixSocketStopsTheStart() throws Exception {
        assertThat(refusal("--unixsocket", "s", "--unixsocketgroup", "no-such-group"))
                .singleElement()
                .asString()
                .contains("there is no group 'no-such-group'");
    }

    private Path write(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }

    private ServerProcess start(Path config, String... flags) {
        List<String> command =
                new ArrayList<>(List.of(SERVER.toString(), config.toString(), "--dir", folder.toString()));
        command.addAll(List.of(flags));
        return ServerProcess.start(command, Map.of());
    }

    /** The lines that explain a failed start, without those of the log, which begin with the time. */
    private List<String> refusal(Object... arguments) throws Exception {
        List<Object> all = new ArrayList<>(List.of(arguments));
        all.addAll(List.of("--port", "any"));
        try (ScriptRun launch = ScriptRun.of(SERVER, folder, Map.of(), all.toArray())) {
            launch.assertExit(1);
            return launch.output().stream()
                    .filter(line -> !line.matches("\\d{4}-.*"))
                    .toList();
        }
    }

    private static String setting(RespClient client, String name) {
        return client.require("CONFIG", "GET", name).elements().get(1).text();
    }

    private static String resp(String... words) {
        StringBuilder text = new StringBuilder("*" + words.length + "\r\n");
        for (String word : words) {
            text.append("$" + word.length() + "\r\n" + word + "\r\n");
        }
        return text.toString();
    }
}
