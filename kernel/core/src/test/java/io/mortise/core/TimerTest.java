package io.mortise.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Wait;
import io.mortise.api.host.StartupException;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import io.mortise.core.Rig.Client;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TimerTest {

    private static final Duration LIMIT = Duration.ofSeconds(20);
    private static final List<Bytes> KEY = List.of(Bytes.of("key"));

    private final AtomicBoolean due = new AtomicBoolean();
    private Rig rig;

    @BeforeEach
    void start() throws StartupException {
        rig = new Rig(
                Rig.write("get")
                        .handler(call -> call.reply().bulkOrNil(call.keyspace().get(call.key(1)))),
                Rig.write("take").handler(call -> {
                    if (due.get()) {
                        call.reply().ok();
                    } else {
                        call.block(new Wait(List.of(call.key(1)), ValueType.STRING, Wait.FOREVER));
                    }
                }));
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void aTimerWritesItsKeysNoEarlierThanItsTime() {
        long time = System.currentTimeMillis() + 30;
        AtomicLong ranAt = new AtomicLong();

        assertThat(rig.server.schedule(time, 0, KEY, call -> {
                    ranAt.set(call.now());
                    write(call);
                }))
                .succeedsWithin(LIMIT);

        assertThat(ranAt.get()).isGreaterThanOrEqualTo(time);
        assertThat(rig.connect().call("get key")).isEqualTo("$5 value");
    }

    @Test
    void aTimerMayUseNoOtherKeyAndItsFailureStopsNoOtherTimer() {
        assertThat(rig.server.schedule(0, 0, KEY, call -> call.key(Bytes.of("other"))))
                .failsWithin(LIMIT)
                .withThrowableThat()
                .withMessageContaining("does not declare");
        assertThat(rig.server.schedule(0, 1, KEY, TimerTest::write)).succeedsWithin(LIMIT);
        assertThat(rig.connect().call("get key")).isEqualTo("$-1");
    }

    @Test
    void timersWaitOnAReplicaAndACancelledOneNeverRuns() {
        Subscription replica = rig.server.actAsReplica();
        CompletableFuture<Void> cancelled = rig.server.schedule(0, 0, KEY, TimerTest::write);
        CompletableFuture<Void> kept = rig.server.schedule(0, 0, List.of(), call -> {});

        assertThat(kept).failsWithin(Duration.ofMillis(50));
        cancelled.cancel(false);
        replica.close();

        assertThat(kept).succeedsWithin(LIMIT);
        assertThat(rig.connect().call("get key")).isEqualTo("$-1");
    }

    @Test
    void aSignalServesABlockedClientWithoutAWrite() {
        rig.server.schedule(0, 0, KEY, TimerTest::write).join();
        Client client = rig.connect();
        client.send("take key");
        assertThat(client.isSilent()).isTrue();

        assertThat(rig.server.schedule(0, 0, KEY, call -> {
                    due.set(true);
                    call.keyspace().signalReady(call.key(1));
                }))
                .succeedsWithin(LIMIT);

        assertThat(client.read()).isEqualTo("+OK");
    }

    private static void write(Call call) {
        call.keyspace().set(call.key(1), Bytes.of("value"), Expiry.NEVER);
    }
}
