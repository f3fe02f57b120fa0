package io.mortise.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.api.value.Expiry;
import io.mortise.core.Rig.Client;
import io.mortise.spi.session.SystemSession;
import io.mortise.spi.session.Worker;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExecutionTest {

    private static final Command PING =
            Rig.write("ping").handler(call -> call.reply().ok());

    @Test
    void aHandlerThatThrowsGivesAnErrorAndReleasesItsKeys() throws Exception {
        Command crash = Rig.write("crash").handler(call -> {
            call.reply().array(3);
            throw new IllegalStateException("two\r\nlines");
        });
        try (Rig rig = new Rig(crash, PING)) {
            assertThat(rig.connect().call("crash k"))
                    .isEqualTo("-ERR command 'crash' failed: java.lang.IllegalStateException: two  lines");
            assertThat(rig.connect().call("ping k")).isEqualTo("+OK");
        }
    }

    @Test
    void aHandlerMayDoOnlyWhatItDeclares() throws Exception {
        Command stray =
                Rig.write("stray").keys().handler(call -> call.keyspace().exists(call.key(1)));
        Command wide = Rig.write("wide").handler(call -> call.keyspace().clear());
        Command elsewhere =
                Rig.write("elsewhere").handler(call -> call.keyspace(1).exists(call.key(1)));
        Command sly = Family.of("test")
                .command("sly", "key")
                .summary("Writes.")
                .arity(2)
                .keys(KeySpec.at(1, KeyFlag.READ))
                .handler(call -> call.keyspace().set(call.key(1), Bytes.EMPTY, Expiry.NEVER));
        try (Rig rig = new Rig(stray, wide, elsewhere, sly)) {
            Client client = rig.connect();
            assertThat(client.call("stray k")).endsWith("touched a key that it does not declare");
            assertThat(client.call("elsewhere k")).endsWith("touched a key that it does not declare");
            assertThat(client.call("wide")).endsWith("its scope is not the server");
            assertThat(client.call("sly k")).endsWith("is not declared as a write");
        }
    }

    @Test
    void aCapturedReplyHasItsOwnProtocolAndStaysOutOfTheCallers() throws Exception {
        Command none = Rig.write("none").handler(call -> call.reply().nil());
        Command outer = Rig.write("outer").handler(call -> {
            call.reply().array(2);
            call.reply()
                    .bulk(call.capture(Rig.words("none"), Protocol.RESP3)
                            .slice(0, 1)
                            .copy());
            call.reply().nil();
        });
        try (Rig rig = new Rig(none, outer)) {
            assertThat(rig.connect().call("outer")).isEqualTo("*2 $1 _ $-1");
        }
    }

    @Test
    void aSessionThatWaitsForAKeyDoesNotHoldUpItsThread() throws Exception {
        Semaphore entered = new Semaphore(0);
        Semaphore release = new Semaphore(0);
        Command slow = Rig.write("slow").flags(Flag.LONG_RUNNING).handler(call -> {
            entered.release();
            release.acquireUninterruptibly();
            call.reply().status("slow");
        });
        try (Rig rig = new Rig(slow, PING)) {
            Client holder = rig.connect();
            holder.send("slow a", "ping a");
            entered.acquire();
            assertThat(holder.neighbour().call("ping b")).isEqualTo("+OK");

            Client waiter = holder.neighbour();
            waiter.send("ping a");
            assertThat(waiter.isSilent()).isTrue();
            release.release();
            assertThat(waiter.read()).isEqualTo("+OK");
            assertThat(holder.read()).isEqualTo("+slow +OK");
        }
    }

    @Test
    void commandsOfEveryScopeExcludeEachOtherAndAllFinish() throws Exception {
        long[] counter = {0};
        Handler increment = call -> {
            long before = counter[0];
            Thread.onSpinWait();
            counter[0] = before + 1;
            call.reply().ok();
        };
        try (Rig rig = new Rig(
                Rig.write("keys").handler(increment),
                Rig.write("gate").scope(Scope.SERVER).handler(increment),
                Rig.write("away").flags(Flag.LONG_RUNNING).handler(increment),
                Rig.write("awaygate")
                        .flags(Flag.LONG_RUNNING)
                        .scope(Scope.SERVER)
                        .handler(increment))) {
            List<String> lines = List.of("keys k", "keys a k b", "gate", "away k z", "awaygate");
            List<Client> clients = Stream.generate(rig::connect)
                    .limit(3)
                    .flatMap(client -> Stream.of(client, client.neighbour()))
                    .toList();
            SplittableRandom random = new SplittableRandom(1);
            for (int round = 0; round < 3000; round++) {
                clients.forEach(client -> client.send(lines.get(random.nextInt(lines.size()))));
                clients.forEach(client -> assertThat(client.read()).isEqualTo("+OK"));
            }
            assertThat(counter[0]).isEqualTo(3000L * clients.size());
        }
    }

    @Test
    void aLateReplyKeepsItsPlaceAndIsCancelledWhenTheClientGoes() throws Exception {
        List<CompletableFuture<Consumer<Reply>>> promises = new CopyOnWriteArrayList<>();
        Command later = Rig.write("later").handler(call -> {
            promises.add(new CompletableFuture<>());
            call.replyLater(promises.get(promises.size() - 1));
        });
        try (Rig rig = new Rig(later, PING)) {
            Client client = rig.connect();
            client.send("later", "ping", "later");
            assertThat(client.isSilent()).isTrue();
            promises.get(0).complete(reply -> reply.integer(7));
            assertThat(client.read()).isEqualTo(":7 +OK");
            client.hangUp();
            assertThat(client.read()).isEqualTo("closed");
            assertThat(promises.get(1)).isCancelled();
        }
    }

    @Test
    void aPostponedRequestKeepsItsNumberAndItsSkippedReply() throws Exception {
        Command skip =
                Rig.write("skip").handler(call -> SystemSession.of(call).setReplyMode(SystemSession.ReplyMode.SKIP));
        Command number = Rig.write("number")
                .handler(call -> call.reply().integer(SystemSession.of(call).requestNumber()));
        try (Rig rig = new Rig(skip, number)) {
            Client client = rig.connect();
            Subscription pause = rig.server.pauseClients((command, arguments) -> arguments.is(0, "number"));
            client.send("skip", "number", "number");
            assertThat(client.isSilent()).isTrue();
            pause.close();
            assertThat(client.read()).isEqualTo(":3");
        }
    }

    @Test
    void aGuardRefusesClientsAndNestedCommandsButNotWorkers() throws Exception {
        Command nest = Rig.write("nest").handler(call -> call.run(Rig.words("ping")));
        try (Rig rig = new Rig(nest, PING);
                Worker worker = rig.server.worker(Worker.Purpose.NEW_WRITES)) {
            Client client = rig.connect();
            Subscription guard = rig.server.guard(attempt -> attempt.is(0, "ping") ? "NO not now" : null);
            assertThat(client.call("ping")).isEqualTo("-NO not now");
            assertThat(client.call("nest")).isEqualTo("-NO not now");
            assertThat(worker.run(Rig.words("ping"))).hasToString("+OK\r\n");
            guard.close();
            assertThat(client.call("ping")).isEqualTo("+OK");
        }
    }
}
