package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@WithServers
class ConfigurationReferenceIT {

    private static final Path REFERENCE = Path.of("../../docs/configuration.md");

    private static final String MARK =
            "<!-- The rest is generated from the declarations by ConfigurationReferenceIT with -Drecord; see testing.md. -->\n";

    @Test
    void theReferenceSaysWhatTheDeclarationsSay(@TempDir Path plugins) throws Exception {
        ProbeJar.write(plugins.resolve("probe.jar"), 1);
        String written = Files.readString(REFERENCE);
        String reference;
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of("MORTISE_PLUGINS", plugins.toString()));
                RespClient client = server.connect()) {
            reference = written.substring(0, written.indexOf(MARK)) + MARK + "\n"
                    + client.require("PROBE.SETTINGS").text();
        }
        if (TestOptions.records()) {
            Files.writeString(REFERENCE, reference);
        }
        assertThat(REFERENCE)
                .as("docs/configuration.md, which this test rewrites when it is run with -Drecord")
                .hasContent(reference);
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS_7_4", "REDIS_8_8", "VALKEY_9_1"})
    @NeedsPeer
    void everySettingOfThePeerIsKnown(Peer peer, Servers servers) {
        List<ByteString> known = names(servers.mortise());
        assertThat(names(servers.peer(peer)))
                .filteredOn(name -> !known.contains(name))
                .isEmpty();
    }

    @NeedsPeer
    @ParameterizedTest
    @EnumSource(names = {"REDIS_8_8", "VALKEY_9_1"})
    void aRuleMayForbidEveryCommandOfThePeer(Peer peer, Servers servers) {
        try (RespClient reference = servers.peer(peer).connect();
                RespClient client = servers.mortise().connect()) {
            assertThat(reference.require("COMMAND", "LIST").leaves())
                    .isNotEmpty()
                    .filteredOn(name -> client.call("ACL", "SETUSER", "shop", "-" + name.text())
                            .isError())
                    .isEmpty();
            client.require("ACL", "DELUSER", "shop");
        }
    }

    private static List<ByteString> names(ServerProcess server) {
        try (RespClient client = server.connect()) {
            List<ByteString> pairs = client.require("CONFIG", "GET", "*").leaves();
            return IntStream.range(0, pairs.size() / 2)
                    .mapToObj(pair -> pairs.get(2 * pair))
                    .toList();
        }
    }
}
