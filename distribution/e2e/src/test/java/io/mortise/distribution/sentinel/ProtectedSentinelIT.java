package io.mortise.distribution.sentinel;

import static io.mortise.distribution.sentinel.SentinelDeployment.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Certificates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Sentinels with TLS and passwords, which log in to the servers as the user that the manual gives. */
class ProtectedSentinelIT {

    private static final String PASSWORD = "secret";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    private Testbed testbed;
    private Certificates certificates;

    @Test
    void thoseWithTheSecretFailOverAndOneWithoutStaysOut() throws IOException {
        certificates = Certificates.create(folder);
        String user = Files.readAllLines(Path.of("../../docs/sentinel.md")).stream()
                .filter(line -> line.startsWith("user sentinel "))
                .findFirst()
                .orElseThrow();
        try (Testbed opened = new Testbed(folder)) {
            testbed = opened;
            int first = freePort("first");
            int second = freePort("second");
            String asked = "requirepass " + PASSWORD;
            ProxiedNode primary = add("primary", first, List.of(), asked, user, "masterauth " + PASSWORD);
            ProxiedNode replica = add(
                    "replica",
                    second,
                    List.of(),
                    asked,
                    user,
                    "masterauth " + PASSWORD,
                    "replicaof 127.0.0.1 " + first);
            ProxiedNode one = sentinel("one", first, asked);
            ProxiedNode two = sentinel("two", first, asked);
            ProxiedNode outsider = sentinel("outsider", first, "user default on >" + PASSWORD + " ~* &* +@all");
            Testbed.start(List.of(primary, replica, one, two, outsider));

            await(
                    "a failover is accepted",
                    () -> !call(one, "SENTINEL", "FAILOVER", "main").isError());
            await(
                    "the roles have changed",
                    () -> call(primary, "ROLE").toString().contains(":" + second + ", \"connected\""));
            assertThat(call(two, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", "main"))
                    .hasToString("[\"127.0.0.1\", \"" + second + "\"]");

            assertThat(call(one, "INFO", "sentinel").text()).contains("sentinel_group_members:2", "sentinels=2");
            assertThat(outsider.log()).contains("the bus has no password. Set 'sentinel sentinel-pass'");
            assertThat(SentinelDeployment.call(one, "SENTINEL", "MASTERS").text())
                    .startsWith("NOAUTH");
        }
    }

    private ProxiedNode sentinel(String name, int primary, String access) {
        return add(
                name,
                freePort(name + "-tls"),
                List.of("--sentinel"),
                access,
                "sentinel monitor main 127.0.0.1 " + primary + " 2",
                "sentinel auth-user main sentinel",
                "sentinel auth-pass main password");
    }

    /** The plain port stays open for this test's own questions. */
    private ProxiedNode add(String name, int tlsPort, List<String> flags, String... lines) {
        List<String> words = new ArrayList<>(certificates.serverFlags());
        words.addAll(List.of("--tls-port", "" + tlsPort, "--tls-replication", "yes"));
        words.addAll(flags);
        return testbed.add(name, Product.MORTISE).configure(lines).flags(words.toArray(String[]::new));
    }

    private int freePort(String name) {
        return testbed.add(name, Product.MORTISE).port();
    }

    private static Reply call(ProxiedNode node, Object... words) {
        try (RespClient client = node.connect()) {
            client.require("AUTH", PASSWORD);
            return client.call(words);
        }
    }
}
