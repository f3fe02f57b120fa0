package io.mortise.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.host.Mortise;
import io.mortise.testkit.EmbeddedServer;
import io.mortise.throttle.Throttle;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The servers of a JVM share the classes of their bundles, and nothing else. */
class SeveralServersIT {

    @Test
    void serversKeepTheirDataScriptsAndSettingsApartAndOutliveEachOther() throws Exception {
        try (Mortise first = Mortise.builder().start();
                RespClient firstClient = RespClient.connect(first.port())) {
            String script = firstClient
                    .require("SCRIPT", "LOAD", "return redis.call('INCR', 'key')")
                    .text();
            firstClient.require("EVALSHA", script, 0);
            firstClient.require("CONFIG", "SET", "maxclients", 77);
            try (Mortise second = Mortise.builder().start();
                    RespClient secondClient = RespClient.connect(second.port())) {
                assertThat(secondClient.call("EVAL", "return redis.call('GET', 'key')", 0))
                        .isEqualTo(Reply.Absent.NIL);
                assertThat(secondClient.call("EVALSHA", script, 0).text()).startsWith("NOSCRIPT");
                assertThat(secondClient.require("CONFIG", "GET", "maxclients").toString())
                        .doesNotContain("77");
            }
            assertThat(firstClient.require("EVALSHA", script, 0).integer()).isEqualTo(2);
        }
    }

    /** Netty starts the thread of its global executor for a plain event loop group, and keeps it for a second. */
    @Test
    void noThreadOfNettysOutlastsTheStop() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        try (Mortise server = Mortise.builder().start();
                RespClient client = RespClient.connect(server.port())) {
            client.require("PING");
        }

        Set<Thread> added = new HashSet<>(Thread.getAllStackTraces().keySet());
        added.removeAll(before);
        assertThat(added)
                .noneMatch(thread -> thread.getClass().getClassLoader() != null
                        && thread.getClass().getClassLoader() != getClass().getClassLoader());
    }

    @Test
    void aSharedServerIsChosenByItsOptionsAndNeedsNoRegistration() {
        int plain = new EmbeddedServer().shared().port();

        assertThat(new EmbeddedServer().shared().port()).isEqualTo(plain);
        assertThat(new EmbeddedServer().withBundleOf(Throttle.class).shared().port())
                .isNotEqualTo(plain);
    }

    /** Whichever of the two classes runs second finds the server of the first. */
    abstract static class UsesTheSharedServer {

        private static int runs;

        @RegisterExtension
        final EmbeddedServer server = new EmbeddedServer().shared();

        @Test
        void theServerOutlastsATestClass() {
            runs++;
            try (RespClient client = server.connect()) {
                assertThat(client.require("INCR", "runs").integer()).isEqualTo(runs);
            }
        }
    }

    @Nested
    class OneClass extends UsesTheSharedServer {}

    @Nested
    class AnotherClass extends UsesTheSharedServer {}
}
