package io.mortise.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.TestServer;
import io.mortise.testkit.server.WithServer;
import java.util.List;
import org.junit.jupiter.api.Test;

@WithServer
final class SaveCancelTest {

    @Test
    void aScheduledSaveIsCancelledOnce(TestServer server) {
        try (RespClient client = server.connect()) {
            client.pipeline(List.of(
                    Request.of("MULTI"),
                    Request.of("BGSAVE"),
                    Request.of("BGSAVE", "CANCEL"),
                    Request.of("BGSAVE", "CANCEL")));

            assertThat(client.call("EXEC").elements())
                    .extracting(Reply::text)
                    .containsExactly(
                            "Background saving scheduled",
                            "Scheduled background saving cancelled",
                            "ERR Background saving is currently not in progress or scheduled");
        }
    }
}
