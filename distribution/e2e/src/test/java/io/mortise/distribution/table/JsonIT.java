package io.mortise.distribution.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.InstallationCopy;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the JSON bundle needs a real process for. Its replies are in its tables. */
@WithServers
class JsonIT {

    private static final long EXPIRY = 4102444800000L;

    @Test
    void toolsFindTheModulesName(Servers servers) {
        try (RespClient client = servers.mortise().connect()) {
            assertThat(client.require("MODULE", "LIST").toString())
                    .contains("[\"name\", \"ReJSON\", \"ver\", :80800, ");
        }
    }

    @ParameterizedTest
    @EnumSource
    void documentsSurviveAKillAndAServerWithoutTheBundle(Engine engine, @TempDir Path folder) throws IOException {
        Path home = InstallationCopy.create(folder, "mortise-(scripting|metrics|coordination|cluster|sentinel).*");
        Reply documents;
        try (ServerProcess killed = start(home, engine);
                RespClient client = killed.connect()) {
            client.require("JSON.SET", "small", "$", "{\"name\":\"Zoë\",\"id\":-9007199254740993}");
            client.require("JSON.SET", "large", "$", largeDocument());
            client.require("PEXPIREAT", "large", EXPIRY);
            client.require("JSON.DEL", "large", "$.wide[?(@ > 100 && @ < 2000)]");
            client.require("JSON.ARRINSERT", "large", "$.long", 1500, "[0.25,true]");
            client.require("JSON.STRAPPEND", "large", "$.text", "\"\\n\"");
            client.require("JSON.NUMINCRBY", "large", "$.wide.m2999", 0.5);
            assertThat(client.require("JSON.GET", "large", "$.wide.m2999", "$.wide.m500", "$.long[1499:1502]")
                            .text())
                    .isEqualTo(
                            "{\"$.wide.m2999\":[2999.5],\"$.wide.m500\":[],\"$.long[1499:1502]\":[1499,[0.25,true],1500]}");
            documents = documents(client);
            client.require("SAVE");
        }

        Path spare = InstallationCopy.takeOut(home, "mortise-json", home.resolve("spare.jar"));
        try (ServerProcess killed = start(home, engine);
                RespClient client = killed.connect()) {
            assertThat(client.call("JSON.GET", "small").text()).startsWith("ERR unknown command");
            assertThat(client.require("TYPE", "large").text()).isEqualTo("ReJSON-RL");
            client.require("SAVE");
        }

        Files.move(spare, home.resolve("bundles/json.jar"));
        try (ServerProcess server = start(home, engine);
                RespClient client = server.connect()) {
            assertThat(documents(client)).isEqualTo(documents);
            assertThat(client.require("PEXPIRETIME", "large").integer()).isEqualTo(EXPIRY);
        }
        InstallationCopy.unlink(home);
    }

    @Test
    void theAofRepeatsTheCommands(@TempDir Path folder) {
        String[] flags = {"--dir", folder.toString(), "--appendonly", "yes"};
        Reply documents;
        try (ServerProcess killed = Servers.startMortise(Engine.HEAP, Map.of(), flags);
                RespClient client = killed.connect()) {
            client.require("JSON.MSET", "small", "$", "[1,2]", "large", "$", largeDocument());
            assertThat(client.call("JSON.NUMMULTBY", "large", "$.long[*]", Long.MAX_VALUE)
                            .text())
                    .contains("overflow");
            client.require("HELLO", 3);
            client.require("JSON.ARRPOP", "large", "FORMAT", "EXPAND", "$.long", 7);
            documents = documents(client);
        }
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of(), flags);
                RespClient client = server.connect()) {
            assertThat(documents(client)).isEqualTo(documents);
        }
    }

    private static String largeDocument() {
        return IntStream.range(0, 3000)
                        .mapToObj(index -> "\"m" + index + "\":" + index)
                        .collect(Collectors.joining(",", "{\"wide\":{", "}"))
                + ",\"long\":" + IntStream.range(0, 3000).boxed().toList() + ",\"text\":\"" + "é".repeat(9000) + "\"}";
    }

    private static Reply documents(RespClient client) {
        return client.require("JSON.MGET", "small", "large", "$");
    }

    private static ServerProcess start(Path home, Engine engine) {
        return ServerProcess.start(
                List.of(
                        home.resolve("bin/mortise-server").toString(),
                        "--dir",
                        home.toString(),
                        "--storage-engine",
                        engine.toString(),
                        "--io-threads",
                        "1",
                        "--appendonly",
                        "no",
                        "--save",
                        "3600 1"),
                Map.of());
    }
}
