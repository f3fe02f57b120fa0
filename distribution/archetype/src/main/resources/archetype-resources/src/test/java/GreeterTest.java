package ${package};

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.mortise.client.RespClient;
import io.mortise.testkit.EmbeddedServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class GreeterTest {

    /** Each test gets a new server, with this project's plug-in loaded. */
    @RegisterExtension
    final EmbeddedServer server = new EmbeddedServer().withBundleOf(Greeter.class);

    @Test
    void visitsAreCounted() {
        try (RespClient client = server.connect()) {
            assertEquals("Hello, Ada! This is visit 1.", client.call("GREET", "visits", "Ada").text());
            assertEquals("Hello, Ada! This is visit 2.", client.call("GREET", "visits", "Ada").text());
        }
    }
}
