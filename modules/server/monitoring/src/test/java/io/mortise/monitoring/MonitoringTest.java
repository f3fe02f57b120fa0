package io.mortise.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.TestServer;
import io.mortise.testkit.server.WithServer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@WithServer
final class MonitoringTest {

    @Test
    void callsFailuresAndRefusalsAreCountedExactly(TestServer server) {
        try (RespClient client = server.connect()) {
            client.require("CONFIG", "RESETSTAT");
            client.pipeline(Collections.nCopies(5000, Request.of("INCR", "n")));
            client.call("INCR");
            client.call("LPUSH", "n", "x");
            client.call("BLPOP", "none", "0.01");

            assertThat(server.info("commandstats", "cmdstat_incr"))
                    .matches("calls=5000,usec=[1-9].*rejected_calls=1,failed_calls=0");
            assertThat(server.info("commandstats", "cmdstat_lpush")).matches("calls=1,.*failed_calls=1");
            assertThat(server.info("commandstats", "cmdstat_blpop")).startsWith("calls=1,");
            assertThat(server.info("errorstats", "errorstat_WRONGTYPE")).isEqualTo("count=1");
            assertThat(server.info("stats", "total_error_replies")).isEqualTo("2");
            assertThat(server.info("latencystats", "latency_percentiles_usec_incr"))
                    .matches("p50=.*,p99=.*,p99.9=.*");
            assertThat(client.call("LATENCY", "HISTOGRAM", "lpush").toString())
                    .matches("\\[\"lpush\", \\[\"calls\", :1, \"histogram_usec\", \\[:\\d+, :1]]]");
        }
    }

    @Test
    void aFastCommandThatIsSlowReachesTheSlowLogAfterManyQuickCalls(TestServer server) {
        int members = 150_000;
        try (RespClient client = server.connect()) {
            List<String> pairs = IntStream.range(0, 2 * members)
                    .mapToObj(index -> index % 2 == 0 ? index + ".123456789" : "member:" + index)
                    .toList();
            client.require("ZADD", "source", pairs);
            IntStream.range(0, 6).forEach(key -> client.require("COPY", "source", key));
            client.pipeline(Collections.nCopies(5000, Request.of("ZPOPMIN", "absent")));
            client.require("SLOWLOG", "RESET");

            client.pipeline(IntStream.range(0, 6)
                    .mapToObj(key -> Request.of("ZPOPMIN", key, members))
                    .toList());

            assertThat(client.require("SLOWLOG", "GET").elements())
                    .filteredOn(entry -> entry.toString().contains("ZPOPMIN"))
                    .hasSize(6);
        }
    }

    @Test
    void anErrorThatEndsAScriptIsCountedOnce(TestServer server) {
        try (RespClient client = server.connect()) {
            client.require("CONFIG", "RESETSTAT");
            client.call("EVAL", "return redis.call('select', 99)", 0);
            client.call("EVAL_RO", "return redis.call('set', 'k', 'v')", 0);
            client.call("EVAL", "redis.pcall() return redis.error_reply('OWN fault')", 0);

            assertThat(server.info("errorstats", "errorstat_ERR")).isEqualTo("count=3");
            assertThat(server.info("errorstats", "errorstat_OWN")).isEqualTo("count=1");
            assertThat(server.info("commandstats", "cmdstat_set")).matches("calls=0,.*rejected_calls=1,failed_calls=0");
            assertThat(server.info("commandstats", "cmdstat_eval")).matches("calls=2,.*failed_calls=2");
        }
    }

    @Test
    void theLatencyGraphHasABarForASpike(TestServer server) {
        try (RespClient client = server.connect()) {
            client.require("LATENCY", "RESET");
            client.require("CONFIG", "SET", "latency-monitor-threshold", 1);
            client.require("EVAL", "for i = 1, 3e6 do end", 0);

            assertThat(client.require("LATENCY", "GRAPH", "command").text())
                    .containsPattern("^command - high \\d+ ms, low \\d+ ms \\(all time high \\d+ ms\\)\n")
                    .containsPattern("\\d+ s ago +\\d+ ms #{50}\n");
        }
    }

    @Test
    void monitorsAndTheSlowLogShowCommandsButNoPasswords(TestServer server) {
        try (RespClient client = server.connect();
                RespClient monitor = server.connect()) {
            client.require("CONFIG", "SET", "slowlog-log-slower-than", "0");
            monitor.require("MONITOR");
            client.call("SET", "a\r\n\"b", "é" + "x".repeat(200));
            client.call("CONFIG", "SET", "misspelt-password", "hunter2");
            client.call("HELLO", "2", "AUTH", "default", "hunter2");

            assertThat(monitor.read().toString()).contains("[0 127.0.0.1:", "SET", "xc3", "xa9");
            assertThat(monitor.read().toString())
                    .contains("HELLO", "(redacted)")
                    .doesNotContain("hunter2");
            assertThat(client.call("SLOWLOG", "GET", "3").toString())
                    .contains("\"misspelt-password\", \"(redacted)\"", "... (74 more bytes)")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void hotKeyTrackingEndsAfterItsDurationAndCountsAScriptOnce(TestServer server) {
        try (RespClient client = server.connect()) {
            client.pipeline(List.of(
                    Request.of("MULTI"),
                    Request.of("HOTKEYS", "START", "METRICS", 2, "CPU", "NET", "DURATION", 1),
                    Request.of("EVAL", "return redis.call('incr', KEYS[1])", 1, "n"),
                    Request.of("EXEC")));
            Await.until(
                    "the tracking ends",
                    Duration.ofMinutes(1),
                    () -> server.info("hotkeys", "hotkeys-tracking-active").equals("0"));

            assertThat(client.require("HOTKEYS", "GET").toString())
                    .containsPattern("\"by-cpu-time-us\", \\[\"n\", :[1-9]")
                    .contains("\"by-net-bytes\", [\"n\", :73]");
            client.require("HOTKEYS", "RESET");
        }
    }

    @Test
    void aPauseHoldsWritesAndExpiryButNotReads(TestServer server) {
        try (RespClient client = server.connect();
                RespClient writer = server.connect()) {
            client.require("MULTI");
            client.require("SET", "brief", "1", "PX", "1");
            client.require("CLIENT", "PAUSE", "60000", "WRITE");
            client.require("EXEC");
            writer.send(Request.of("SET", "k", "v"));
            Await.until(
                    "the writer waits",
                    Duration.ofSeconds(10),
                    () -> server.info("clients", "blocked_clients").equals("1"));
            Await.elapsed(Duration.ofMillis(5));

            assertThat(client.call("EXISTS", "k", "brief")).hasToString(":0");
            assertThat(client.call("DBSIZE")).hasToString(":1");
            client.require("CLIENT", "UNPAUSE");
            assertThat(writer.read()).hasToString("+OK");

            client.require("CLIENT", "PAUSE", "20");
            assertThat(writer.call("GET", "k")).hasToString("\"v\"");
        }
    }
}
