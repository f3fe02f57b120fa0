package io.mortise.distribution.cli;

import static io.mortise.distribution.cli.ProgramResult.ofMortiseCli;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mortise.client.ByteString;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Certificates;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code mortise-cli} against a Mortise that has TLS, a Unix socket, a second user and a plug-in. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class CommandLineIT {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    static Path folder;

    private static ServerProcess server;
    private static RespClient client;
    private static Certificates certificates;
    private static int tlsPort;

    @BeforeAll
    static void start() throws IOException {
        certificates = Certificates.create(folder);
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            tlsPort = free.getLocalPort();
        }
        List<String> flags = new ArrayList<>(certificates.serverFlags());
        flags.addAll(List.of("--tls-port", "" + tlsPort, "--unixsocket", socket()));
        Map<String, String> plugins =
                Map.of("MORTISE_PLUGINS", TestOptions.home().resolve("extras").toString());
        server = Servers.startMortise(Engine.HEAP, plugins, flags.toArray(String[]::new));
        client = server.connect();
        client.require("ACL", "SETUSER", "ann", "on", ">p@ss+/", "~*", "&*", "+@all");
    }

    @AfterAll
    static void stop() {
        client.close();
        server.close();
    }

    @BeforeEach
    void empty() {
        client.require("FLUSHALL");
    }

    @Test
    void jsonHasMapsAndQuotesTheirKeys() {
        String script = "redis.setresp(3); return {{map={[1]=true}}, {big_number='12'}, 'a\\n\\1'}";
        assertThat(ofMortiseCli("", "-p", server.port(), "--json", "EVAL", script, 0)
                        .success())
                .isEqualTo("[{\"1\":true},12,\"a\\n\\u0001\"]\n");
    }

    @Test
    void bigKeysMeasuresOtherTypesInBytesAndHeedsThePattern() {
        client.require("JSON.SET", "big:document", "$", "[1,2,3]");
        client.require("RPUSH", "big:list", 1, 2);
        client.require("RPUSH", "other", 1, 2, 3);
        assertThat(ofMortiseCli("", "-p", server.port(), "--bigkeys", "--pattern", "big:*")
                        .success())
                .contains("Sampled 2 keys", "list found \"big:list\" has 2 items")
                .containsPattern("ReJSON-RL found \"big:document\" has \\d+ bytes");
    }

    @Test
    void latencyPrintsOneSummaryIntoAPipe() {
        assertThat(ofMortiseCli("", "-p", server.port(), "--latency", "-i", "0.05")
                        .success())
                .matches("\\d+ [1-9]\\d* \\d+\\.\\d\\d [1-9]\\d*\n");
        assertThat(ofMortiseCli("", "-p", server.port(), "--latency", "-i", "0.05", "--json")
                        .success())
                .matches("\\{\"min\": \\d+, \"max\": \\d+, \"avg\": [\\d.]+, \"count\": \\d+}\n");
    }

    @Test
    void statPrintsALineAtEachIntervalUntilNobodyReads() {
        client.require("SET", "counted", 1);
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        OutputStream fourLines = new OutputStream() {
            @Override
            public void write(int next) throws IOException {
                if (printed.toString(UTF_8).chars().filter(each -> each == '\n').count() == 4) {
                    throw new IOException("Broken pipe");
                }
                printed.write(next);
            }
        };
        ofMortiseCli(Map.of(), InputStream.nullInputStream(), fourLines, "-p", server.port(), "--stat", "-i", "0.01");
        List<String> lines = printed.toString(UTF_8).lines().toList();
        assertThat(lines.get(1)).startsWith("keys       mem      clients blocked requests            connections");
        assertThat(lines.get(3))
                .matches(client.require("DBSIZE").integer()
                        + " +[\\d.]+[BKM] +\\d+ +0 +\\d+ \\(\\+[1-9]\\d*\\) +\\d+ *");
    }

    @Test
    void theScriptKeepsBytesInAnyLocaleAndPrintsNoWarning() {
        String script = "LC_ALL=C exec \"$0\" -p $1 --no-raw eval 'return ARGV' 0 \"$(printf '\\303\\251\\377')\" ''";
        Path program = TestOptions.home().resolve("bin/mortise-cli");

        assertThat(ProgramResult.ofProgram("", "sh", "-c", script, program.toString(), server.port()))
                .isEqualTo(new ProgramResult(0, "1) \"\\xc3\\xa9\\xff\"\n2) \"\"\n", ""));
        assertThat(ProgramResult.ofProgram("", program.toString(), "--version").success())
                .matches("mortise-cli \\d\\S+\n");
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "util-linux's script provides the terminal")
    void thePromptCompletesAndKeepsNoPassword() throws IOException {
        assumeTrue(
                ProgramResult.ofProgram("", "sh", "-c", "command -v script").status() == 0,
                "This test needs script on PATH");
        Path history = folder.resolve("history");
        String command = "stty cols 120 rows 40; exec '%s' -p %d"
                .formatted(TestOptions.home().resolve("bin/mortise-cli"), server.port());
        String keys = "auth ann p@ss+/\nselect 2\nmulti\ncl.thr\tann 1 1 1\ndiscard\necho \"a!!\\x41\"\nquit\n";

        String screen = ProgramResult.ofProgram(
                        keys,
                        "env",
                        "TERM=xterm",
                        "MORTISECLI_HISTFILE=" + history,
                        "script",
                        "-qec",
                        command,
                        "/dev/null")
                .success();

        assertThat(screen)
                .contains(":" + server.port() + "[2](TX)> ", "QUEUED", "\"a!!A\"")
                .doesNotContain("WARNING");
        assertThat(history)
                .content()
                .contains("select 2", "cl.throttle ann 1 1 1")
                .doesNotContain("p@ss");
        assertThat(Files.getPosixFilePermissions(history)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void helpDescribesTheOptionsAndAPluginsCommand() {
        assertThat(ofMortiseCli("", "--help").success()).contains("--askpass", "--cacert <file>", "--cluster help");
        assertThat(run("", "help", "cl.throttle").success()).contains("CL.THROTTLE key ", "summary: ");
        assertThat(run("", "help", "@list").success())
                .contains("LPUSH key element [element ...]")
                .doesNotContain("HSET");
        assertThat(run("", "--nonsense").failure()).contains("Unknown option: '--nonsense'");
    }

    @Test
    void everyWayToLogIn() {
        String uri = "redis://ann:p%40ss+%2F@127.0.0.1:" + server.port() + "/2";
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        assertThat(ofMortiseCli("", "-u", uri, "client", "info").success()).contains(" db=2 ", " user=ann ");
        assertThat(run("p@ss+/\nacl whoami\n", "--askpass", "--user", "ann"))
                .isEqualTo(new ProgramResult(0, "ann\n", ""));
        assertThat(ofMortiseCli(
                        Map.of("REDISCLI_AUTH", "p@ss+/"),
                        InputStream.nullInputStream(),
                        out,
                        "-p",
                        server.port(),
                        "--user",
                        "ann",
                        "acl",
                        "whoami"))
                .isEqualTo(new ProgramResult(0, "ann\n", ""));
    }

    @Test
    void noCommandRunsIfItsDatabaseIsRefused() {
        client.require("SET", "kept", 1);

        assertThat(run("", "-n", 99, "flushdb").failure()).startsWith("SELECT 99 failed: ERR");
        assertThat(client.call("DBSIZE").integer()).isOne();
    }

    @Test
    void theFirstErrorEndsTheInputIfAsked() {
        assertThat(run("incr a\nlpop a\nincr a\n", "-e").failure()).startsWith("1\nWRONGTYPE");
        assertThat(run("get 'a\nincr a\n", "-e").failure()).isEqualTo("Invalid argument(s)\n");
    }

    @Test
    void aFileFromWindowsRunsLikeAnyOther() {
        assertThat(run("\u00ef\u00bb\u00bfset a \"1\"\r\n\r\nincr a\r\nget a").success())
                .isEqualTo("OK\n2\n2\n");
    }

    @Test
    void tlsChecksTheServer() {
        List<Object> identity = List.of(
                "--cert",
                certificates.certFile().toString(),
                "--key",
                certificates.keyFile().toString());
        List<Object> tls = List.of("--tls", "-p", tlsPort, identity);

        assertThat(ofMortiseCli("", tls, "--cacert", certificates.caFile().toString(), "ping")
                        .success())
                .isEqualTo("PONG\n");
        assertThat(ofMortiseCli("", "-u", "rediss://127.0.0.1:" + tlsPort, identity, "--insecure", "--pipe")
                        .success())
                .contains("errors: 0");
        assertThat(ofMortiseCli("", tls, "ping").failure()).startsWith("Could not connect to 127.0.0.1:" + tlsPort);
    }

    @Test
    void aLargeLoadGoesThroughAUnixSocket() {
        String value = "v".repeat(200);
        String input = IntStream.range(0, 10_000)
                .mapToObj(key -> "set " + key + " " + value + "\nget " + key + "\n")
                .collect(joining());

        assertThat(ofMortiseCli(input, "-s", socket(), "--pipe").success()).endsWith("errors: 0, replies: 20000\n");
        assertThat(ofMortiseCli("", "-s", socket(), "--scan")
                        .success()
                        .lines()
                        .distinct()
                        .count())
                .isEqualTo(10_000);
        assertThat(ofMortiseCli("", "-s", socket() + "-gone", "ping").failure()).startsWith("Could not connect to ");
    }

    @Test
    void aLoadThatEndsWithinARequestTimesOut() {
        assertThat(run("*1\r\n$1000\r\n", "--pipe", "--pipe-timeout", "0.2").failure())
                .contains("No replies for");
    }

    @Test
    void aClosedOutputEndsAnEndlessRun() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();

        assertThat(ofMortiseCli(Map.of(), InputStream.nullInputStream(), closed, "-p", server.port(), "-r", -1, "ping"))
                .isEqualTo(new ProgramResult(1, "", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-2", "-3"})
    void aSubscriberSeesMessagesAndCanStillType(String protocol) throws IOException {
        Conversation user = new Conversation(protocol, "--csv");
        user.type("subscribe a b", "\"subscribe\",\"a\",1\n\"subscribe\",\"b\",2\n");
        client.require("PUBLISH", "b", "news");
        user.await("\"message\",\"b\",\"news\"\n");
        user.type("unsubscribe\nrpush list message a b\nlrange list 0 -1", ",0\n3\n\"message\",\"a\",\"b\"\n");

        assertThat(user.end().success()).hasLineCount(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"monitor", "psubscribe *"})
    void aStreamOfEventsLastsAsLongAsTheConnection(String command) throws IOException {
        Conversation user = new Conversation(List.of(command.split(" ")));
        user.await("\n");
        client.require("PUBLISH", "channel", "news");
        Await.until(
                "the event is shown", PATIENCE, () -> user.out.toString(UTF_8).contains("news"));
        killOthers();

        assertThat(user.end().failure()).contains("Error: ");
    }

    @Test
    void aNewConnectionHasTheOldOnesLoginDatabaseAndProtocol() throws IOException {
        Conversation user = new Conversation("--no-raw");
        user.type("auth ann p@ss+/\nhello 3\nmulti\nselect 4\nexec", "1) OK\n");
        killOthers();
        user.type("client info", "\n");

        assertThat(user.end().success()).contains(" db=4 ", " user=ann ", " resp=3");
    }

    @Test
    void theRestOfALostTransactionIsNotSent() throws IOException {
        Conversation user = new Conversation();
        user.type("multi\nincr a", "QUEUED\n");
        killOthers();
        user.type("incr b\nexec", "");

        assertThat(user.end().failure()).contains("transaction");
        assertThat(client.call("DBSIZE").integer()).isZero();
    }

    /** Closes every other connection, and lets them be idle. */
    private static void killOthers() {
        client.require("CLIENT", "KILL", "SKIPME", "yes");
        Await.until(
                "they are gone",
                PATIENCE,
                () -> client.require("CLIENT", "LIST").text().lines().count() == 1);
        Await.elapsed(Duration.ofMillis(300));
    }

    private static String socket() {
        return folder.resolve("socket").toString();
    }

    private static ProgramResult run(String input, Object... arguments) {
        return ofMortiseCli(input, "-p", server.port(), List.of(arguments));
    }

    /** A run whose input comes a line at a time. */
    private static final class Conversation {
        private final ByteArrayOutputStream out = new ByteArrayOutputStream();
        private final OutputStream keyboard;
        private final CompletableFuture<ProgramResult> outcome;

        Conversation(Object... arguments) throws IOException {
            Pipe pipe = Pipe.open();
            keyboard = Channels.newOutputStream(pipe.sink());
            outcome = CompletableFuture.supplyAsync(
                    () -> ofMortiseCli(
                            Map.of(),
                            Channels.newInputStream(pipe.source()),
                            out,
                            "-p",
                            server.port(),
                            List.of(arguments)),
                    task -> new Thread(task).start());
        }

        void type(String lines, String endOfAnswer) throws IOException {
            keyboard.write((lines + "\n").getBytes(UTF_8));
            await(endOfAnswer);
        }

        void await(String ending) {
            Await.until(
                    "the output ends in " + ByteString.of(ending),
                    PATIENCE,
                    () -> out.toString(UTF_8).endsWith(ending));
        }

        ProgramResult end() throws IOException {
            keyboard.close();
            return outcome.join();
        }
    }
}
