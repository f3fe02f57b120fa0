package io.mortise.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
@Timeout(60)
class ScriptRunnerTest {

    private final List<String> events = new ArrayList<>();

    @Test
    void statusOneIsTriedTenTimesAndStatusTwoOnce(@TempDir Path folder) throws InterruptedException {
        Path runs = folder.resolve("runs");
        run(60_000, "printf 1 >>\"$0\"; exit 1", runs.toString());
        run(60_000, "printf 2 >>\"$0\"; exit 2", runs.toString());
        assertThat(runs).hasContent("11111111112");
        assertThat(events).containsExactly("-script-error /bin/sh 0 1", "-script-error /bin/sh 0 2");
    }

    @Test
    void oneThatRunsTooLongIsKilled() throws InterruptedException {
        run(20, "exec sleep 100", "name");
        assertThat(events.get(0)).startsWith("-script-timeout /bin/sh");
        assertThat(events).endsWith("-script-error /bin/sh 9 0");
    }

    private void run(long longestRun, String text, String argument) throws InterruptedException {
        ScriptRunner scripts = new ScriptRunner(longestRun, 0);
        scripts.run("/bin/sh", List.of("-c", text, argument));
        while (!scripts.jobs().isEmpty()) {
            scripts.advance((type, message) -> events.add(type + " " + message));
            Thread.sleep(2);
        }
    }
}
