package io.mortise.testkit.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.TestServer;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Named steps that start from an empty server and new connections. */
record TableCase(String name, List<Step> steps) {
    /** Plays the steps, and fails if a reply is not the recorded one. */
    void verify(Path file, Engine engine, TestServer server) {
        assertThat(steps).as("steps of '%s'", name).isNotEmpty();
        String differences = play(server).entrySet().stream()
                .filter(played -> !played.getKey().accepts(played.getValue()))
                .filter(played -> !(engine.mayDiffer(played.getKey().request())
                        && played.getValue().startsWith("\"")))
                .map(played -> describe(file, played.getKey(), played.getValue()))
                .collect(joining());
        if (!differences.isEmpty()) {
            throw new AssertionError(name + differences);
        }
    }

    private static String describe(Path file, Step step, String reply) {
        String expected = step.expectation().map(Expectation::text).orElse("nothing yet; run with -Drecord");
        return "%n%s:%d: %s%n  recorded: %s%n  actual:   %s"
                .formatted(file, step.line(), step.source(), expected, reply);
    }

    /** Plays the steps, and returns the text of the reply to each one that does not block. */
    Map<Step, String> play(TestServer server) {
        Map<String, RespClient> connections = new HashMap<>();
        Map<Step, String> replies = new LinkedHashMap<>();
        try {
            for (Step step : steps) {
                RespClient client = connections.computeIfAbsent(step.connection(), absent -> server.connect());
                step.delay().ifPresent(Await::elapsed);
                if (step.blocks()) {
                    block(step, client, server);
                } else {
                    replies.put(step, exchange(step, client));
                }
            }
            return replies;
        } finally {
            connections.values().forEach(RespClient::close);
        }
    }

    private static String exchange(Step step, RespClient client) {
        try {
            if (!step.request().arguments().isEmpty()) {
                client.send(step.request());
            }
            String reply = step.order().normalize(client.read()).toString();
            if (step.closes()) {
                assertThat(client.awaitClose())
                        .as("closed after line %d", step.line())
                        .isTrue();
            }
            // Some errors end in a space, which editors would strip from the table.
            return reply.replaceFirst(" $", "\\\\x20");
        } catch (UncheckedIOException e) {
            throw new AssertionError("No reply to line " + step.line() + ": " + step.source(), e);
        }
    }

    private static void block(Step step, RespClient client, TestServer server) {
        int before = blockedClients(server);
        client.send(step.request());
        Await.until("line " + step.line() + " blocks", Duration.ofSeconds(10), () -> blockedClients(server) > before);
    }

    private static int blockedClients(TestServer server) {
        return Integer.parseInt(server.info("clients", "blocked_clients"));
    }
}
