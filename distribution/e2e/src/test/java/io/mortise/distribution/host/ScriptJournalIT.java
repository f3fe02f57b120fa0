package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptJournalIT {
    @Test
    void scriptsAreJournalledAsTheirEffectsAndLibrariesAsTheirCommands(@TempDir Path plugins) throws Exception {
        ProbeJar.write(plugins.resolve("probe.jar"), 1);
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of("MORTISE_PLUGINS", plugins.toString()));
                RespClient client = server.connect()) {
            journal(client);
            client.call("EVAL", "redis.call('sadd', 's', 'm') redis.call('spop', 's') error('late')", 0);
            assertThat(journal(client)).isEqualToIgnoringCase("MULTI SELECT 0 SADD s m SREM s m EXEC");

            client.require("FUNCTION", "LOAD", "#!lua name=a\nredis.register_function('f', function() end)");
            assertThat(journal(client)).startsWith("FUNCTION LOAD #!lua name=a");

            client.require("FCALL", "f", 0);
            client.call("FUNCTION", "DELETE", "other");
            client.require("FUNCTION", "DELETE", "a");
            client.require("FUNCTION", "FLUSH");
            assertThat(journal(client)).isEqualTo("FUNCTION DELETE a FUNCTION FLUSH");
        }
    }

    /** The words that have been journalled since the last call. */
    private static String journal(RespClient client) {
        String resp = client.require("PROBE.JOURNAL").text();
        return resp.replaceAll("[*$]\\d+\r\n", "").replace("\r\n", " ").strip();
    }
}
