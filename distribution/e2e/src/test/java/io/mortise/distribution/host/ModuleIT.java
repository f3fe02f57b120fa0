package io.mortise.distribution.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.host.plugin.Probe;
import io.mortise.host.Mortise;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModuleIT {

    private static final int UPGRADES = 100;

    @TempDir
    Path folder;

    @Test
    void loadingIsOffByDefaultAndListingIsNot() {
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of());
                RespClient client = server.connect()) {
            assertThat(client.call("MODULE", "LOAD", "a.jar").text()).startsWith("ERR MODULE command not allowed");
            assertThat(client.call("MODULE", "UNLOAD", "a").text()).contains("enable-module-command");
            assertThat(client.call("MODULE", "LOAD", "a.jar", "CONTENT", "").text())
                    .contains("enable-module-command");
            assertThat(client.require("MODULE", "LIST").toString()).contains("\"name\", \"mortise-geo\"");
        }
    }

    @Test
    void aPluginIsLoadedListedAndUnloadedWithItsSubscriptions() throws Exception {
        Path jar = folder.resolve("probe.jar");
        try (ServerProcess server = start();
                RespClient client = server.connect()) {
            assertThat(client.call("MODULE", "LOAD", jar.toString()).text()).endsWith("no such file");
            ProbeJar.write(jar, 2);
            client.require("MODULE", "LOAD", jar.toString());
            assertThat(client.require("MODULE", "LIST").toString())
                    .contains("\"probe\", \"ver\", :20000, \"version\", \"2.0.0\", \"state\", \"active\"");
            assertThat(client.call("TIME").text()).isEqualTo("ERR guarded by version 2");
            client.require("ACL", "SETUSER", "default", "resetkeys", "~mine");
            assertThat(client.call("PROBE.RUN", "EXISTS", "mine")).hasToString(":0");
            assertThat(client.call("PROBE.RUN", "EXISTS", "other").text()).startsWith("NOPERM");
            assertThat(client.call("PROBE.FAIL", "other").text()).startsWith("NOPERM");
            assertThat(client.require("ACL", "LOG").toString()).contains("\"context\", \"module\"");

            client.require("MODULE", "UNLOAD", "probe");

            assertThat(client.call("PROBE.VERSION").text()).startsWith("ERR unknown command");
            assertThat(client.call("TIME").isError()).isFalse();
            assertThat(client.call("MODULE", "UNLOAD", "mortise-geo").text()).contains("no such module");
        }
    }

    @Test
    void aJarInTheRequestIsLoadedAndARefusedOneIsListedWithTheReason() throws Exception {
        Path jar = folder.resolve("probe.jar");
        ProbeJar.write(jar, 2);
        byte[] content = Files.readAllBytes(jar);
        try (ServerProcess server = start();
                RespClient client = server.connect()) {
            assertThat(client.call("MODULE", "LOAD", "../a.jar", "CONTENT", content)
                            .text())
                    .contains("must be a file name");
            assertThat(client.call("MODULE", "LOAD", "a.jar", "CONTENT", "no zip")
                            .text())
                    .contains("the jar is damaged");
            assertThat(client.require("MODULE", "REFUSALS").toString()).contains("a.jar", "the jar is damaged");

            client.require("MODULE", "LOAD", "a.jar", "CONTENT", content);

            assertThat(client.require("PROBE.SECOND").integer()).isEqualTo(2);
            assertThat(client.require("MODULE", "REFUSALS").elements()).isEmpty();
            assertThat(client.require("COMMAND", "LIST", "FILTERBY", "MODULE", "probe")
                            .toString())
                    .contains("probe.second")
                    .doesNotContain("\"get\"");
        }
    }

    @Test
    void upgradesUnderLoadFailNoRequestAndTheOldClassLoadersAreCollected() throws Exception {
        List<Path> versions = List.of(folder.resolve("1.jar"), folder.resolve("2.jar"));
        ProbeJar.write(versions.get(0), 1);
        ProbeJar.write(versions.get(1), 2);
        Path jar = Files.copy(versions.get(0), folder.resolve("probe.jar"));
        AtomicBoolean done = new AtomicBoolean();
        try (ServerProcess server = start();
                RespClient client = server.connect()) {
            client.require("MODULE", "LOAD", jar.toString());
            CompletableFuture<Integer> load = CompletableFuture.supplyAsync(() -> request(server, done));
            try {
                for (int upgrade = 1; upgrade <= UPGRADES; upgrade++) {
                    Files.copy(versions.get(upgrade % 2), jar, StandardCopyOption.REPLACE_EXISTING);
                    client.require("MODULE", "LOAD", jar.toString());
                    assertThat(client.require("PROBE.SECOND").integer()).isEqualTo(upgrade % 2 + 1);
                }
            } finally {
                done.set(true);
            }

            assertThat(load.join()).isGreaterThan(UPGRADES);
            Await.until("one version is left", Duration.ofSeconds(30), () -> loadedVersions(server) == 1);
        }
    }

    @Test
    void aHomeWithoutSomeBundlesServesTheRestAndAnEngineCanBeAPlugin() throws Exception {
        Path bundles = Files.createDirectory(folder.resolve("bundles"));
        Path plugins = Files.createDirectory(folder.resolve("plugins"));
        try (Stream<Path> shipped = Files.list(TestOptions.home().resolve("bundles"))) {
            for (Path jar : shipped.toList()) {
                String name = jar.getFileName().toString();
                if (!name.startsWith("mortise-geo")) {
                    Files.copy(jar, (name.startsWith("mortise-heap") ? plugins : bundles).resolve(name));
                }
            }
        }
        try (Mortise server = Mortise.builder(folder)
                        .arguments("--port", "any", "--dir", folder.toString(), "--enable-module-command", "local")
                        .start();
                RespClient client = RespClient.connect(server.port())) {
            assertThat(client.call("GEOPOS", "key").text()).startsWith("ERR unknown command");
            assertThat(client.call("MODULE", "UNLOAD", "mortise-heap").text()).endsWith("its engine is in use");
            assertThat(client.require("ZADD", "key", 1, "member").integer()).isOne();
        }
    }

    private static ServerProcess start() {
        return Servers.startMortise(Engine.HEAP, Map.of(), "--enable-module-command", "local");
    }

    /** Returns how many rounds of requests were answered. */
    private static int request(ServerProcess server, AtomicBoolean done) {
        List<Request> round = List.of(Request.of("PROBE.VERSION"), Request.of("PROBE.SECOND"), Request.of("INCR", "n"));
        int rounds = 0;
        try (RespClient client = server.connect()) {
            for (; !done.get(); rounds++) {
                assertThat(client.pipeline(round)).noneMatch(Reply::isError);
            }
        }
        return rounds;
    }

    /** Counts the class loaders that hold the probe's class after a full collection. */
    private static long loadedVersions(ServerProcess server) {
        diagnose(server, "GC.run");
        return diagnose(server, "VM.class_hierarchy")
                .lines()
                .filter(line -> line.contains(Probe.class.getName() + "/"))
                .count();
    }

    private static String diagnose(ServerProcess server, String command) {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        try (InputStream output = new ProcessBuilder(jcmd.toString(), Long.toString(server.pid()), command)
                .redirectErrorStream(true)
                .start()
                .getInputStream()) {
            return new String(output.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
