package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.host.plugin.LeakyExtension;
import io.mortise.distribution.host.plugin.Probe;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PluginIT {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @TempDir
    Path plugins;

    @Test
    void aJarAnswersOnceDroppedInIsReplacedWithoutAGapAndGoesWhenDeleted() throws Exception {
        Path jar = plugins.resolve("probe.jar");
        try (ServerProcess server = start();
                RespClient client = server.connect()) {
            ProbeJar.write(jar, 1);
            Await.until(
                    "the plug-in answers",
                    PATIENCE,
                    () -> !client.call("PROBE.VERSION").isError());
            assertThat(version(client)).isEqualTo(1);

            ProbeJar.write(jar, 2);
            Await.until("the old version is gone", PATIENCE, () -> {
                assertThat(version(client)).isIn(1L, 2L);
                return server.log().contains("Unloaded plug-in probe 1.0.0");
            });
            assertThat(version(client)).isEqualTo(2);

            Files.delete(jar);
            Await.until(
                    "the command is gone",
                    PATIENCE,
                    () -> client.call("PROBE.VERSION").isError());
            assertThat(client.call("PROBE.VERSION").text()).startsWith("ERR unknown command");
        }
    }

    @Test
    void aBadReplacementIsRefusedWithItsCauseAndTheOldVersionKeepsServing() throws Exception {
        Path jar = plugins.resolve("probe.jar");
        ProbeJar.write(jar, 1);
        try (ServerProcess server = start();
                RespClient client = server.connect()) {
            Files.writeString(jar, "no jar");
            awaitLog(server, "Refused plug-in probe.jar: the jar is damaged");
            assertThat(version(client)).isEqualTo(1);

            ProbeJar.write(jar, Probe.FAILS_TO_ACTIVATE);
            awaitLog(server, "Refused plug-in probe.jar: its component");
            assertThat(server.log()).contains("unlucky version");
            assertThat(version(client)).isEqualTo(1);
        }
    }

    @Test
    void aReplacementThatTheKernelRefusesLeavesTheOldVersionServing() throws Exception {
        Path jar = plugins.resolve("probe.jar");
        ProbeJar.write(jar, 1);
        try (ServerProcess server = start();
                RespClient client = server.connect()) {
            ProbeJar.write(jar, LeakyExtension.FAILS_TO_START);
            awaitLog(server, "Refused plug-in probe.jar: Bundle probe failed to start");
            ProbeJar.write(jar, LeakyExtension.CLAIMS_GET);
            awaitLog(server, "Refused plug-in probe.jar: Bundle probe declares command 'get'");

            assertThat(version(client)).isEqualTo(1);
            assertThat(client.call("TIME").text()).isEqualTo("ERR guarded by version 1");
            assertThat(server.log()).containsOnlyOnce("Loaded plug-in").doesNotContain("Unloaded");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {LeakyExtension.FAILS_TO_START, LeakyExtension.CLAIMS_GET})
    void theServerStartsWithoutAPluginThatIsRefused(int version) throws Exception {
        ProbeJar.write(plugins.resolve("probe.jar"), version);
        try (ServerProcess server = start();
                RespClient client = server.connect()) {
            awaitLog(server, "Refused plug-in probe.jar");

            assertThat(client.call("PROBE.VERSION").text()).startsWith("ERR unknown command");
            assertThat(client.call("TIME").isError()).isFalse();
            assertThat(client.call("GET", "key").isError()).isFalse();
        }
    }

    @Test
    void aHandlerThatThrowsGivesAnErrorAndALogEntryAndItsKeyStaysUsable() throws Exception {
        ProbeJar.write(plugins.resolve("probe.jar"), 1);
        try (ServerProcess server = start();
                RespClient client = server.connect();
                RespClient other = server.connect()) {
            client.require("SET", "key", "a");

            assertThat(client.call("PROBE.FAIL", "key").toString()).startsWith("-ERR");

            assertThat(server.log()).contains("the probe failed on purpose").containsIgnoringCase("probe.fail");
            other.require("APPEND", "key", "b");
            assertThat(client.call("GET", "key").text()).isEqualTo("ab");
        }
    }

    @Test
    void aSettingWaitsForAPluginThatIsDamagedAndIsStoredSoThatItCanWaitAgain(@TempDir Path folder) throws Exception {
        Files.writeString(plugins.resolve("probe.jar"), "no jar");
        Path jar = folder.resolve("good.jar");
        ProbeJar.write(jar, LeakyExtension.HAS_A_SETTING);
        Path config = Files.writeString(
                folder.resolve("mortise.conf"), "enable-module-command local\nplugin-setting probe-limit 5\n");
        String launcher = TestOptions.home()
                .resolve("bin/mortise-server")
                .toAbsolutePath()
                .toString();
        try (ServerProcess server = ServerProcess.start(
                        List.of(launcher, config.toString()), Map.of("MORTISE_PLUGINS", plugins.toString()));
                RespClient client = server.connect()) {
            assertThat(server.log()).contains("line 2: 'probe-limit' has no effect until a plug-in");
            client.require("MODULE", "LOAD", jar.toString());
            assertThat(client.require("CONFIG", "GET", "probe-limit")
                            .elements()
                            .get(1)
                            .text())
                    .isEqualTo("5");

            client.require("CONFIG", "SET", "probe-limit", 6);
            client.require("CONFIG", "REWRITE");
            assertThat(config)
                    .content()
                    .contains("\nplugin-setting probe-limit 6\n")
                    .containsOnlyOnce("plugin-setting");
        }
    }

    private ServerProcess start() {
        return Servers.startMortise(Engine.HEAP, Map.of("MORTISE_PLUGINS", plugins.toString()));
    }

    private static long version(RespClient client) {
        return client.require("PROBE.VERSION").integer();
    }

    private static void awaitLog(ServerProcess server, String text) {
        Await.until("the log says: " + text, PATIENCE, () -> server.log().contains(text));
    }
}
