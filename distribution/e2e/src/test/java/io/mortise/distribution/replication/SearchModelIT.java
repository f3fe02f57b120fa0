package io.mortise.distribution.replication;

import static io.mortise.distribution.replication.ReplicationChecks.awaitCaughtUp;
import static io.mortise.distribution.replication.ReplicationChecks.follow;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares random queries with a scan of a model, through writes, expiry, a crash and a failover. Meanwhile another client
 * keeps rewriting some keys, each between two known versions. A query must find such a key if both versions match, and may
 * return it only in a version that matches.
 */
class SearchModelIT {

    private static final List<String> WORDS = List.of("red", "rod", "road", "blue", "glue", "hat", "hut");
    private static final List<String> TAGS = List.of("a", "ab", "b", "c");
    private static final int KEYS = 150;
    private static final int CONTESTED_KEYS = 10;
    private static final int ROUNDS = Integer.getInteger("length", 150);

    private final Random random = new Random(TestOptions.seed());
    private final Map<String, Item> items = new HashMap<>();
    private final Map<String, List<Item>> contested = new HashMap<>();

    @TempDir
    Path folder;

    private record Item(String text, String tag, int number) {
        Request store(String key) {
            return Request.of("HSET", key, "text", text, "tag", tag, "number", number);
        }

        boolean hasWord(Predicate<String> test) {
            return Arrays.stream(text.split(" ", -1)).anyMatch(test);
        }
    }

    private record Condition(String query, Predicate<Item> test) {}

    @Test
    void queriesEqualAScanThroughWritesExpiryACrashAndAFailover() throws IOException {
        IntStream.range(0, CONTESTED_KEYS)
                .forEach(number -> contested.put("contested:" + number, List.of(item(), item())));
        try (ServerProcess replica = start("replica", Engine.MAPDB)) {
            try (ServerProcess primary = start("primary", Engine.HEAP);
                    RespClient client = primary.connect()) {
                client.require("FT.CREATE", "items", "SCHEMA", "text", "TEXT", "tag", "TAG");
                client.require("FT.ALIASADD", "index", "items");
                client.require("FT.ALTER", "items", "SCHEMA", "ADD", "number", "NUMERIC");
                writeAndCompare(primary);
            }
            try (ServerProcess afterCrash = start("primary", Engine.CHRONICLE)) {
                follow(replica, afterCrash);
                writeAndCompare(afterCrash);
                awaitCaughtUp(replica, afterCrash);
            }
            try (RespClient client = replica.connect()) {
                compare(client);
                client.require("REPLICAOF", "NO", "ONE");
            }
            writeAndCompare(replica);
        }
    }

    private void writeAndCompare(ServerProcess server) {
        AtomicBoolean running = new AtomicBoolean(true);
        try (RespClient client = server.connect();
                RespClient rival = server.connect()) {
            rewriteContested(rival, 0);
            CompletableFuture<Void> rewriting = CompletableFuture.runAsync(() -> {
                for (int turn = 1; running.get(); turn++) {
                    rewriteContested(rival, turn % 2);
                }
            });
            try {
                for (int round = 0; round < ROUNDS; round++) {
                    write(client);
                    write(client);
                    compare(client);
                }
            } finally {
                running.set(false);
                rewriting.join();
            }
        }
    }

    private void rewriteContested(RespClient client, int version) {
        contested.forEach((key, versions) -> assertThat(
                        client.call(versions.get(version).store(key)).isError())
                .isFalse());
    }

    private void write(RespClient client) {
        String key = "item:" + random.nextInt(KEYS);
        String other = "item:" + random.nextInt(KEYS);
        switch (items.containsKey(key) ? random.nextInt(6) : -1) {
            case 0 -> {
                client.require("DEL", key);
                items.remove(key);
            }
            case 1 -> {
                client.require("PEXPIRE", key, 2);
                Await.elapsed(Duration.ofMillis(4));
                items.remove(key);
            }
            case 2 -> {
                client.require("RENAME", key, other);
                items.put(other, items.remove(key));
            }
            default -> {
                items.put(key, item());
                assertThat(client.call(items.get(key).store(key)).isError()).isFalse();
            }
        }
    }

