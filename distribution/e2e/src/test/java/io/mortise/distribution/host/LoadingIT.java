package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.TestOptions;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class LoadingIT {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void clientsSeeProgressAndAStopLeavesTheFilesAsTheyAre(boolean bySignal, @TempDir Path folder) throws Exception {
        Path data = Files.createDirectory(folder.resolve("data"));
        // Each pair copies 24 MB, so the whole would take many seconds.
        String slowPair = encode("COPY", "big", "copy", "REPLACE") + encode("SETBIT", "copy", 1, 1);
        String padding = encode("SET", "padding", "x".repeat(100));
        String commands = encode("SETRANGE", "big", 24 << 20, "x") + (slowPair + padding.repeat(50)).repeat(5000);
        Path file = Files.writeString(data.resolve("appendonly.aof"), commands);
        int port = ScriptRun.freePort();
        Path script = TestOptions.home().resolve("bin/mortise-server").toAbsolutePath();

        try (ScriptRun server = ScriptRun.of(script, folder, Map.of(), "--dir", data, "--port", port)) {
            Await.until("it loads", Duration.ofMinutes(1), () -> isLoading(port));
            try (RespClient client = RespClient.connect(port)) {
                assertThat(client.call("INFO", "persistence").text()).contains("loading:1", "loading_loaded_perc:");
                if (bySignal) {
                    server.process().destroy();
                } else {
                    client.send(Request.of("SHUTDOWN", "SAVE"));
                }
                server.assertExit(0);
            }
            assertThat(server.output()).anyMatch(line -> line.contains("Loading was cut short"));
        }
        try (Stream<Path> files = Files.list(data)) {
            assertThat(files).containsExactly(file);
        }
        assertThat(file).hasSize(commands.length());
    }

    @Test
    void aClientThatConnectsAsSoonAsItCanIsNotRefusedForAShortStart(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("appendonly.aof"), encode("SET", "key", "loaded"));
        int port = ScriptRun.freePort();
        Path script = TestOptions.home().resolve("bin/mortise-server").toAbsolutePath();

        try (ScriptRun server =
                ScriptRun.of(script, folder, Map.of(), "--dir", folder, "--port", port, "--appendonly", "no")) {
            AtomicReference<String> first = new AtomicReference<>();
            Await.until("it listens", Duration.ofMinutes(1), () -> {
                try (RespClient client = RespClient.connect(port)) {
                    first.set(client.call("GET", "key").toString());
                    return true;
                } catch (UncheckedIOException notListeningYet) {
                    return false;
                }
            });
            assertThat(first.get()).as("%s", server.output()).isEqualTo("\"loaded\"");
        }
    }

    private static boolean isLoading(int port) {
        try (RespClient client = RespClient.connect(port)) {
            return client.call("GET", "big").toString().startsWith("-LOADING");
        } catch (UncheckedIOException notListeningYet) {
            return false;
        }
    }

    private static String encode(Object... words) {
        return new String(Request.of(words).encode(), StandardCharsets.UTF_8);
    }
}
