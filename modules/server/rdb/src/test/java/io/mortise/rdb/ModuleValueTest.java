package io.mortise.rdb;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.Extension;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.host.StartupException;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.RawModuleValue;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.SortedMapValue;
import io.mortise.api.value.StringValue;
import io.mortise.client.ByteString;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.server.InProcessServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Moves module values between a server that has their bundle and one that has not. */
class ModuleValueTest {

    private static final Bytes COUNT = Bytes.of("count");
    private static final Bytes NAME = Bytes.of("name");

    /** A Redis module's type: an integer and a string. */
    private static final DataType TALLY = new DataType("tally-ms1", 1).withCodec(new RdbCodec() {
        @Override
        public int encodingVersion() {
            return 3;
        }

        @Override
        public void write(SortedMapValue value, Output output) {
            output.integer(Numbers.parseOr(value.get(COUNT), 0));
            output.string(value, NAME);
        }

        @Override
        public void read(Input input, SortedMapValue value) {
            value.put(COUNT, Bytes.of(input.integer()));
            value.put(NAME, input.string());
        }
    });

    private static final DataType OLD_NOTE = new DataType("note", 1);
    private static final DataType NOTE = new DataType("note", 2).withUpgrade((version, old, converted) -> {
        Bytes name = old instanceof StringValue string ? string.bytes() : ((SortedMapValue) old).get(Bytes.of("old"));
        if (name.is("bad")) {
            throw new CommandException("ERR cannot convert");
        }
        converted.put(NAME, name);
    });

    private static InProcessServer withBundle;
    private static InProcessServer withoutBundle;

    private RespClient client;
    private RespClient stranger;

    @BeforeAll
    static void start() throws IOException, StartupException {
        withBundle = InProcessServer.startShippedWith(new Types());
        withoutBundle = InProcessServer.startShippedWith();
    }

    @AfterAll
    static void stop() {
        withBundle.close();
        withoutBundle.close();
    }

    @BeforeEach
    void connect() {
        client = withBundle.connect();
        stranger = withoutBundle.connect();
        client.require("FLUSHALL");
        stranger.require("FLUSHALL");
    }

    @AfterEach
    void disconnect() {
        client.close();
        stranger.close();
    }

    @ParameterizedTest
    @CsvSource({"TALLY, tally-ms1, 5", "TALLY, tally-ms1, 200000", "NOTE, note, 5", "NOTE, note, 200000"})
    void aValueComesBackWholeFromAServerWithoutItsBundle(String command, String type, int length) {
        String name = "n".repeat(length);
        client.require(command + ".SET", "key", name);
        ByteString payload = client.require("DUMP", "key").bytes();

        stranger.require("RESTORE", "key", 0, payload);
        assertThat(stranger.require("TYPE", "key").text()).isEqualTo(type);
        assertThat(stranger.call("GET", "key").text()).startsWith("WRONGTYPE");
        assertThat(stranger.require("DUMP", "key").bytes()).isEqualTo(payload);

        client.require("RESTORE", "back", 0, payload);
        assertThat(client.require(command + ".GET", "back").text()).isEqualTo(name);
    }

