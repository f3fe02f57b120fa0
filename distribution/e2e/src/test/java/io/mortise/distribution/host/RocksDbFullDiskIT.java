package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code rocksdb} on a {@link SmallDisk}. Unlike the engines of {@link FullDiskIT}, it needs free space to reclaim any. */
final class RocksDbFullDiskIT {

    private static final int VALUE_BYTES = 20_000;

    @Test
    void aFullDiskRefusesWritesAndLosesNothing(@TempDir Path folder) throws IOException {
        try (SmallDisk disk = new SmallDisk(folder)) {
            int first;
            int end;
            try (ServerProcess server = start(disk);
                    RespClient client = server.connect()) {
                end = fillFrom(client, 0);
                assertThat(end).isGreaterThan(SmallDisk.BYTES / VALUE_BYTES / 4);
                first = end * 3 / 4;
                client.require("DEL", IntStream.range(0, first).boxed().toList());
                Await.until(
                        "deleting has made room",
                        Duration.ofSeconds(60),
                        () -> disk.freeBytes() > SmallDisk.BYTES * 3L / 4);
                awaitRoomFor(client, end);

                disk.fill();
                end = fillFrom(client, end + 1);
                assertStored(client, first, end);
                assertThat(client.call("SHUTDOWN").toString()).contains("Errors trying to SHUTDOWN");

                disk.release();
                Await.until(
                        "the buffers are written",
                        Duration.ofSeconds(60),
                        () -> server.log().contains("can be written again"));
                assertThat(server.terminate()).as(server.log()).isZero();
            }
            try (ServerProcess server = start(disk);
                    RespClient client = server.connect()) {
                assertStored(client, first, end);
            }
        }
    }

    private static ServerProcess start(SmallDisk disk) {
        List<String> command = new ArrayList<>(disk.prefix());
        command.add(TestOptions.home()
                .resolve("bin/mortise-server")
                .toAbsolutePath()
                .toString());
        command.addAll(List.of("--storage-engine", "rocksdb", "--rocksdb-memory", "32mb"));
        command.addAll(Servers.PERSISTENCE_OFF);
        return ServerProcess.start(command, Map.of());
    }

    /** Returns the first key that was refused. */
    private static int fillFrom(RespClient client, int first) {
        for (int key = first; key < first + 2 * SmallDisk.BYTES / VALUE_BYTES; key++) {
            Reply reply = client.call("SET", key, value(key));
            if (reply.isError()) {
                assertThat(reply.toString()).containsPattern("room|full");
                assertThat(client.require("EXISTS", key).integer()).isZero();
                return key;
            }
        }
        throw new AssertionError("The server took more than its disk holds");
    }

    /** Also leaves a change in the write buffer. */
    private static void awaitRoomFor(RespClient client, int key) {
        Await.until(
                "there is room",
                Duration.ofSeconds(60),
                () -> !client.call("SET", key, value(key)).isError());
    }

    private static void assertStored(RespClient client, int from, int to) {
        for (int key = from; key < to; key++) {
            assertThat(client.require("GET", key).text()).isEqualTo(value(key));
        }
    }

    /** Random, so that it cannot be compressed. */
    private static String value(int key) {
        byte[] bytes = new byte[VALUE_BYTES * 3 / 4];
        new SplittableRandom(key).nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
