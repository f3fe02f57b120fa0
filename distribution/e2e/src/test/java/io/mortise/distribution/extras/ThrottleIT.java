package io.mortise.distribution.extras;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.PluginBuild;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThrottleIT {

    private static final Path GUIDE = Path.of("../../docs/plugins.md");
    private static final Path SHIPPED =
            Path.of("../../modules/extras/throttle/src/main/java/io/mortise/throttle/Throttle.java");

    @Test
    void theGuideShowsTheShippedSource() throws IOException {
        assertThat(SHIPPED).hasContent(tutorialSource().replace("com.example.throttle", "io.mortise.throttle"));
    }

    @Test
    void theGuidesBundleBuildsAgainstTheApiJarAloneAndServesOnceDroppedIn(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(folder.resolve("Throttle.java"), tutorialSource());
        Path jar = new PluginBuild(folder, "mortise-api-*")
                .compile(List.of(source))
                .bundle("throttle");
        Path plugins = Files.createDirectory(folder.resolve("plugins"));
        try (ServerProcess server = start(plugins);
                RespClient client = server.connect()) {
            Files.copy(jar, plugins.resolve("throttle.jar"));
            Await.until("it loads", Duration.ofSeconds(30), () -> server.log().contains("Loaded plug-in"));

            assertThat(client.call("CL.THROTTLE", "user", 15, 30, 60)).hasToString("[:0, :16, :15, :-1, :2]");
        }
    }

    @Test
    void theJarInTheZipServes() {
        try (ServerProcess server = start(TestOptions.home().resolve("extras"));
                RespClient client = server.connect()) {
            assertThat(client.call("CL.THROTTLE", "user", 15, 30, 60)).hasToString("[:0, :16, :15, :-1, :2]");
        }
    }

    private static ServerProcess start(Path plugins) {
        return Servers.startMortise(Engine.HEAP, Map.of("MORTISE_PLUGINS", plugins.toString()));
    }

    private static String tutorialSource() throws IOException {
        Matcher block = Pattern.compile("(?s)```java\n(.*?)```").matcher(Files.readString(GUIDE));
        assertThat(block.find()).isTrue();
        return block.group(1);
    }
}
