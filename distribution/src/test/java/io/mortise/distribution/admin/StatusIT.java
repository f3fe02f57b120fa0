package io.mortise.distribution.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Engine;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Await;
import io.mortise.testkit.ServerProcess;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@WithServers
class StatusIT {

    @Test
    void infoHasTheFieldsThatClientsRead(Servers servers) {
        ServerProcess server = servers.mortise();
        try (RespClient client = server.connect()) {
            client.require("SET", "k", "v");

            assertThat(client.require("INFO").text().lines())
                    .startsWith("# Server", "redis_version:7.4.0")
                    .contains("process_id:" + server.pid(), "tcp_port:" + server.port())
                    .contains("redis_mode:standalone", "loading:0", "role:master", "cluster_enabled:0")
                    .anyMatch(line -> line.matches("run_id:[0-9a-f]{40}"))
                    .anyMatch(line -> line.matches("mortise_version:\\d.*"))
                    .anyMatch(line -> line.matches("used_memory_human:[\\d.]+[BKMG]"))
                    .anyMatch(line -> line.startsWith("os:"))
                    .anyMatch(line -> line.startsWith("db0:keys=1,expires=0"));
        }
    }

    @Test
    void timeIsTheTimeOfDay(Servers servers) {
        try (RespClient client = servers.mortise().connect()) {
            long before = System.currentTimeMillis();
            List<Reply> time = client.require("TIME").elements();

            assertThat(time.get(0).integer() * 1000 + time.get(1).integer() / 1000)
                    .isBetween(before, System.currentTimeMillis());
        }
    }

    @Test
    void shutdownStopsTheProcessWithoutAReply() {
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of());
                RespClient client = server.connect()) {
            client.send(Request.of("SHUTDOWN", "NOSAVE", "NOW"));

            assertThat(client.awaitClose()).isTrue();
            Await.until(
                    "the process ends",
                    Duration.ofSeconds(20),
                    () -> ProcessHandle.of(server.pid()).isEmpty());
        }
    }
}
