package io.mortise.probabilistic;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.Extension;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.host.StartupException;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.RawModuleValue;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.SortedMapValue;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.server.InProcessServer;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Property tests of the five codecs. Two commands of the test pass a key's RDB fields out of and into the server. */
final class CodecTest {

    private static final List<DataType> TYPES = new ProbabilisticExtension().dataTypes();
    private static final long[] AWKWARD_INTEGERS = {
        0, 1, 2, 3, -1, 255, 65_536, Integer.MAX_VALUE, 1L << 32, 1L << 62, Long.MAX_VALUE, Long.MIN_VALUE
    };
    private static final double[] AWKWARD_DOUBLES = {
        0, -1, 0.5, 1, 2, 1e-320, 1e18, Double.MAX_VALUE, -Double.MAX_VALUE, Double.NaN, Double.POSITIVE_INFINITY
    };

    private static InProcessServer server;

    @BeforeAll
    static void start() throws IOException, StartupException {
        server = InProcessServer.startShippedWith(new RdbFieldCommands());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void aRestoredValueBehavesLikeTheOriginal(long seed) {
        try (RespClient original = server.connect();
                RespClient restored = server.connect()) {
            RandomRequests requests = fill(original, seed);
            restored.require("SELECT", 1);
            for (String key : RandomRequests.KEYS) {
                restored.require(
                        "RESTORE", key, 0, original.require("DUMP", key).bytes());
            }
            List<Request> more = requests.next(500);

            assertThat(restored.pipeline(more)).isEqualTo(original.pipeline(more));
            RandomRequests.KEYS.forEach(
                    key -> assertThat(restored.call("DUMP", key)).as(key).isEqualTo(original.call("DUMP", key)));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void damagedFieldsAreRefusedOrGiveAValueThatWorks(int typeIndex) {
        DataType type = TYPES.get(typeIndex);
        String key = RandomRequests.KEYS.get(typeIndex);
        RdbCodec codec = requireNonNull(type.codec());
        Random random = new Random(typeIndex);
        int refused = 0;
        try (RespClient client = server.connect()) {
            RandomRequests requests = fill(client, typeIndex);
            Bytes sound = Bytes.wrap(
                    client.require("TEST.FIELDS", key, typeIndex).bytes().toArray());
            for (int round = 0; round < 600; round++) {
                Bytes damaged = RawModuleValue.encode(
                        codec.encodingVersion(),
                        output -> RawModuleValue.open(sound).copyTo(new Damaging(output, random)));
                try {
                    codec.read(RawModuleValue.open(damaged), SortedMapValue.inMemory());
                } catch (IllegalArgumentException expected) {
                    refused++;
                    continue;
                }
                client.require("TEST.STORE", key, typeIndex, damaged.toArray());
                List<Request> uses =
                        Stream.generate(() -> requests.forKey(key)).limit(20).toList();
                assertThat(client.pipeline(uses))
                        .as("round %d", round)
                        .filteredOn(Reply::isError)
                        .allMatch(
                                error -> error.text()
                                        .matches(
                                                ".*(too many fields|is full|overflow|proto-max-bulk-len|Maximum expansions).*"));
            }
        }
        assertThat(refused).isBetween(50, 590);
    }

    @ParameterizedTest
    @ValueSource(strings = {"BF bloom", "CF cuckoo"})
    void aDamagedHeaderChunkIsRefusedOrGivesAFilterThatWorks(String prefixAndKey) {
        String prefix = prefixAndKey.substring(0, 2);
        String key = prefixAndKey.substring(3);
        Random random = new Random(1);
        try (RespClient client = server.connect()) {
            RandomRequests requests = fill(client, 1);
            byte[] sound = client.require(prefix + ".SCANDUMP", key, 0)
                    .elements()
                    .get(1)
                    .bytes()
                    .toArray();
            for (int round = 0; round < 1000; round++) {
                byte[] damaged =
                        Arrays.copyOf(sound, round % 10 == 0 ? random.nextInt(2 * sound.length) : sound.length);
                if (damaged.length > 0) {
                    damaged[random.nextInt(damaged.length)] = (byte) (1 << random.nextInt(9));
                }
                client.require("DEL", key);
                Reply loaded = client.call(prefix + ".LOADCHUNK", key, 1, damaged);
                Reply last = loaded.isError() ? loaded : client.call(requests.forKey(key));

                assertThat(client.require("EXISTS", key).integer()).isEqualTo(loaded.isError() ? 0 : 1);
                if (last.isError()) {
                    assertThat(last.text())
                            .containsPattern(
                                    "bad data|Invalid header|create filter|proto-max-bulk-len|is full|Maximum expansions");
                }
            }
        }
    }

    @Test
    void aDigestsOnlyObservationIsRecoveredFromRedisBloomsFields() {
        Bytes fields = RawModuleValue.encode(0, output -> {
            DoubleStream.of(100, 7, 7).forEach(output::float64);
            LongStream.of(610, 0, 1, 0).forEach(output::integer);
            DoubleStream.of(0, 1).forEach(output::float64);
        });

        assertThat(new TDigest(decode(fields)).centroids()).containsExactly(new Centroid(7, 1));
    }

    private static SortedMapValue decode(Bytes digestFields) {
        SortedMapValue map = SortedMapValue.inMemory();
        new TDigestCodec().read(RawModuleValue.open(digestFields), map);
        return map;
    }

    private static RandomRequests fill(RespClient client, long seed) {
        RandomRequests requests = new RandomRequests(seed);
        client.require("FLUSHALL");
        client.require(
                "CONFIG",
                "SET",
                "bf-initial-size",
                10,
                "cf-initial-size",
                16,
                "cf-expansion-factor",
                2,
                "proto-max-bulk-len",
                "1mb");
        assertThat(client.pipeline(requests.creations())).noneMatch(Reply::isError);
        client.pipeline(requests.next(600));
        return requests;
    }

    /** Changes, drops or repeats a few of the fields that pass through it. The first ones, which hold the sizes, most often. */
    private static final class Damaging implements RdbCodec.Output {

        private final RdbCodec.Output target;
        private final Random random;
        private int fields;

        Damaging(RdbCodec.Output target, Random random) {
            this.target = target;
            this.random = random;
        }

        @Override
        public void integer(long number) {
            pass(
                    () -> target.integer(number),
                    () -> target.integer(
                            random.nextBoolean()
                                    ? number + 1
                                    : AWKWARD_INTEGERS[random.nextInt(AWKWARD_INTEGERS.length)]));
        }

        @Override
        public void float32(float number) {
            target.float32(number);
        }

        @Override
        public void float64(double number) {
            pass(
                    () -> target.float64(number),
                    () -> target.float64(AWKWARD_DOUBLES[random.nextInt(AWKWARD_DOUBLES.length)]));
        }

        @Override
        public void string(Bytes string) {
            pass(() -> target.string(string), () -> {
                byte[] noise = new byte[random.nextInt(4) > 0 ? string.length() : random.nextInt(2 * string.length())];
                random.nextBytes(noise);
                target.string(Bytes.wrap(noise));
            });
        }

        private void pass(Runnable sound, Runnable changed) {
            if (random.nextInt(8 + 2 * fields++) > 0) {
                sound.run();
            } else if (random.nextInt(8) > 0) {
                changed.run();
            } else if (random.nextBoolean()) {
                sound.run();
                sound.run();
            }
        }
    }

    private static final class RdbFieldCommands implements Extension {

        @Override
        public List<Command> commands() {
            return List.of(
                    Commands.read(Family.SERVER, "TEST.FIELDS", "key type")
                            .summary("Returns the key's RDB fields.")
                            .arity(3)
                            .handler(call -> {
                                DataType type = TYPES.get((int) call.integer(2));
                                RdbCodec codec = requireNonNull(type.codec());
                                call.reply()
                                        .bulk(RawModuleValue.encode(
                                                codec.encodingVersion(),
                                                output -> codec.write(Commands.open(call, type), output)));
                            }),
                    Commands.write(Family.SERVER, "TEST.STORE", "key type fields")
                            .summary("Stores RDB fields, undecoded.")
                            .arity(4)
                            .handler(call -> {
                                call.keyspace().delete(call.key(1));
                                ModuleValue value = call.keyspace().moduleValue(call.key(1));
                                value.setTag(ModuleValue.tagOf(
                                        TYPES.get((int) call.integer(2)).name(), ModuleValue.RAW));
                                RdbCodec.Input fields = RawModuleValue.open(call.bytes(3));
                                RawModuleValue.store(fields.encodingVersion(), fields::copyTo, value);
                                call.reply().ok();
                            }));
        }
    }
}
