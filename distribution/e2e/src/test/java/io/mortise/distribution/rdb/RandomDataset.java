package io.mortise.distribution.rdb;

import io.mortise.client.RespClient;
import io.mortise.testkit.ServerProcess;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fills a server with seeded random keys of every type, in sizes on both sides of the encodings' thresholds. */
public final class RandomDataset {

    static final List<Integer> DATABASES = List.of(0, 1, 9);

    private static final long FAR_FUTURE = 4_102_444_800_000L;
    private static final List<Object> SCORES = List.of("inf", "-inf", 0, 100_000_000, 1e300, -1e-7, 4.7e18);

    private final RespClient client;
    private final Random random;
    private final boolean withFieldExpiry;

    private RandomDataset(RespClient client, long seed, boolean withFieldExpiry) {
        this.client = client;
        this.random = new Random(seed);
        this.withFieldExpiry = withFieldExpiry;
    }

    public static void fill(ServerProcess server, long seed, boolean withFieldExpiry) {
        DATABASES.forEach(database -> fill(server, seed * 100 + database, withFieldExpiry, database));
    }

    static void fill(ServerProcess server, long seed, boolean withFieldExpiry, int database) {
        try (RespClient client = server.connect()) {
            client.require("SELECT", database);
            IntStream.range(0, 48).forEach(new RandomDataset(client, seed, withFieldExpiry)::key);
        }
    }

    private void key(int number) {
        String key = number % 5 == 0 ? Integer.toString(number) : "key\0\r\n" + number;
        int size = 1 + random.nextInt(number % 4 == 0 ? 700 : 8);
        Supplier<Object> element = number % 7 < 2 ? this::integer : this::element;
        switch (number % 6) {
            case 0 -> client.require("SET", key, number % 4 == 0 ? bytes(200_000) : element.get());
            case 1 -> client.require("RPUSH", key, many(size * (number == 1 ? 500 : 1), element));
            case 2 -> client.require("SADD", key, many(size, element));
            case 3 ->
                client.require(
                        "ZADD", key, many(size * (number == 3 ? 200 : 1), () -> List.of(score(), element.get())));
            case 4 -> hash(key, many(size, element));
            default -> stream(key, size * (number % 4 == 1 ? 40 : 1));
        }
        if (random.nextInt(3) == 0) {
            client.require("PEXPIREAT", key, FAR_FUTURE + random.nextInt());
        }
    }

    private void hash(String key, List<Object> fields) {
        client.require(
                "HSET",
                key,
                fields.stream().map(field -> List.of(field, element())).toList());
        for (int left = withFieldExpiry ? random.nextInt(4) : 0; left > 0; left--) {
            client.require("HPEXPIREAT", key, FAR_FUTURE + random.nextInt(), "FIELDS", 1, pick(fields));
        }
    }

    /** Groups read before entries are deleted and trimmed, so some pending ids have no entry. */
    private void stream(String key, int size) {
        List<Object> ids = new ArrayList<>();
        for (long millis = 1; ids.size() < size; millis += 1 + (random.nextLong() >>> (20 + random.nextInt(44)))) {
            ids.add(millis + "-" + Long.toUnsignedString(random.nextLong() >> random.nextInt(64)));
            Object fields =
                    random.nextBoolean() ? List.of("same", element()) : many(2 * random.nextInt(1, 4), this::element);
            client.require("XADD", key, ids.get(ids.size() - 1), fields);
        }
        for (int group = random.nextInt(3); group > 0; group--) {
            client.require("XGROUP", "CREATE", key, group, 0);
            client.require("XGROUP", "CREATECONSUMER", key, group, "idle");
            for (String consumer : List.of("first", "second")) {
                client.require(
                        "XREADGROUP", "GROUP", group, consumer, "COUNT", 1 + random.nextInt(size), "STREAMS", key, ">");
            }
            client.require("XACK", key, group, pick(ids));
            client.require("XCLAIM", key, group, "second", 0, pick(ids), "RETRYCOUNT", 70_000);
        }
        if (random.nextBoolean()) {
            client.require("XDEL", key, pick(ids), pick(ids));
        }
        client.require("XTRIM", key, "MAXLEN", random.nextInt(2 * size));
    }

    private Object element() {
        return random.nextInt(3) == 0 ? integer() : bytes(random.nextInt(100) == 0 ? 20_000 : 70);
    }

    private Object integer() {
        return random.nextLong() >> random.nextInt(64);
    }

    private Object score() {
        return random.nextBoolean() ? pick(SCORES) : random.nextGaussian();
    }

    /** Noise followed by zeros, so that some compress. */
    private byte[] bytes(int limit) {
        byte[] noise = new byte[random.nextInt(limit)];
        random.nextBytes(noise);
        return Arrays.copyOf(noise, random.nextInt(limit));
    }

    private Object pick(List<Object> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<Object> many(int count, Supplier<Object> source) {
        return Stream.generate(source).limit(count).toList();
    }
}
