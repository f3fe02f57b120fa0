package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mortise.distribution.cli.ProgramResult;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Wildcards in {@code bind}. Each server runs in a network namespace of its own, or else the test is skipped. */
class WildcardBindIT {

    private static final String NIO = "-Dio.netty.transport.noNative=true";

    @TempDir
    Path folder;

    /** Keeps the namespace alive, until its input ends. */
    private Process holder;

    @BeforeEach
    void makeNamespace() throws IOException {
        String script = "ip link set lo up && grep -q lo /proc/net/if_inet6 && echo && exec cat";
        holder = new ProcessBuilder("env", "unshare", "-Urn", "sh", "-c", script).start();
        assumeTrue(holder.getInputStream().read() == '\n', "cannot make a network namespace with IPv6");
    }

    @AfterEach
    void endNamespace() {
        holder.destroyForcibly().onExit().join();
    }

    @ParameterizedTest
    @CsvSource({
        "* -::*,        '', true,  true",
        "0.0.0.0 ::,    '', true,  true",
        "::*,           '', false, true",
        "*,             '', true,  false",
        "127.0.0.1 ::*, '', true,  true",
        "* -::*," + NIO + ", true,  true"
    })
    void onlyTheFamiliesThatAreNamedAreServed(String bind, String javaOptions, boolean ipv4, boolean ipv6)
            throws IOException {
        try (ScriptRun server = launch(javaOptions, "--bind", bind)) {
            awaitReady(server);
            assertThat(answers("127.0.0.1")).as("IPv4").isEqualTo(ipv4);
            assertThat(answers("::1")).as("IPv6").isEqualTo(ipv6);
        }
    }

    @Test
    void socketsThatCannotLeaveIpv4OutAreNotOpened() throws Exception {
        try (ScriptRun server = launch(NIO, "--bind", "::*")) {
            server.assertExit(1);
            assertThat(server.output()).anyMatch(line -> line.contains("would open every IPv4 address too"));
        }
    }

    @Test
    void theClusterBusLeavesIpv4OutToo() throws IOException {
        try (ScriptRun server = launch("", "--bind", "::*", "--cluster-enabled", "yes")) {
            awaitReady(server);
            ProgramResult.ofProgram("", "nsenter", inNamespace("mortise-cli"), "-h", "127.0.0.1", "-p", 16379, "PING");
            assertThat(server.output()).anyMatch(line -> line.contains("an IPv4 address that 'bind' does not name"));
        }
    }

    @Test
    @Tag("slow")
    void theConsoleLeavesIpv4OutToo() throws IOException {
        try (ScriptRun server = launch("", "--bind", "::*", "--console-port", "8080")) {
            awaitReady(server);
            assertThat(curl("http://[::1]:8080/")).contains("<title>Mortise");
            assertThat(curl("http://127.0.0.1:8080/")).isEmpty();
        }
    }

    @Test
    @Tag("slow")
    void protectedModeRefusesAConsoleSessionFromAnotherAddress() throws IOException {
        ProgramResult.ofProgram("", "nsenter", namespace(), "ip", "address", "add", "192.0.2.1/32", "dev", "lo")
                .success();
        try (ScriptRun server = launch("", "--bind", "* ::*", "--console-port", "8080")) {
            awaitReady(server);
            String answer = curl(
                    "-HOrigin: http://192.0.2.1:8080",
                    "-HConnection: Upgrade",
                    "-HUpgrade: websocket",
                    "-HSec-WebSocket-Version: 13",
                    "-HSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
                    "http://192.0.2.1:8080/resp");
            assertThat(answer).contains("-DENIED Mortise is in protected mode");
        }
    }

    private String curl(String... arguments) {
        return ProgramResult.ofProgram("", "nsenter", namespace(), "curl", "-sg", "--noproxy", "*", List.of(arguments))
                .out();
    }

    private List<Object> namespace() {
        return List.of("-t", holder.pid(), "-U", "-n", "--preserve-credentials");
    }

    private ScriptRun launch(String javaOptions, String... flags) throws IOException {
        List<Object> words = inNamespace("mortise-server");
        words.addAll(Servers.PERSISTENCE_OFF);
        words.addAll(List.of(flags));
        return ScriptRun.of(Path.of("nsenter"), folder, Map.of("JAVA_OPTS", javaOptions), words.toArray());
    }

    private static void awaitReady(ScriptRun server) {
        Await.until("the server is ready", Duration.ofMinutes(1), () -> {
            assertThat(server.process().isAlive())
                    .as("running after %s", server.output())
                    .isTrue();
            return server.output().stream().anyMatch(line -> line.contains("Ready to accept"));
        });
    }

    private boolean answers(String host) {
        return ProgramResult.ofProgram("", "nsenter", inNamespace("mortise-cli"), "-h", host, "PING")
                .out()
                .contains("PONG");
    }

    /** The arguments with which {@code nsenter} runs one of the server's programs. */
    private List<Object> inNamespace(String program) {
        Path script = TestOptions.home().resolve("bin").resolve(program).toAbsolutePath();
        List<Object> words = new ArrayList<>(namespace());
        words.add(script.toString());
        return words;
    }
}
