package io.mortise.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Scope;
import io.mortise.api.host.StartupException;
import io.mortise.api.session.Session;
import io.mortise.api.value.Expiry;
import io.mortise.core.Rig.Client;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A command that awaits slow work holds up its own key, and nothing else. The keys {a}1 and {a}2 share a lock. */
class AwaitTest {

    private final CompletableFuture<String> work = new CompletableFuture<>();
    private final CompletableFuture<Void> begun = new CompletableFuture<>();
    private Rig rig;
    private Client loader;

    @BeforeEach
    void startLoading() throws StartupException {
        rig = new Rig(
                Rig.write("get")
                        .handler(call -> call.reply().bulkOrNil(call.keyspace().get(call.key(1)))),
                Rig.write("exclusive")
                        .scope(Scope.SERVER)
                        .handler(call -> call.reply().ok()),
                Rig.write("nested").handler(call -> call.run(Rig.words("load " + call.bytes(1)))),
                Rig.write("load").handler(call -> {
                    call.await(work, (again, loaded) -> {
                        again.keyspace().set(again.key(1), Bytes.of(loaded), Expiry.NEVER);
                        again.reply().ok();
                    });
                    begun.complete(null);
                }));
        loader = rig.connect();
        loader.send("load {a}1");
        assertThat(begun).succeedsWithin(Duration.ofSeconds(20));
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void onlyRequestsForTheSameKeyWait() {
        Client reader = rig.connect();
        reader.send("get {a}1");

        assertThat(loader.neighbour().call("get {a}2")).isEqualTo("$-1");
        assertThat(rig.connect().call("exclusive")).isEqualTo("+OK");
        assertThat(reader.isSilent()).isTrue();

        work.complete("row");
        assertThat(loader.read()).isEqualTo("+OK");
        assertThat(reader.read()).isEqualTo("$3 row");
    }

    @Test
    void failedWorkGivesItsErrorAndFreesTheKey() {
        work.completeExceptionally(new CommandException("ERR the database is down"));

        assertThat(loader.read()).isEqualTo("-ERR the database is down");
        assertThat(rig.connect().call("get {a}1")).isEqualTo("$-1");
    }

    @Test
    void aRequestThatIsRefusedAfterTheWorkFreesTheKey() {
        rig.server.guard(attempt -> attempt.command().name().equals("load") ? "READONLY not now" : null);
        work.complete("row");

        assertThat(loader.read()).isEqualTo("-READONLY not now");
        assertThat(rig.connect().call("get {a}1")).isEqualTo("$-1");
    }

    @Test
    void aClosedConnectionFreesTheKey() {
        rig.server.sessions().all().forEach(Session::close);

        assertThat(rig.connect().call("get {a}1")).isEqualTo("$-1");
    }

    @Test
    void aNestedCommandCannotAwait() {
        assertThat(rig.connect().call("nested {a}2")).contains("not possible in a transaction or a script");
    }
}
