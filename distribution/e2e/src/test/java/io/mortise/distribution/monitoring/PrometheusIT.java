package io.mortise.distribution.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.mortise.client.RespClient;
import io.mortise.distribution.cli.ProgramResult;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped alert rules and dashboard, with the {@code prometheus} and {@code promtool} on {@code PATH}. */
@Tag("slow")
final class PrometheusIT {

    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path shipped = TestOptions.home().resolve("monitoring").toAbsolutePath();
    private final Path rules = shipped.resolve("prometheus-alerts.yml");
    private final List<AutoCloseable> started = new ArrayList<>();
    private final List<String> targets = new ArrayList<>();

    @TempDir
    Path folder;

    private int prometheusPort;

    @BeforeEach
    void requirePrometheus() {
        boolean isRequired = Boolean.parseBoolean(System.getenv("MORTISE_REQUIRE_PEERS"));
        assumeTrue(
                isRequired
                        || ProgramResult.ofProgram("", "sh", "-c", "command -v promtool")
                                        .status()
                                == 0,
                "Prometheus is not on PATH");
    }

    @AfterEach
    void stopAll() throws Exception {
        for (AutoCloseable process : started) {
            process.close();
        }
    }

    @Test
    void eachAlertFiresOnItsFaultAndNotOtherwise() throws IOException {
        Path cases = folder.resolve("alerts-test.yml");
        try (InputStream content = requireNonNull(getClass().getResourceAsStream("/monitoring/alerts-test.yml"))) {
            Files.copy(content, cases);
        }
        Files.copy(rules, folder.resolve(rules.getFileName()));
        assertThat(Files.readString(cases)).contains(matches("Mortise[A-Z]\\w+", Files.readString(rules)));
        assertThat(ProgramResult.ofProgram("", "promtool", "test", "rules", cases.toString())
                        .success())
                .contains("SUCCESS");
    }

    @Test
    void everyQueryFindsItsDataOnRealServersAndFaultsRaiseAlerts() throws IOException {
        ServerProcess primary = scraped("--appendonly", "yes", "--maxmemory", "1gb", "--repl-diskless-sync-delay", "0");
        scraped("--replicaof", "127.0.0.1", "" + primary.port());
        ServerProcess node = scraped("--cluster-enabled", "yes", "--cluster-port", "" + ServerProcess.freePort());
        startSentinelOf(primary);
        startPrometheus();

        try (RespClient client = primary.connect();
                RespClient nodeClient = node.connect()) {
            awaitResult("count(up == 1) == " + targets.size());
            awaitResult("ALERTS{alertname=\"MortiseClusterDown\"}");
            nodeClient.require("CLUSTER", "ADDSLOTSRANGE", 0, 16383);
            client.require("SET", "k", "v");
            List<String> queries = JSON.readTree(
                            shipped.resolve("grafana-dashboard.json").toFile())
                    .findValuesAsText("expr");
            assertThat(queries).hasSizeGreaterThan(20);
            for (String query : queries) {
                Await.until("there is data for " + query, PATIENCE, () -> {
                    client.require("MGET", "k", "missing");
                    assertThat(client.call("INCR", "k").isError()).isTrue();
                    return !query(query.replace("$instance", ".+").replace("$__rate_interval", "1m"))
                            .isEmpty();
                });
            }
        }
        matches("mortise_\\w+", Files.readString(rules)).forEach(this::awaitResult);
        awaitResult("absent(ALERTS{alertname!=\"MortiseNotReady\"})"); // A lone sentinel is never ready.
        assertThat(api("metadata").properties())
                .hasSizeGreaterThan(150)
                .filteredOn(metric ->
                        !metric.getValue().path(0).path("type").asText().matches("counter|gauge"))
                .isEmpty();

        primary.close();

        for (String alert : List.of("MortiseDown", "MortiseReplicaLinkDown", "MortiseSentinelPrimaryDown")) {
            awaitResult("ALERTS{alertname=\"" + alert + "\"}");
        }
        assertThat(api("rules").findValuesAsText("health")).containsOnly("ok");
    }

    private ServerProcess scraped(String... flags) throws IOException {
        String[] all = Stream.concat(Stream.of(flags), Stream.of("--metrics-port", newTarget()))
                .toArray(String[]::new);
        ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of(), all);
        started.add(server);
        return server;
    }

    /** With a quorum of two, it never fails over. */
    private void startSentinelOf(ServerProcess primary) throws IOException {
        Path config = Files.write(
                folder.resolve("sentinel.conf"),
                List.of(
                        "metrics-port " + newTarget(),
                        "sentinel monitor shop 127.0.0.1 " + primary.port() + " 2",
                        "sentinel down-after-milliseconds shop 2000"));
        String program = TestOptions.home()
                .resolve("bin/mortise-sentinel")
                .toAbsolutePath()
                .toString();
        started.add(ServerProcess.start(List.of(program, config.toString()), Map.of()));
    }

    private String newTarget() throws IOException {
        int port = ServerProcess.freePort();
        targets.add("'127.0.0.1:" + port + "'");
        return Integer.toString(port);
    }

    private void startPrometheus() throws IOException {
        prometheusPort = ServerProcess.freePort();
        Path config = Files.write(
                folder.resolve("prometheus.yml"),
                List.of(
                        "global: {scrape_interval: 2s, evaluation_interval: 1s}",
                        "rule_files: ['" + rules + "']",
                        "scrape_configs: [{job_name: mortise, static_configs: [{targets: " + targets + "}]}]"));
        Process prometheus = new ProcessBuilder(
                        "prometheus",
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("tsdb"),
                        "--web.listen-address=127.0.0.1:" + prometheusPort)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("prometheus.log").toFile())
                .start();
        started.add(() -> prometheus.destroyForcibly().waitFor());
    }

    private void awaitResult(String query) {
        Await.until(
                "there is a result for " + query, PATIENCE, () -> !query(query).isEmpty());
    }

    private JsonNode query(String query) {
        return api("query?query=" + URLEncoder.encode(query, UTF_8)).path("result");
    }

    /** Returns an empty node while Prometheus starts, and for a query that it refuses. */
    private JsonNode api(String path) {
        try (InputStream body = URI.create("http://127.0.0.1:" + prometheusPort + "/api/v1/" + path)
                .toURL()
                .openStream()) {
            return JSON.readTree(body).path("data");
        } catch (IOException noAnswer) {
            return JSON.missingNode();
        }
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
    }
}
