package io.mortise.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Wait;
import io.mortise.api.host.StartupException;
import io.mortise.api.value.ValueType;
import io.mortise.core.Rig.Client;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Requests that have been answered are garbage. */
class RetentionTest {

    private final List<WeakReference<Bytes>> noted = new CopyOnWriteArrayList<>();
    private final List<Call> kept = new CopyOnWriteArrayList<>();
    private Rig rig;

    @BeforeEach
    void start() throws StartupException {
        rig = new Rig(
                Rig.write("note").handler(call -> {
                    noted.add(new WeakReference<>(call.bytes(0)));
                    call.reply().ok();
                }),
                Rig.write("keep").handler(kept::add),
                Rig.write("nothing").handler(call -> {}),
                Rig.write("wait")
                        .handler(call -> call.block(new Wait(call.keys(1, 2), ValueType.LIST, call.now() + 1))));
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void aSessionKeepsNothingOfAWaitThatHasEnded() {
        Client blocked = rig.connect();
        blocked.send("wait k", "note");
        assertThat(blocked.read()).isEqualTo("*-1 +OK");

        Client postponed = rig.connect();
        Subscription pause = rig.server.pauseClients((command, arguments) -> true);
        postponed.send("note");
        assertThat(postponed.isSilent()).isTrue();
        pause.close();
        assertThat(postponed.read()).isEqualTo("+OK");

        assertCollected(blocked, postponed);
    }

    @Test
    void aRequestThatIsKeptDoesNotKeepTheRestOfALongPipeline() {
        Client client = rig.connect();
        client.send(
                Stream.of(Stream.of("keep"), Stream.generate(() -> "nothing").limit(1000), Stream.of("note"))
                        .flatMap(lines -> lines)
                        .toArray(String[]::new));
        assertThat(client.read()).isEqualTo("+OK");

        assertCollected(client);
        assertThat(kept).hasSize(1);
    }

    private void assertCollected(Client... clients) {
        assertThat(clients).allMatch(Client::isSilent);
        System.gc();
        assertThat(noted).hasSize(clients.length).allMatch(word -> word.refersTo(null));
    }
}
