package io.mortise.distribution.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@WithServers
class StatusIT {

    @Test
    void infoHasTheFieldsThatClientsRead(Servers servers) {
        ServerProcess server = servers.mortise();
        try (RespClient client = server.connect()) {
            client.require("SET", "k", "v");

            assertThat(client.require("INFO").text().lines())
                    .startsWith("# Server", "redis_version:8.8.0")
                    .contains("process_id:" + server.pid(), "tcp_port:" + server.port())
                    .contains(
                            "redis_mode:standalone",
                            "loading:0",
                            "mem_aof_buffer:0",
                            "role:master",
                            "cluster_enabled:0")
                    .anyMatch(line -> line.matches("run_id:[0-9a-f]{40}"))
                    .anyMatch(line -> line.matches("mortise_version:\\d.*"))
                    .anyMatch(line -> line.matches("used_memory_human:[\\d.]+[BKMG]"))
                    .anyMatch(line -> line.startsWith("os:"))
                    .anyMatch(line -> line.startsWith("db0:keys=1,expires=0"));
        }
    }

    @Test
    void theFiguresOfDashboardsFollowWhatHappens(Servers servers) {
        ServerProcess server = servers.mortise();
        try (RespClient client = server.connect()) {
            client.require("CONFIG", "SET", "maxclients", 500);
            client.require("CONFIG", "RESETSTAT");
            client.require("SET", "k", "v", "EX", 1000);
            client.require("RPUSH", "list", "a", "b");
            long changes = Long.parseLong(server.info("persistence", "rdb_changes_since_last_save"));
            client.require("LMOVE", "list", "other", "LEFT", "LEFT");

            assertThat(server.info("persistence", "rdb_changes_since_last_save"))
                    .isEqualTo(String.valueOf(changes + 1));
            assertThat(server.info("clients", "maxclients")).isEqualTo("500");
            client.require("DEL", "list", "other");
            assertThat(server.info("keyspace", "db0")).matches("keys=1,expires=1,avg_ttl=(9\\d{5}|1000000)");
            client.require("FLUSHALL");
            assertThat(server.info("memory", "lazyfreed_objects")).isEqualTo("1");
            assertThat(server.info("memory", "lazyfree_pending_objects")).isEqualTo("0");
            Await.until(
                    "the traffic shows",
                    Duration.ofSeconds(20),
                    () -> Double.parseDouble(server.info("stats", "instantaneous_output_kbps")) > 0);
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

    /** Rate limiters use it as a sorted set's member, where two calls with one value would count as one. */
    @Test
    void timeHasMicrosecondsAndStandsStillInAScript(Servers servers) {
        try (RespClient client = servers.mortise().connect()) {
            assertThat(Stream.generate(() ->
                                    client.require("TIME").elements().get(1).integer())
                            .limit(20))
                    .doesNotHaveDuplicates()
                    .anyMatch(micros -> micros % 1000 != 0);
            String script =
                    "local first = redis.call('TIME')[2] for i = 1, 1e5 do end return first == redis.call('TIME')[2]";
            assertThat(client.require("EVAL", script, 0)).hasToString(":1");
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
