package io.mortise.distribution.rdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Values that are too large for the differential test go to Redis 8.8 and back, and are changed on both sides. */
@WithServers
@NeedsPeer
final class ArraysAndVectorSetsIT {

    private static final int ELEMENTS = 150;

    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource(Engine.class)
    void aGraphThatEitherServerHasBuiltServesTheOther(Engine engine, Servers servers) {
        try (RespClient mortise = servers.mortise(engine).connect();
                RespClient redis = servers.peer(Peer.REDIS_8_8).connect()) {
            RespClient from = mortise;
            RespClient to = redis;
            for (int round = 0; round < 3; round++) {
                for (int element = round * ELEMENTS; element < (round + 1) * ELEMENTS; element++) {
                    from.require(
                            "VADD",
                            "set",
                            "VALUES",
                            6,
                            vector(),
                            element,
                            "M",
                            6,
                            "SETATTR",
                            "{\"n\":" + element + "}");
                    if (element % 5 == 4) {
                        from.require("VREM", "set", element - 3);
                        from.require("VADD", "set", "VALUES", 6, vector(), element - 4, "M", 6);
                    }
                }
                move("set", from, to);
                for (int element = 0; element < ELEMENTS; element += 10) {
                    assertThat(links(to, element)).isEqualTo(links(from, element));
                    assertThat(to.require("VEMB", "set", element, "RAW"))
                            .isEqualTo(from.require("VEMB", "set", element, "RAW"));
                }
                assertThat(recall(to)).isGreaterThan(0.8);
                to = from;
                from = to.equals(mortise) ? redis : mortise;
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Engine.class)
    void anArrayKeepsItsElementsAndItsCursor(Engine engine, Servers servers) {
        try (RespClient mortise = servers.mortise(engine).connect();
                RespClient redis = servers.peer(Peer.REDIS_8_8).connect()) {
            redis.require(
                    "ARRING",
                    "array",
                    5000,
                    IntStream.range(0, 7000).mapToObj(number -> number / 8.0).toList());
            redis.require("ARSET", "array", 9000, -7, "x".repeat(70_000), "", "short");
            move("array", redis, mortise);
            mortise.require("ARINSERT", "array", "next");
            mortise.require("ARDELRANGE", "array", 2010, 4000);
            move("array", mortise, redis);

            assertThat(redis.require("ARNEXT", "array").integer()).isEqualTo(2001);
            assertThat(redis.require("ARSCAN", "array", 0, 9999))
                    .isEqualTo(mortise.require("ARSCAN", "array", 0, 9999));
        }
    }

    private static void move(String key, RespClient from, RespClient to) {
        to.require("RESTORE", key, 0, from.require("DUMP", key).bytes(), "REPLACE");
    }

    private static List<List<ByteString>> links(RespClient client, int element) {
        return client.require("VLINKS", "set", element).elements().stream()
                .map(level -> level.leaves().stream().sorted().toList())
                .toList();
    }

    /** The breadth is so small that Mortise follows the links, and does not scan. */
    private double recall(RespClient client) {
        long found = 0;
        for (int query = 0; query < 40; query++) {
            List<Double> vector = vector();
            Reply truth = client.require("VSIM", "set", "VALUES", 6, vector, "COUNT", 3, "TRUTH");
            found += client.require("VSIM", "set", "VALUES", 6, vector, "COUNT", 3, "EF", 11).leaves().stream()
                    .filter(truth.leaves()::contains)
                    .count();
        }
        return found / 120.0;
    }

    private List<Double> vector() {
        return random.doubles(6, -1, 1).boxed().toList();
    }
}
