package io.mortise.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisClient;
import io.mortise.client.RespClient;
import io.mortise.host.Mortise;
import io.mortise.testkit.EmbeddedServer;
import io.mortise.throttle.Throttle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedIT {

    @RegisterExtension
    static final EmbeddedServer SERVER = new EmbeddedServer().withBundleOf(Throttle.class);

    @TempDir
    Path folder;

    @Test
    void theReadmesExampleRunsWithNoFlagsEndsByItselfAndLeavesNoFile() throws Exception {
        Matcher example =
                Pattern.compile("(?s)```java\n(.*?)```").matcher(Files.readString(Path.of("../../README.md")));
        assertThat(example.find()).isTrue();

        assertGreets(example.group(1));
    }

    @Test
    void theReleasedReadmesExampleStillRuns() throws Exception {
        assertGreets(Files.readString(Path.of("../e2e/src/test/resources/released/021339e/programs/Example.java.txt")));
    }

    private void assertGreets(String example) throws Exception {
        ExampleProgram.assertGreets(example, System.getProperty("java.class.path"), folder);
    }

    @Test
    void theExtensionServesTheBundleUnderTest() {
        try (RespClient client = SERVER.connect()) {
            assertThat(client.require("CL.THROTTLE", "user", 15, 30, 60)).hasToString("[:0, :16, :15, :-1, :2]");
        }
    }

    @Test
    void aClientOnTheProgramsOwnNettyIsServed() {
        try (RedisClient lettuce = RedisClient.create("redis://127.0.0.1:" + SERVER.port())) {
            assertThat(lettuce.connect().sync().ping()).isEqualTo("PONG");
        }
    }

    @Test
    void dataInANamedFolderOutlastsTheServer() throws Exception {
        for (int run = 1; run <= 2; run++) {
            try (Mortise server = Mortise.builder()
                            .arguments("--dir", folder.toString())
                            .start();
                    RespClient client = RespClient.connect(server.port())) {
                assertThat(client.require("INCR", "runs").integer()).isEqualTo(run);
            }
        }
    }

    @Test
    void aPluginThatIsRefusedEndsTheStart() throws Exception {
        Path jar = Files.writeString(folder.resolve("bad.jar"), "no jar");

        assertThatThrownBy(Mortise.builder().plugin(jar)::start).hasMessageContainingAll("bad.jar", "damaged");
    }
}
