package io.mortise.distribution.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** With the launcher's own flags, the heap follows the data. */
class HeapResizeIT {

    private static final long MEGABYTE = 1 << 20;

    @Test
    void anIdleServerGivesFlushedMemoryBack() {
        try (ServerProcess server =
                        Servers.startMortise(Engine.HEAP, Map.of("JAVA_OPTS", "-Xmx1g"), "--appendonly", "no");
                RespClient client = server.connect()) {
            String value = "x".repeat(100_000);
            for (int key = 0; key < 4000; key++) {
                client.require("SET", key, value);
            }
            assertThat(heapBytes(server)).isGreaterThan(380 * MEGABYTE);

            client.require("FLUSHALL");
            Await.until("the heap has shrunk", Duration.ofSeconds(90), () -> heapBytes(server) < 250 * MEGABYTE);
        }
    }

    private static long heapBytes(ServerProcess server) {
        return Long.parseLong(server.info("memory", "jvm_heap_committed"));
    }
}
