package io.mortise.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class FullDiskTest {
    private final FaultyDisk disk = new FaultyDisk();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"everysec, write", "always, write", "always, sync"})
    void writesAreHeldOrRefusedAndReadsGoOnUntilThereIsRoom(String policy, String operation) throws Exception {
        try (Node node = Node.start(folder, disk, "--appendfsync " + policy);
                RespClient writer = node.server().connect()) {
            node.call("SET old 1");
            fail(operation);
            writer.send(Request.of("SET", "held", 2));
            Await.until("the failure shows", Node.PATIENCE, () -> node.reports("aof_last_write_status:err"));

            assertThat(node.call("SET refused 3")).isEqualTo("-MISCONF Errors writing to the AOF file: No space left");
            assertThat(node.call("GET old")).isEqualTo("\"1\"");
            assertThat(writer.poll(Duration.ofMillis(1))).isEmpty();

            fail("nothing");
            assertThat(writer.read().text()).isEqualTo("OK");
            assertThat(node.call("SET new 4")).isEqualTo("+OK");
        }
        try (Node node = Node.start(folder, "")) {
            assertThat(node.call("MGET old held refused new")).isEqualTo("[\"1\", \"2\", nil, \"4\"]");
        }
    }

    @Test
    void aFailedBackgroundSaveStopsWritesUntilOneWorks() throws Exception {
        try (Node node = Node.start(folder, disk, "--appendonly no --save 3600 1")) {
            fail("write");
            node.call("BGSAVE");
            Await.until(
                    "writes are refused",
                    Node.PATIENCE,
                    () -> node.call("SET key 1").startsWith("-MISCONF"));

            node.call("CONFIG SET stop-writes-on-bgsave-error no");
            assertThat(node.call("SET key 1")).isEqualTo("+OK");
            node.call("CONFIG SET stop-writes-on-bgsave-error yes");

            fail("nothing");
            Await.until(
                    "writes resume", Node.PATIENCE, () -> node.call("SET key 2").equals("+OK"));
        }
    }

    @Test
    void aFailedSaveRefusesShutdownAndOneThatWorksEndsAllWrites() throws Exception {
        try (Node node = Node.start(folder, disk, "--appendonly no");
                RespClient operator = node.server().connect()) {
            fail("rename");
            assertThat(operator.call("SHUTDOWN", "SAVE").text())
                    .isEqualTo("ERR Errors trying to SHUTDOWN. Check logs.");
            assertThat(node.call("SET key 1")).isEqualTo("+OK");

            fail("nothing");
            operator.send(Request.of("SHUTDOWN", "SAVE"));
            assertThat(operator.awaitClose()).isTrue();
            assertThat(node.call("SET key 2")).isEqualTo("-ERR the server is shutting down");
        }
        try (Node node = Node.start(folder, "")) {
            assertThat(node.number("key")).isEqualTo(1);
        }
    }

    @Test
    void waitAofAnswersOnceTheWriteIsSynced() throws Exception {
        try (Node node = Node.start(folder, disk, "--appendfsync no")) {
            node.call("SET key awaited");
            assertThat(disk.afterCrash(false).toString()).doesNotContain("awaited");

            assertThat(node.call("WAITAOF 1 0 0")).isEqualTo("[:1, :0]");
            assertThat(disk.afterCrash(false).toString()).contains("awaited");
            assertThat(node.call("WAITAOF 1 1 10")).isEqualTo("[:1, :0]");
        }
    }

    private void fail(String failing) {
        disk.before((operation, file) -> {
            if (operation.equals(failing)) {
                throw new IOException("No space left");
            }
        });
    }
}
