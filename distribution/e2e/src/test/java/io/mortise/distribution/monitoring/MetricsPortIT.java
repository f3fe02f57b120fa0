package io.mortise.distribution.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class MetricsPortIT {

    @Test
    void theMetricsPortServesFiguresAndChecks() throws IOException {
        int port;
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        try (ServerProcess server =
                        Servers.startMortise(Engine.HEAP, Map.of(), "--metrics-port", String.valueOf(port));
                RespClient client = server.connect()) {
            client.require("SET", "k", "v");
            assertThat(fetch(port, "/metrics").lines())
                    .contains("mortise_keyspace_keys{name=\"db0\"} 1", "mortise_commandstats_calls{name=\"set\"} 1");
            assertThat(fetch(port, "/health")).isEqualTo("alive\n");
            assertThat(fetch(port, "/ready")).isEqualTo("ready\n");
        }
    }

    private static String fetch(int port, String path) throws IOException {
        try (InputStream body =
                URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
