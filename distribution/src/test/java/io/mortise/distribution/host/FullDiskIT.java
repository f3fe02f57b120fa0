package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mortise.client.Bytes;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Engine;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.TestOptions;
import io.mortise.testkit.Await;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the server on a small tmpfs, in a mount namespace of its own. It is skipped where Linux does not allow that. */
@ParameterizedClass
@EnumSource(names = {"CHRONICLE", "MAPDB"})
final class FullDiskIT {

    private static final int DISK_BYTES = 96 << 20;
    private static final int VALUE_BYTES = 20_000;

    private final Engine engine;

    @TempDir
    private Path disk;

    private ServerProcess server;
    private RespClient client;

    FullDiskIT(Engine engine) {
        this.engine = engine;
    }

    @BeforeEach
    void start() throws Exception {
        assumeTrue(new ProcessBuilder(onSmallDisk("true")).start().waitFor() == 0, "cannot mount a tmpfs");
        String script = TestOptions.home()
                .resolve("bin/mortise-server")
                .toAbsolutePath()
                .toString();
        List<String> command = onSmallDisk(script, "--storage-engine", engine.toString());
        command.addAll(Servers.PERSISTENCE_OFF);
        server = ServerProcess.start(command, Map.of());
        client = server.connect();
    }

    private List<String> onSmallDisk(String... command) {
        String mount = "mount -t tmpfs -o size=" + DISK_BYTES + " tmpfs \"$0\" && cd \"$0\" && exec \"$@\"";
        List<String> words = new ArrayList<>(List.of("env", "unshare", "-Urm", "sh", "-c", mount, disk.toString()));
        words.addAll(List.of(command));
        return words;
    }

    @AfterEach
    void stop() {
        if (server != null) {
            client.close();
            server.close();
        }
    }

    @Test
    void writesAreRefusedUntilDeletesMakeRoom() {
        int stored = fillFrom(0);
        assertThat(stored).isGreaterThan(DISK_BYTES / VALUE_BYTES / 8);
        assertStored(0, stored);

        for (int key = 0; key < stored / 2; key++) {
            assertThat(client.require("DEL", key).integer()).isOne();
        }
        awaitRoomFor(stored);
        assertStored(stored / 2, fillFrom(stored + 1));
    }

    @Test
    void aDiskThatAnotherProgramFillsLosesNothing() throws IOException {
        client.require("SET", 0, value(0));
        Path ballast = Path.of("/proc/" + server.pid() + "/root" + disk, "ballast");
        assertThatIOException().isThrownBy(() -> Files.write(ballast, new byte[DISK_BYTES]));
        int stored = fillFrom(1);
        assertStored(0, stored);

        Files.delete(ballast);
        awaitRoomFor(stored);
        assertStored(0, stored + 1);
    }

    @Test
    void aRestoreThatRunsOutOfRoomLeavesNoPartOfItsValue() {
        int elements = DISK_BYTES / VALUE_BYTES / 8;
        client.require("RPUSH", "list", Collections.nCopies(elements, value(0)));
        Bytes payload = client.require("DUMP", "list").bytes();
        int key = 0;
        while (!client.call("RESTORE", key, 0, payload).isError()) {
            assertThat(client.require("LLEN", key++).integer()).isEqualTo(elements);
        }

        assertThat(client.require("EXISTS", key).integer()).isZero();
    }

    /** Returns the first key that was refused. */
    private int fillFrom(int first) {
        for (int key = first; key < first + DISK_BYTES / VALUE_BYTES; key++) {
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
