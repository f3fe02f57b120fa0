package io.mortise.vectorsets;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.testkit.server.InProcessServer;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The graph goes wherever its key goes. */
final class StoredGraphTest {

    private static final int ELEMENTS = 300;

    @Test
    void aCopyHasItsOwnGraphWhichFollowsItsKeyAndIsCounted() throws Exception {
        Random random = new Random(1);
        try (InProcessServer server = InProcessServer.startShippedWith(new VectorSetsExtension());
                RespClient client = server.connect()) {
            for (int element = 0; element < ELEMENTS; element++) {
                client.require(
                        "VADD",
                        "original",
                        "VALUES",
                        8,
                        random.doubles(8).boxed().toList(),
                        element,
                        "EF",
                        20);
            }
            Reply nearest = search(client, "original");
            long bytes = client.require("MEMORY", "USAGE", "original").integer();

            client.require("COPY", "original", "copy");
            for (int element = 1; element < ELEMENTS; element++) {
                client.require("VREM", "original", element);
            }
            client.require("RENAME", "copy", "renamed");
            client.require("MOVE", "renamed", 1);

            assertThat(search(client, "original").elements()).hasSize(2);
            assertThat(bytes).isGreaterThan(ELEMENTS * 16L * Integer.BYTES);
            assertThat(client.require("MEMORY", "USAGE", "original").integer()).isLessThan(bytes / 50);
            client.require("SELECT", 1);
            assertThat(search(client, "renamed")).isEqualTo(nearest);
        }
    }

    private static Reply search(RespClient client, String key) {
        return client.require("VSIM", key, "ELE", 0, "EF", 10, "WITHSCORES");
    }
}
