package io.mortise.distribution.concurrency;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.ConcurrentClients;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Keys are named in random order, so a server that locked them as they come would also deadlock here. */
@WithServers
@ParameterizedClass
@EnumSource(Engine.class)
final class AtomicityIT {
    private static final List<String> KEYS =
            IntStream.range(0, 8).mapToObj(index -> "key:" + index).toList();
    private static final List<Integer> ITEMS = IntStream.range(0, 20).boxed().toList();

    private final RespClient observer;
    private final ConcurrentClients clients;

    AtomicityIT(Engine engine, Servers servers) {
        ServerProcess server = servers.mortise(engine);
        observer = server.connect();
        clients = new ConcurrentClients(server);
    }

    @AfterEach
    void disconnect() {
        observer.close();
    }

    @Test
    void nobodySeesPartOfAnMsetDelFlushOrSwap() throws Exception {
        clients.add(3, (client, random) -> burst(client, () -> setAll(random)))
                .add(1, (client, random) -> client.require("DEL", shuffledKeys(random)))
                .add(1, (client, random) -> client.require(random.nextBoolean() ? "FLUSHDB" : "FLUSHALL"))
                .add(1, (client, random) -> client.require("SWAPDB", 0, 1))
                .add(
                        3,
                        (client, random) -> assertThat(burst(client, () -> Request.of("MGET", shuffledKeys(random))))
                                .allSatisfy(values -> assertThat(values.elements())
                                        .containsOnly(values.elements().get(0))))
                .add(
                        1,
                        (client, random) ->
                                assertThat(integers(client, "DBSIZE")).isSubsetOf(0, KEYS.size()))
                .run();
    }

    @Test
    void renamedKeyHasExactlyOneNameAtAllTimes() throws Exception {
        observer.require("SET", KEYS.get(0), "token");

        clients.add(4, (client, random) -> burst(client, () -> Request.of("RENAME", key(random), key(random))))
                .add(
                        2,
                        (client, random) ->
                                assertThat(integers(client, "EXISTS", KEYS)).containsOnly(1))
                .add(
                        1,
                        (client, random) ->
                                assertThat(integers(client, "DBSIZE")).containsOnly(1))
                .run();

        assertThat(observer.call("MGET", KEYS).leaves()).containsExactly(ByteString.of("token"));
    }

    @Test
    void movedMemberIsAlwaysInOneSet() throws Exception {
        observer.require("SADD", KEYS.get(0), ITEMS);

        clients.add(
                        4,
                        (client, random) -> burst(
                                client,
                                () -> Request.of("SMOVE", key(random), key(random), random.nextInt(ITEMS.size()))))
                .add(
                        3,
                        (client, random) -> assertThat(integers(client, "SUNIONSTORE", "union", KEYS))
                                .containsOnly(ITEMS.size()))
                .run();

        assertThat(contents(key -> Request.of("SMEMBERS", key))).containsExactlyInAnyOrderElementsOf(ITEMS);
    }

    @Test
    void movedElementIsAlwaysInOneList() throws Exception {
        observer.require("RPUSH", KEYS.get(0), ITEMS);
        observer.require("RPUSH", "single:a", "token");

        clients.add(
                        4,
                        (client, random) ->
                                burst(client, () -> Request.of("LMOVE", key(random), key(random), "LEFT", "RIGHT")))
                .add(
                        1,
                        (client, random) ->
                                burst(client, () -> Request.of("LMOVE", "single:a", "single:b", "LEFT", "LEFT")))
                .add(
                        1,
                        (client, random) ->
                                burst(client, () -> Request.of("LMOVE", "single:b", "single:a", "LEFT", "LEFT")))
                .add(
                        2,
                        (client, random) -> assertThat(integers(client, "EXISTS", "single:a", "single:b"))
                                .containsOnly(1))
                .run();

        assertThat(contents(key -> Request.of("LRANGE", key, 0, -1))).containsExactlyInAnyOrderElementsOf(ITEMS);
    }

    @Test
    void noIncrementIsLostWhileDatabasesAreSwapped() throws Exception {
        AtomicInteger increments = new AtomicInteger();

        clients.add(
                        6,
                        (client, random) -> increments.addAndGet(
                                integers(client, "INCR", "counter").size()))
                .add(1, (client, random) -> client.require("SWAPDB", 0, 1))
                .run();

        long here = observer.require("INCRBY", "counter", 0).integer();
        observer.require("SELECT", 1);
        assertThat(here + observer.require("INCRBY", "counter", 0).integer()).isEqualTo(increments.get());
    }

    /** Sends a pipeline, which keeps the server's threads busy for long enough to meet. */
    private static List<Reply> burst(RespClient client, Supplier<Request> requests) {
        return client.pipeline(Stream.generate(requests).limit(30).toList());
    }

    private static List<Integer> integers(RespClient client, Object... words) {
        return burst(client, () -> Request.of(words)).stream()
                .map(reply -> Math.toIntExact(reply.integer()))
                .toList();
    }

    private List<Integer> contents(Function<String, Request> read) {
        return KEYS.stream()
                .flatMap(key -> observer.call(read.apply(key)).leaves().stream())
                .map(item -> Integer.valueOf(item.text()))
                .toList();
    }

    private static Request setAll(Random random) {
        long value = random.nextLong();
        return Request.of(
                "MSET",
                shuffledKeys(random).stream().map(key -> List.of(key, value)).toList());
    }

    private static List<String> shuffledKeys(Random random) {
        List<String> keys = new ArrayList<>(KEYS);
        Collections.shuffle(keys, random);
        return keys;
    }

    private static String key(Random random) {
        return KEYS.get(random.nextInt(KEYS.size()));
    }
}
