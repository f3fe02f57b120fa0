package io.mortise.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.client.RespClient;
import io.mortise.testkit.EmbeddedServer;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The extension stops its server by itself; {@code junit-platform.properties} keeps JUnit from doing so. */
class EmbeddedServerStopIT {

    private static final List<Integer> PORTS = new CopyOnWriteArrayList<>();

    @AfterAll
    static void everyServerHasStopped() {
        PORTS.forEach(port ->
                assertThatThrownBy(() -> RespClient.connect(port).close()).isInstanceOf(UncheckedIOException.class));
    }

    private static void use(EmbeddedServer server) {
        PORTS.add(server.port());
        try (RespClient client = server.connect()) {
            assertThat(client.call("PING")).hasToString("+PONG");
        }
    }

    @Nested
    class InAnInstanceField {

        @RegisterExtension
        final EmbeddedServer server = new EmbeddedServer();

        @Test
        void theServerLastsForTheTest() {
            use(server);
        }
    }

    @Nested
    class InAStaticField {

        @RegisterExtension
        static final EmbeddedServer SERVER = new EmbeddedServer();

        @Test
        void theServerLastsForTheClass() {
            use(SERVER);
        }
    }
}
