package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConfigurationIT {

    @Test
    void settingsWithoutEffectAreAcceptedAndNamedInTheLog() {
        try (ServerProcess server = Servers.startMortise(
                Engine.HEAP,
                Map.of(),
                "--hz",
                "50",
                "--oom-score-adj-values",
                "0",
                "200",
                "800",
                "--user default on nopass ~* &* +@all")) {
            assertThat(server.log()).contains("These settings have no effect in Mortise: hz, oom-score-adj-values\n");
        }
    }

    @Test
    void aProtectionThatIsMissingStopsTheStart() {
        assertThatThrownBy(() -> Servers.startMortise(Engine.HEAP, Map.of(), "--loadmodule /x.so"))
                .message()
                .containsPattern("\ncommand line: bad value for '[a-z-]+': Mortise has no [A-Za-z' ]+\n$");
    }

    @Test
    void aPasswordIsNeededByEveryNewOrResetConnection() {
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of(), "--requirepass", "hunter2");
                RespClient client = server.connect()) {
            assertThat(client.call("GET", "k")).hasToString("-NOAUTH Authentication required.");
            assertThat(client.call("MULTI").toString()).startsWith("-NOAUTH");
            assertThat(client.call("HELLO", "3").toString()).startsWith("-NOAUTH HELLO must be called");
            assertThat(client.call("AUTH", "hunter").toString()).startsWith("-WRONGPASS");
            assertThat(client.call("HELLO", "3", "AUTH", "other", "hunter2").toString())
                    .startsWith("-WRONGPASS");
            assertThat(client.call("AUTH", "hunter2")).hasToString("+OK");
            assertThat(client.call("SET", "k", "v".repeat(100_000))).hasToString("+OK");

            assertThat(client.call("CONFIG", "SET", "requirepass", new byte[] {'p', (byte) 0xe4})
                            .text())
                    .endsWith("'requirepass') - argument must be UTF-8 text");

            client.require("RESET");
            assertThat(client.call("EXISTS", "k").toString()).startsWith("-NOAUTH");
            client.require("HELLO", "3", "AUTH", "default", "hunter2");
            assertThat(client.call("EXISTS", "k")).hasToString(":1");
            assertThat(server.log()).doesNotContain("hunter2");
        }
    }
}
