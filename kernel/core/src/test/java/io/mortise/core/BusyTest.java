package io.mortise.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.Saving;
import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.host.StartupException;
import io.mortise.api.value.Expiry;
import io.mortise.core.Rig.Client;
import io.mortise.spi.SystemCall;
import io.mortise.spi.SystemServer;
import io.mortise.spi.journal.JournalSink;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Dispatch while the gate's owner is busy. */
class BusyTest {

    private final Semaphore entered = new Semaphore(0);
    private final Semaphore mayDeclare = new Semaphore(0);
    private final Semaphore mayEnd = new Semaphore(0);
    private Rig rig;
    private Client owner;

    @BeforeEach
    void start() throws StartupException {
        rig = new Rig(
                Rig.write("hog").flags(Flag.LONG_RUNNING).scope(Scope.SERVER).handler(this::hog),
                Rig.write("keys").handler(call -> call.reply().ok()),
                Rig.write("gate")
                        .scope(Scope.SERVER)
                        .handler(call -> call.reply().ok()),
                Rig.write("away")
                        .flags(Flag.LONG_RUNNING)
                        .handler(call -> call.reply().ok()),
                Rig.write("end").flags(Flag.ALLOW_BUSY).handler(call -> {
                    mayEnd.release();
                    call.reply().ok();
                }),
                Rig.write("peek")
                        .flags(Flag.ALLOW_BUSY)
                        .handler(call -> call.keyspace().exists(call.key(1))),
                Rig.write("stop")
                        .flags(Flag.ALLOW_BUSY)
                        .scope(Scope.SERVER)
                        .handler(call -> call.reply()
                                .oneOrZero(SystemServer.of(call)
                                        .shutDown(Saving.valueOf(call.bytes(1).toString()), false))));
        owner = rig.connect();
    }

    @AfterEach
    void stop() {
        mayDeclare.release();
        mayEnd.release();
        rig.close();
    }

    @Test
    void everyWaitingAndLaterRequestIsRefusedUntilTheOwnerHasDone() {
        List<String> lines = List.of("keys k", "gate", "away k");
        for (int round = 0; round < 20; round++) {
            owner.send("hog", "keys k");
            entered.acquireUninterruptibly();
            List<Client> waiters = lines.stream()
                    .flatMap(line -> Stream.of(owner.neighbour(), rig.connect()).map(client -> sent(client, line)))
                    .toList();
            if (round % 2 == 0) {
                assertThat(waiters).allMatch(Client::isSilent);
            }
            mayDeclare.release();
            assertThat(waiters).extracting(Client::read).containsOnly("-BUSY");
            assertThat(waiters).extracting(client -> client.call("away k")).containsOnly("-BUSY");

            assertThat(owner.neighbour().call("end")).isEqualTo("+OK");
            assertThat(owner.read()).isEqualTo("+done +OK");
            for (String line : lines) {
                assertThat(waiters).extracting(client -> client.call(line)).containsOnly("+OK");
            }
        }
    }

    @Test
    void aCommandBesideTheOwnerCannotTouchData() {
        becomeBusy();
        assertThat(owner.neighbour().call("peek k")).startsWith("-ERR command 'peek' touched a key");
    }

    @Test
    void anAbandonedCommandIsNeitherJournalledNorSeenNorSaved() {
        rig.server.journal().attach(new JournalSink() {
            @Override
            public void append(Bytes block, long end) {}

            @Override
            public long requestDurability(long wanted) {
                return wanted;
            }
        });
        becomeBusy();
        Client other = owner.neighbour();
        assertThat(other.call("stop ALWAYS")).isEqualTo("-BUSY");
        assertThat(other.call("stop NEVER")).isEqualTo(":1");
        mayEnd.release();

        assertThat(owner.read()).isEqualTo("aborted");
        assertThat(other.call("keys k")).isEqualTo("-ERR the server is shutting down");
        rig.apply(call -> assertThat(SystemServer.of(call).snapshots().begin()).isNull());
        assertThat(rig.server.journal().position()).isZero();
    }

    private void becomeBusy() {
        mayDeclare.release();
        owner.send("hog");
        entered.acquireUninterruptibly();
        assertThat(owner.neighbour().call("keys k")).isEqualTo("-BUSY");
    }

    private static Client sent(Client client, String line) {
        client.send(line);
        return client;
    }

    private void hog(Call call) {
        call.keyspace().set(call.key(Bytes.of("k")), Bytes.EMPTY, Expiry.NEVER);
        entered.release();
        mayDeclare.acquireUninterruptibly();
        try (Subscription unused = SystemCall.of(call).declareBusy("BUSY")) {
            mayEnd.acquireUninterruptibly();
        }
        if (call.server().isStopping()) {
            SystemCall.of(call).abandon();
        }
        call.reply().status("done");
    }
}