    @Test
    void aRawValueBecomesUsableWhenItsBundleArrives() {
        client.require("TALLY.RAW", "key", 3);
        client.require("EXPIRE", "key", 1000);
        ByteString payload = client.require("DUMP", "key").bytes();
        client.require("TALLY.RAW", "newer", 4);

        assertThat(client.require("TALLY.GET", "key").text()).isEqualTo("raw");
        assertThat(client.require("TTL", "key").integer()).isPositive();
        assertThat(client.require("DUMP", "key").bytes()).isEqualTo(payload);
        assertThat(client.call("TALLY.GET", "newer").text()).contains("tally-ms1", "encoding version 4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"map", "string"})
    void anOlderVersionIsConvertedWhenItIsReadAndKeepsItsExpiry(String form) {
        client.require("NOTE.OLD", "key", "text", form);
        client.require("NOTE.OLD", "bad", "bad", form);
        client.require("PEXPIREAT", "key", 4102444800000L);
        ByteString unconverted = client.require("DUMP", "bad").bytes();

        assertThat(client.require("NOTE.GET", "key").text()).isEqualTo("text");
        assertThat(client.require("TYPE", "key").text()).isEqualTo("note");
        assertThat(client.require("PEXPIRETIME", "key").integer()).isEqualTo(4102444800000L);
        assertThat(client.call("NOTE.OLD", "key", "text", "map").text()).contains("holds version 2");
        assertThat(client.call("NOTE.GET", "bad").text()).isEqualTo("ERR cannot convert");
        assertThat(client.require("DUMP", "bad").bytes()).isEqualTo(unconverted);
    }

    @Test
    void aReplicaWithoutTheBundleFollowsChangesAndConversions() throws IOException, StartupException {
        try (InProcessServer replica = InProcessServer.startShippedWith();
                RespClient follower = replica.connect()) {
            client.require("NOTE.OLD", "converted", "text", "string");
            client.require("PEXPIREAT", "converted", 4102444800000L);
            follower.require("REPLICAOF", "127.0.0.1", withBundle.port());
            Await.until(
                    "the replica is linked",
                    Duration.ofMinutes(1),
                    () -> replica.info("replication", "master_link_status").equals("up"));

            client.require("NOTE.GET", "converted");
            client.require("NOTE.SET", "new", "text");
            assertThat(client.require("WAIT", 1, 60_000).integer()).isOne();

            for (String key : List.of("converted", "new")) {
                assertThat(follower.require("DUMP", key)).isEqualTo(client.require("DUMP", key));
                assertThat(follower.require("PEXPIRETIME", key)).isEqualTo(client.require("PEXPIRETIME", key));
            }
        }
    }

    @Test
    void aClientCannotSendTheJournalsCommands() {
        assertThat(client.call("MODULEVALUE.SET", "key", "\1note", "field", "value")
                        .text())
                .contains("only the AOF or a primary");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TALLY", "NOTE"})
    void aDamagedPayloadIsRefusedOrRestoredButNeverBreaksTheKey(String command) {
        client.require(command + ".SET", "key", "some name");
        byte[] sound = client.require("DUMP", "key").bytes().toArray();
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            byte[] damaged = sound.clone();
            int checked = damaged.length - Long.BYTES;
            damaged[1 + random.nextInt(checked - 3)] = (byte) random.nextInt(256);
            ByteBuffer.wrap(damaged)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(checked, Crc64.update(0, damaged, 0, checked));

            assertThat(client.call("RESTORE", "key", 0, damaged, "REPLACE").text())
                    .isIn("OK", "ERR Bad data format");
            client.require("RESTORE", "copy", 0, client.require("DUMP", "key").bytes(), "REPLACE");
        }
    }

    @Test
    void namedStatesAndAModulesAuxiliaryRecordsAreWrittenAndReadBack(@TempDir Path folder) throws IOException {
        Bytes record = RawModuleValue.encode(26, fields -> {
            fields.integer(-7);
            fields.float32(1.5f);
            fields.float64(2.5);
            fields.string(NAME);
        });
        Map<String, Map<String, Bytes>> states = Map.of(
                "indexes",
                Map.of("a/b \0", Bytes.of("12")),
                RawModuleValue.AUXILIARY_STATE,
                Map.of("ft_index0:1", record, "scdtype00:2", record));
        Map<String, Map<String, Bytes>> read = new HashMap<>();

        try (FileChannel file = FileChannel.open(folder.resolve("dump.rdb"), CREATE, READ, WRITE)) {
            RdbWriter writer = new RdbWriter(file, true, true, DataTypes.NONE);
            writer.header(Map.of(), states);
            writer.finish();
            RdbReader reader = new RdbReader(file.position(0), true);
            Transcript transcript = new Transcript();
            while (reader.advance(transcript)) {
                read.putAll(transcript.states);
            }
        }

        assertThat(read).isEqualTo(states);
    }

    private static final class Types implements Extension {

        @Override
        public List<DataType> dataTypes() {
            return List.of(TALLY, NOTE);
        }

        @Override
        public List<Command> commands() {
            return List.of(
                    reader("TALLY.GET", TALLY),
                    reader("NOTE.GET", NOTE),
                    writer("TALLY.SET", call -> {
                        call.keyspace().map(call.key(1), TALLY).put(COUNT, Bytes.of(-7));
                        call.keyspace().map(call.key(1), TALLY).put(NAME, call.bytes(2));
                    }),
                    writer("TALLY.RAW", call -> {
                        ModuleValue value = call.keyspace().moduleValue(call.key(1));
                        value.setTag(ModuleValue.tagOf(TALLY.name(), ModuleValue.RAW));
                        RawModuleValue.store(
                                (int) call.integer(2),
                                fields -> {
                                    fields.integer(1);
                                    fields.string(Bytes.of("raw"));
                                },
                                value);
                    }),
                    writer("NOTE.SET", call -> {
                        SortedMapValue note = call.keyspace().map(call.key(1), NOTE);
                        List.of("a", "b", "c", "d").forEach(field -> note.put(Bytes.of(field), COUNT));
                        note.remove(Bytes.of("a"));
                        note.removeRange(0, 2);
                        note.write(NAME, 0, call.bytes(2));
                    }),
                    writer("NOTE.OLD", call -> {
                        if (call.is(3, "map")) {
                            call.keyspace().map(call.key(1), OLD_NOTE).put(Bytes.of("old"), call.bytes(2));
                        } else {
                            OLD_NOTE.string(call.keyspace(), call.key(1)).write(0, call.bytes(2));
                        }
                    }));
        }

        private static Command reader(String name, DataType type) {
            return declare(name, Flag.READ_ONLY, KeyFlag.READ)
                    .handler(call -> call.reply()
                            .bulkOrNil(call.keyspace().map(call.key(1), type).get(NAME)));
        }

        private static Command writer(String name, Handler change) {
            return declare(name, Flag.WRITE, KeyFlag.READ_WRITE).handler(call -> {
                change.handle(call);
                call.reply().ok();
            });
        }

        private static Command.Builder declare(String name, Flag flag, KeyFlag use) {
            return Family.of("test")
                    .command(name, "key")
                    .summary("For a test.")
                    .arity(-2)
                    .flags(flag)
                    .keys(KeySpec.at(1, use));
        }
    }
}
