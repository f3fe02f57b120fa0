package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the server on a {@link SmallDisk}, where its stores are the only copy of the data. */
@ParameterizedClass
@EnumSource(names = {"CHRONICLE", "MAPDB"})
final class FullDiskIT {

    private static final int VALUE_BYTES = 20_000;

    private final Engine engine;

    private SmallDisk disk;
    private ServerProcess server;
    private RespClient client;

    FullDiskIT(Engine engine) {
        this.engine = engine;
    }

    @BeforeEach
    void mount(@TempDir Path folder) throws IOException {
        disk = new SmallDisk(folder);
        start();
    }

    private void start() {
        Path script = TestOptions.home().resolve("bin/mortise-server").toAbsolutePath();
        List<String> command = new ArrayList<>(disk.prefix());
        command.addAll(List.of(script.toString(), "--storage-engine", engine.toString()));
        command.addAll(Servers.PERSISTENCE_OFF);
        server = ServerProcess.start(command, Map.of());
        client = server.connect();
    }

    @AfterEach
    void stop() {
        if (server != null) {
            client.close();
            server.close();
        }
        if (disk != null) {
            disk.close();
        }
    }

    @Test
    void writesAreRefusedUntilDeletesMakeRoom() {
        int stored = fillFrom(0);
        assertThat(stored).isGreaterThan(SmallDisk.BYTES / VALUE_BYTES / 8);
        assertStored(0, stored);

        for (int key = 0; key < stored / 2; key++) {
            assertThat(client.require("DEL", key).integer()).isOne();
        }
        awaitRoomFor(stored);
        assertStored(stored / 2, fillFrom(stored + 1));
    }

    @Test
    void aDiskThatAnotherProgramFillsLosesNothingAndDeletesStillMakeRoom() throws IOException {
        int first = SmallDisk.BYTES / VALUE_BYTES / 5;
        IntStream.range(0, first).forEach(key -> client.require("SET", key, value(key)));
        disk.fill();
        int stored = fillFrom(first);
        assertStored(0, stored);

        IntStream.range(0, first).forEach(key -> client.require("DEL", key));
        awaitRoomFor(stored);
        int refilled = fillFrom(stored + 1);
        disk.release();
        awaitRoomFor(refilled);
        assertStored(first, refilled + 1);
    }

    @Test
    void aStopWaitsUntilAllIsWrittenAndThenNeedsNoRoom() {
        String large = "x".repeat(8 << 20);
        client.require("SET", 0, value(0));
        disk.fill();
        client.require("SET", "large", large);

        assertThat(client.require("GET", "large").text()).isEqualTo(large);
        assertThat(client.call("PEXPIRE", 0, 1).toString()).contains("no room");
        assertThat(client.call("SHUTDOWN").toString()).contains("Errors trying to SHUTDOWN");
        client.require("DEL", "large");
        assertThat(server.terminate()).as(server.log()).isZero();
        client.close();
        server.close();
        start();
        assertStored(0, 1);
    }

    @Test
    void aCommandThatDoesNotFitChangesNothing() {
        List<String> values = IntStream.range(0, SmallDisk.BYTES / VALUE_BYTES / 12)
                .mapToObj(FullDiskIT::value)
                .toList();
        client.require("SADD", "set", values);
        client.require("SET", "kept", "old");
        ByteString payload = client.require("DUMP", "set").bytes();
        int key = 0;
        while (!client.call("COPY", "set", key).isError()) {
            assertThat(client.require("SCARD", key++).integer()).isEqualTo(values.size());
        }

        String large = String.join("", values);
        List<Request> refused = List.of(
                Request.of("COPY", "set", "kept", "REPLACE"),
                Request.of("SUNIONSTORE", "set", "set"),
                Request.of("RESTORE", "kept", 0, payload, "REPLACE"),
                Request.of("MSET", "kept", "new", key, large),
                Request.of("APPEND", key, large),
                Request.of("RPUSH", key, values));
        assertThat(client.pipeline(refused)).allMatch(reply -> reply.toString().contains("no room"));
        assertThat(client.require("GET", "kept").text()).isEqualTo("old");
        assertThat(client.require("SCARD", "set").integer()).isEqualTo(values.size());
        assertThat(client.require("EXISTS", key).integer()).isZero();

        disk.fill();
        assertThat(client.call("MOVE", "set", 1).toString()).contains("no room left for database 1");
        assertThat(client.require("SCARD", "set").integer()).isEqualTo(values.size());
    }

    /** Returns the first key that was refused. */
    private int fillFrom(int first) {
        for (int key = first; key < first + SmallDisk.BYTES / VALUE_BYTES; key++) {
            Reply reply = client.call("SET", key, value(key));
            if (reply.isError()) {
                assertThat(reply.toString()).containsPattern("room|full");
                assertThat(client.require("EXISTS", key).integer()).isZero();
                return key;
            }
        }
        throw new AssertionError("The server took more than its disk holds");
    }

    private void awaitRoomFor(int key) {
        Await.until(
                "there is room",
                Duration.ofSeconds(20),
                () -> !client.call("SET", key, value(key)).isError());
    }

    private void assertStored(int from, int to) {
        for (int key = from; key < to; key++) {
            assertThat(client.require("GET", key).text()).isEqualTo(value(key));
        }
    }

    private static String value(int key) {
        return "%010d".formatted(key).repeat(VALUE_BYTES / 10);
    }
}
