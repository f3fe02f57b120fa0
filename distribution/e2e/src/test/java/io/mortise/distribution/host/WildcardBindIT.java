package io.mortise.distribution.host;

import static io.mortise.distribution.host.NetworkNamespace.REMOTE;
import static io.mortise.distribution.host.NetworkNamespace.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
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

    @AutoClose
    private NetworkNamespace network;

    @BeforeEach
    void makeNamespace() throws IOException {
        network = new NetworkNamespace();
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
            network.cli("-h", "127.0.0.1", "-p", 16379, "PING");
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
        try (ScriptRun server = launch("", "--bind", "* ::*", "--console-port", "8080")) {
            awaitReady(server);
            String answer = curl(
                    "-HOrigin: http://" + REMOTE + ":8080",
                    "-HConnection: Upgrade",
                    "-HUpgrade: websocket",
                    "-HSec-WebSocket-Version: 13",
                    "-HSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
                    "http://" + REMOTE + ":8080/resp");
            assertThat(answer).contains("-DENIED Mortise is in protected mode");
        }
    }

    private String curl(String... arguments) {
        return network.run("curl", "-sg", "--noproxy", "*", List.of(arguments));
    }

    private ScriptRun launch(String javaOptions, String... flags) throws IOException {
        return network.launchServer(folder, javaOptions, flags);
    }

    private boolean answers(String host) {
        return network.cli("-h", host, "PING").contains("PONG");
    }
}
