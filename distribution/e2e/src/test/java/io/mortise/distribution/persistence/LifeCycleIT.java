package io.mortise.distribution.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class LifeCycleIT {
    @TempDir
    Path folder;

    @Test
    void aSignalEndsABusyScriptAndTheStatusSaysThatNothingWasSaved() {
        try (ServerProcess server = start("--save", "3600 1", "--busy-reply-threshold", "10");
                RespClient client = server.connect()) {
            client.send(Request.of("EVAL", "redis.call('SET', 'key', 'half') while true do end", 0));
            Await.until("it is busy", Duration.ofMinutes(1), () -> server.log().contains("now get BUSY"));
            assertThat(server.terminate()).isOne();
        }
        assertThat(folder.resolve("dump.rdb")).doesNotExist();
    }

    @Test
    void aSignalSavesAndASecondServerIsRefusedMeanwhile() {
        try (ServerProcess first = start("--save", "3600 1");
                RespClient client = first.connect()) {
            client.require("SET", "key", "kept");
            assertThat(first.log()).contains("A crash loses every write since the last dump");
            assertThatThrownBy(this::start).hasMessageContaining("Another server is using the folder");
            assertThat(first.terminate()).isZero();
        }
        try (ServerProcess second = start();
                RespClient client = second.connect()) {
            assertThat(client.call("GET", "key").text()).isEqualTo("kept");
        }
    }

    @Test
    void flushAllEmptiesTheDumpToo() {
        try (ServerProcess killed = start("--save", "3600 1");
                RespClient client = killed.connect()) {
            client.require("SET", "key", "flushed");
            client.require("SAVE");
            client.require("FLUSHALL");
        }
        try (ServerProcess next = start();
                RespClient client = next.connect()) {
            assertThat(client.call("DBSIZE").integer()).isZero();
        }
    }

    private ServerProcess start(String... flags) {
        return Servers.startMortise(
                Engine.HEAP,
                Map.of(),
                Stream.concat(Stream.of("--dir", folder.toString()), Stream.of(flags))
                        .toArray(String[]::new));
    }
}
