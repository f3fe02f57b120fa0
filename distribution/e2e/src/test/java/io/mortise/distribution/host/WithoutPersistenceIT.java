package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.host.Mortise;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WithoutPersistenceIT {

    @Test
    void storageAndReplicationWorkWhenThePersistenceJarIsDeleted(@TempDir Path home) throws Exception {
        Path bundles = Files.createDirectory(home.resolve("bundles"));
        try (Stream<Path> shipped = Files.list(TestOptions.home().resolve("bundles"))) {
            for (Path jar : shipped.toList()) {
                String name = jar.getFileName().toString();
                if (!name.startsWith("mortise-persistence")) {
                    Files.copy(jar, bundles.resolve(name));
                }
            }
        }
        try (ServerProcess primary = Servers.startMortise(Engine.HEAP, Map.of(), "--repl-diskless-sync-delay", "0");
                RespClient writer = primary.connect();
                Mortise replica = Mortise.builder(home)
                        .arguments("--port", "any", "--dir", home.toString())
                        .start();
                RespClient reader = RespClient.connect(replica.port())) {
            assertThat(reader.call("BGSAVE").text()).startsWith("ERR unknown command");
            assertThat(reader.require("INFO", "storage").text()).contains("storage_engine:heap");

            writer.require("SET", "key", "value");
            reader.require("REPLICAOF", "127.0.0.1", primary.port());
            Await.until(
                    "the replica has synced",
                    Duration.ofSeconds(60),
                    () -> reader.require("INFO", "replication").text().contains("master_link_status:up"));

            assertThat(reader.require("GET", "key").text()).isEqualTo("value");
        }
    }
}
