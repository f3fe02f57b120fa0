package io.mortise.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Flag;
import io.mortise.api.host.StartupException;
import io.mortise.api.value.Expiry;
import io.mortise.core.Rig.Client;
import io.mortise.spi.journal.JournalSink;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OutOfMemoryTest {

    private final List<String> journal = new CopyOnWriteArrayList<>();
    private Rig rig;

    @BeforeEach
    void start() throws StartupException {
        rig = new Rig(
                Rig.write("early").handler(call -> {
                    throw new OutOfMemoryError("for a test");
                }),
                Rig.write("midway").flags(Flag.VERBATIM).handler(call -> {
                    call.keyspace().set(call.key(1), Bytes.EMPTY, Expiry.NEVER);
                    throw new OutOfMemoryError("for a test");
                }));
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void beforeAnyChangeItIsOnlyAnError() {
        attachJournal();

        assertThat(rig.connect().call("early k")).startsWith("-OOM");
        assertThat(rig.server.isStopping()).isFalse();
    }

    @Test
    void withinAChangeItStopsAServerThatKeepsAJournal() {
        attachJournal();
        Client bystander = rig.connect();

        assertThat(rig.connect().call("midway a b")).isEqualTo("aborted");
        assertThat(bystander.call("early a")).isEqualTo("-ERR the server is shutting down");
        assertThat(rig.stopRequested).succeedsWithin(Duration.ofSeconds(20));
        assertThat(rig.server.isStopping()).isTrue();
        assertThat(journal).isEmpty();
    }

    @Test
    void withNoJournalToDifferFromTheServerGoesOn() {
        assertThat(rig.connect().call("midway a b")).startsWith("-OOM");
        assertThat(rig.server.isStopping()).isFalse();
    }

    private void attachJournal() {
        rig.server.journal().attach(new JournalSink() {
            @Override
            public void append(Bytes block, long end) {
                journal.add(block.toString());
            }

            @Override
            public long requestDurability(long position) {
                return position;
            }
        });
    }
}
