package io.mortise.distribution.released;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.PluginBuild;
import io.mortise.distribution.fixture.Servers;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.paged.PagedEngine;
import io.mortise.testkit.EmbeddedServer;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of a release's docs, against today's jars. {@code EmbeddedIT} runs the embedding example. */
final class ReleasedProgramsIT {

    private final Release release = Release.FIRST;

    @TempDir
    Path folder;

    @Test
    void theTutorialsJarAsBuiltAgainstTheReleaseServes() throws IOException {
        assertThrottles(release.file("throttle.jar"));
    }

    @Test
    void theTutorialCompilesWithItsTestAndServes() throws Exception {
        PluginBuild build = new PluginBuild(folder);
        Path jar = build.compile(release.copySources(folder, "Throttle")).bundle("throttle");
        build.withJarsOf(EmbeddedServer.class, RespClient.class, Test.class)
                .compile(release.copySources(folder, "ThrottleTest"));

        assertThrottles(jar);
    }

    @Test
    void theEngineExampleCompilesAndHoldsData() throws Exception {
        Path jar = new PluginBuild(folder)
                .embedding(PagedEngine.class)
                .embedding(EncodingRules.class)
                .compile(release.copySources(folder, "SlateEngine", "SlateRecords"))
                .bundle("slate");

        try (ServerProcess server = startWith(jar, "--storage-engine", "slate");
                RespClient client = server.connect()) {
            client.require("SET", "greeting", "hello");
            client.require("RPUSH", "list", "a", "b");

            assertThat(server.info("storage", "storage_engine")).isEqualTo("slate");
            assertThat(client.require("GET", "greeting").text()).isEqualTo("hello");
            assertThat(client.require("LRANGE", "list", 0, -1)).hasToString("[\"a\", \"b\"]");
        }
    }

    private void assertThrottles(Path jar) throws IOException {
        try (ServerProcess server = startWith(jar);
                RespClient client = server.connect()) {
            assertThat(client.call("CL.THROTTLE", "user", 0, 1, 3600))
                    .as(server.log())
                    .hasToString("[:0, :1, :0, :-1, :3600]");
            assertThat(client.call("CL.THROTTLE", "user", 0, 1, 3600).toString())
                    .startsWith("[:1, :1, :0, ");
        }
    }

    private ServerProcess startWith(Path jar, String... flags) throws IOException {
        Path plugins = Files.createDirectory(folder.resolve("plugins"));
        Files.copy(jar, plugins.resolve(jar.getFileName()));
        return Servers.startMortise(Engine.HEAP, Map.of("MORTISE_PLUGINS", plugins.toString()), flags);
    }
}
