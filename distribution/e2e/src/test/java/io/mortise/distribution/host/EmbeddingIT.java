package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.host.StartupException;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.host.Mortise;
import io.mortise.testkit.Await;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddingIT {

    @Test
    void twoServersInOneJvmShareNothingAndLeaveNoThread(@TempDir Path withProbe, @TempDir Path empty) throws Exception {
        ProbeJar.write(withProbe.resolve("probe.jar"), 1);
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        try (Mortise first = start(withProbe);
                RespClient firstClient = RespClient.connect(first.port())) {
            firstClient.require("EVAL", "redis.call('SET', 'key', 'first')", 0);
            try (Mortise second = start(empty);
                    RespClient secondClient = RespClient.connect(second.port())) {
                assertThat(secondClient.call("EVAL", "return redis.call('GET', 'key')", 0))
                        .isEqualTo(Reply.Absent.NIL);
                assertThat(secondClient.call("PROBE.VERSION").isError()).isTrue();
            }
            assertThat(firstClient.call("GET", "key").text()).isEqualTo("first");
            assertThat(firstClient.call("PROBE.VERSION").integer()).isEqualTo(1);
        }

        Await.until(
                "no new thread is left",
                Duration.ofSeconds(10),
                () -> before.containsAll(Thread.getAllStackTraces().keySet()));
    }

    private static Mortise start(Path folder) throws IOException, StartupException {
        return Mortise.builder(TestOptions.home())
                .arguments("--port", Integer.toString(ScriptRun.freePort()), "--dir", folder.toString())
                .plugins(folder)
                .start();
    }
}
