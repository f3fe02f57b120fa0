package io.mortise.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.value.Expiry;
import io.mortise.core.Rig.Client;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A slow command holds up only its own keys, whatever else is waiting for it. Each test runs beside one. */
class GateTest {

    private final Semaphore entered = new Semaphore(0);
    private final Semaphore release = new Semaphore(0);
    private Rig rig;
    private Client slowClient;

    @BeforeEach
    void startSlowCommand() throws Exception {
        rig = new Rig(
                Rig.write("slow").flags(Flag.LONG_RUNNING).handler(call -> {
                    entered.release();
                    release.acquireUninterruptibly();
                    call.reply().ok();
                }),
                Rig.write("set").handler(call -> {
                    call.keyspace().set(call.key(1), Bytes.EMPTY, Expiry.NEVER);
                    call.reply().ok();
                }),
                Rig.write("everything")
                        .keys()
                        .scope(Scope.SERVER)
                        .handler(call -> call.reply().ok()),
                concurrent("size")
                        .handler(call -> call.reply().integer(call.keyspace().size())),
                concurrent("scan").handler(call -> {
                    List<String> names = new ArrayList<>();
                    call.keyspace().scan(0, 100, (name, type) -> names.add(name.toString()));
                    call.reply().status(names.stream().sorted().toList().toString());
                }));
        slowClient = rig.connect();
        assertThat(slowClient.call("set a")).isEqualTo("+OK");
        slowClient.send("slow a");
        entered.acquire();
    }

    @AfterEach
    void stop() {
        release.release(2);
        rig.close();
    }

    @Test
    void keysAreCountedAtOnce() {
        Client client = rig.connect();
        assertThat(client.call("set b")).isEqualTo("+OK");
        assertThat(client.call("size")).isEqualTo(":2");
    }

    @Test
    void aCommandThatWaitsForTheGateHoldsNobodyUp() {
        Client waiter = rig.connect();
        waiter.send("everything");
        assertThat(waiter.isSilent()).isTrue();

        assertThat(waiter.neighbour().call("set b")).isEqualTo("+OK");
        assertThat(rig.connect().call("size")).isEqualTo(":2");
        release.release();
        assertThat(slowClient.read()).isEqualTo("+OK");
        assertThat(waiter.read()).isEqualTo("+OK");
    }

    @Test
    void aScanWaitsForTheBusyPartitionAndHoldsNobodyUp() {
        Client scanner = rig.connect();
        scanner.send("scan");
        assertThat(scanner.isSilent()).isTrue();

        assertThat(scanner.neighbour().call("set b")).isEqualTo("+OK");
        release.release();
        assertThat(scanner.read()).isEqualTo("+[a, b]");
    }

    @Test
    void aSlowCommandOnOtherKeysStartsAtOnce() throws InterruptedException {
        Client other = slowClient.neighbour();
        other.send("slow b");
        entered.acquire();
        release.release(2);
        assertThat(other.read()).isEqualTo("+OK");
    }

    private static Command.Builder concurrent(String name) {
        return Rig.write(name).keys().scope(Scope.CONCURRENT);
    }
}
