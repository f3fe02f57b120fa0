package io.mortise.distribution.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class WithoutLuaIT {
    private static final String LIBRARY = "#!lua name=a\nredis.register_function('f', function() end)";

    /** The library is chosen by the processor that the JVM names, and none is shipped for this one. */
    @Test
    void onAnotherProcessorTheServerWorksAndScriptsSayWhyTheyDoNot() {
        String options = Objects.toString(System.getenv("JAVA_OPTS"), "") + " -Dos.arch=riscv64";
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of("JAVA_OPTS", options));
                RespClient client = server.connect()) {
            assertThat(List.of(
                            client.call("EVAL", "return 1", 0),
                            client.call("SCRIPT", "LOAD", "return 1"),
                            client.call("FUNCTION", "LOAD", LIBRARY)))
                    .allSatisfy(reply -> assertThat(reply.toString())
                            .startsWith("-ERR scripting is unavailable: Lua's native library cannot be loaded"));

            assertThat(client.call("INCR", "n")).hasToString(":1");
            assertThat(client.call("FUNCTION", "LIST")).hasToString("[]");
            assertThat(server.info("memory", "used_memory_lua")).isEqualTo("0");
        }
    }
}