    private void compare(RespClient client) {
        Condition condition = condition(3);
        List<Reply> reply = client.require(
                        "FT.SEARCH",
                        "index",
                        condition.query(),
                        "RETURN",
                        3,
                        "text",
                        "tag",
                        "number",
                        "LIMIT",
                        0,
                        1000,
                        "TIMEOUT",
                        0,
                        "DIALECT",
                        2)
                .elements();
        Map<String, Item> found = new HashMap<>();
        for (int index = 1; index < reply.size(); index += 2) {
            List<Reply> fields = reply.get(index + 1).elements();
            found.put(
                    reply.get(index).text(),
                    new Item(fields.get(1).text(), fields.get(3).text(), (int)
                            fields.get(5).integer()));
        }
        assertThat(reply.get(0).integer()).as(condition.query()).isEqualTo(found.size());
        contested.forEach((key, versions) -> {
            Item returned = found.remove(key);
            List<Item> matching = versions.stream().filter(condition.test()).toList();
            if (returned != null || matching.size() == versions.size()) {
                assertThat(returned)
                        .as("%s in %s", key, condition.query())
                        .isIn(matching.isEmpty() ? List.of("nothing") : matching);
            }
        });
        Map<String, Item> expected = new HashMap<>(items);
        expected.values().removeIf(condition.test().negate());
        assertThat(found).as(condition.query()).isEqualTo(expected);
    }

    private Condition condition(int depth) {
        String word = oneOf(WORDS);
        String next = oneOf(WORDS);
        String tag = oneOf(TAGS);
        int least = random.nextInt(100);
        int most = least + random.nextInt(60);
        int kind = random.nextInt(depth == 0 ? 7 : 14);
        return switch (kind) {
            case 0 -> new Condition(word, item -> item.hasWord(word::equals));
            case 1 ->
                new Condition(
                        word.substring(0, 2) + "*", item -> item.hasWord(own -> own.startsWith(word.substring(0, 2))));
            case 2 ->
                new Condition("*" + word.substring(1), item -> item.hasWord(own -> own.endsWith(word.substring(1))));
            case 3 ->
                new Condition(
                        "\"" + word + " " + next + "\"",
                        item -> (" " + item.text() + " ").contains(" " + word + " " + next + " "));
            case 4 -> new Condition("@tag:{" + tag + "}", item -> item.tag().equals(tag));
            case 5 ->
                new Condition(
                        "@tag:{" + tag + "* | c}",
                        item -> item.tag().startsWith(tag) || item.tag().equals("c"));
            case 6 ->
                new Condition(
                        "@number:[(" + least + " " + most + "]",
                        item -> item.number() > least && item.number() <= most);
            default -> combined(kind % 3, condition(depth - 1), condition(depth - 1));
        };
    }

    private static Condition combined(int kind, Condition one, Condition other) {
        return switch (kind) {
            case 0 -> new Condition("-(" + one.query() + ")", one.test().negate());
            case 1 ->
                new Condition(
                        "(" + one.query() + " " + other.query() + ")",
                        one.test().and(other.test()));
            default ->
                new Condition(
                        "(" + one.query() + " | " + other.query() + ")",
                        one.test().or(other.test()));
        };
    }

    private Item item() {
        String text =
                Stream.generate(() -> oneOf(WORDS)).limit(1 + random.nextInt(5)).collect(Collectors.joining(" "));
        return new Item(text, oneOf(TAGS), random.nextInt(100));
    }

    private String oneOf(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private ServerProcess start(String name, Engine engine) throws IOException {
        String dir = Files.createDirectories(folder.resolve(name)).toString();
        return Servers.startMortise(engine, Map.of(), "--dir", dir, "--appendonly", "yes");
    }
}
