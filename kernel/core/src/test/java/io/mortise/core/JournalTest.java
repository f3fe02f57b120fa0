package io.mortise.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.host.StartupException;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;
import io.mortise.api.value.SetValue;
import io.mortise.core.Rig.Client;
import io.mortise.spi.SystemCall;
import io.mortise.spi.journal.JournalSink;
import io.mortise.spi.session.Worker;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JournalTest {

    private static final Bytes X = Bytes.of("x");
    private static final Bytes Y = Bytes.of("y");
    private static final long FAR = 4_000_000_000_000L;

    private final Sink sink = new Sink();
    private Rig rig;

    @BeforeEach
    void start() throws StartupException {
        Handler add = call ->
                call.reply().oneOrZero(call.keyspace().members(call.key(1)).add(X));
        rig = new Rig(
                Family.CONNECTION
                        .command("greet", "")
                        .summary("Shows no data.")
                        .arity(1)
                        .handler(call -> call.reply().ok()),
                Rig.write("add").handler(add),
                Rig.write("asis").flags(Flag.VERBATIM).handler(add),
                Rig.write("restate").flags(Flag.VERBATIM).handler(call -> {
                    call.restate(List.of(Bytes.of("asis"), call.bytes(1)));
                    add.handle(call);
                    throw new CommandException("OOM no room for the reply");
                }),
                Rig.write("has")
                        .handler(call -> call.reply().oneOrZero(call.keyspace().exists(call.key(1)))),
                Rig.write("crash").handler(call -> {
                    add.handle(call);
                    throw new IllegalStateException();
                }));
        rig.server.journal().attach(sink);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void aWriteIsJournalledAsItsChangesOrVerbatimAndOnlyIfItChangedSomething() {
        Client client = rig.connect();
        Stream.of("add a", "add a", "asis b", "asis b", "has a", "crash c").forEach(client::call);
        assertThat(sink.blocks).containsExactly("SELECT 0; SADD a x", "asis b", "SADD c x");
    }

    @Test
    void aRestatedWriteIsJournalledIfItChangedSomethingEvenIfItsReplyFails() {
        Stream.of("restate a", "restate a").forEach(rig.connect()::call);
        assertThat(sink.blocks).containsExactly("SELECT 0; asis a");
    }

    @Test
    void severalChangesFormOneBlockAndLikeOnesOneCommand() {
        rig.apply(call -> {
            SetValue set = call.keyspace(1).members(call.key(X));
            set.add(X);
            set.add(Y);
            call.keyspace(2).set(call.key(Y), X, FAR);
        });
        assertThat(sink.blocks)
                .containsExactly("MULTI; SELECT 1; SADD x x y; SELECT 2; SET y x PXAT " + FAR + "; EXEC");
    }

    @Test
    void anActionForAfterTheJournalSeesTheWholeBlockThere() {
        List<String> seen = new CopyOnWriteArrayList<>();
        rig.apply(call -> {
            SystemCall.of(call).afterJournal(0, () -> seen.addAll(sink.blocks));
            call.run(Rig.words("add a"));
        });
        assertThat(seen).containsExactly("SELECT 0; SADD a x");
    }

    @Test
    void aListThatIsEmptiedAndRefilledKeepsItsExpiryForAReader() {
        rig.apply(call -> {
            call.keyspace().list(call.key(X)).push(End.LEFT, Y);
            call.keyspace().expireAt(call.key(X), FAR);
        });
        rig.apply(call -> {
            ListValue list = call.keyspace().list(call.key(X));
            list.push(End.LEFT, list.pop(End.RIGHT));
        });
        assertThat(sink.blocks).last().isEqualTo("MULTI; RPOP x; LPUSH x y; PEXPIREAT x " + FAR + "; EXEC");
    }

    @Test
    void aReplayIsNotJournalledAndExpiryIsADeleteAfterIt() {
        try (Worker replay = rig.server.worker(Worker.Purpose.REPLAY)) {
            replay.apply(call -> call.keyspace().set(call.key(X), Y, 1));
            assertThat(replay.run(Rig.words("has x"))).hasToString(":1\r\n");
            assertThat(sink.blocks).isEmpty();
        }
        assertThat(rig.connect().call("has x")).isEqualTo(":0");
        assertThat(sink.blocks).containsExactly("SELECT 0; DEL x");
    }

    @Test
    void aReplyWaitsUntilWhatItSawIsSafe() {
        sink.safe = 0;
        Client writer = rig.connect();
        Client reader = rig.connect();
        writer.send("add a");
        assertThat(writer.isSilent()).isTrue();
        reader.send("has a");
        assertThat(reader.isSilent()).isTrue();

        sink.safe = Long.MAX_VALUE;
        rig.server.journal().sinkAdvanced();
        assertThat(writer.read()).isEqualTo(":1");
        assertThat(reader.read()).isEqualTo(":1");
    }

    @Test
    void aStalledSinkHoldsWritersAndLetsReadersThrough() {
        sink.safe = 0;
        sink.stalled = true;
        Client writer = rig.connect();
        writer.send("add a");
        assertThat(writer.isSilent()).isTrue();
        assertThat(rig.connect().call("has a")).isEqualTo(":1");
        assertThat(writer.isSilent()).isTrue();
    }

    @Test
    void readersStillWaitForASinkThatIsNotStalled() {
        Sink replicas = new Sink();
        replicas.safe = 0;
        rig.apply(call -> rig.server.journal().attach(replicas));
        sink.safe = 0;
        sink.stalled = true;
        Client writer = rig.connect();
        Client reader = rig.connect();
        writer.send("add a");
        assertThat(writer.isSilent()).isTrue();
        reader.send("has a");
        assertThat(reader.isSilent()).isTrue();

        replicas.safe = Long.MAX_VALUE;
        rig.server.journal().sinkAdvanced();

        assertThat(reader.read()).isEqualTo(":1");
        assertThat(writer.isSilent()).isTrue();
    }

    @Test
    void aReadThatIsNotYetHeldWhenItsWriteIsRevokedIsNeverSent() {
        sink.safe = 0;
        Client writer = rig.connect();
        writer.send("add a");
        assertThat(writer.isSilent()).isTrue();
        Client reader = rig.connect();
        rig.server.guard(attempt -> {
            if (attempt.is(0, "greet")) {
                rig.server.journal().dropRepliesAfter(0);
                sink.safe = Long.MAX_VALUE;
            }
            return null;
        });

        reader.send("has a", "greet");

        assertThat(reader.read()).isEqualTo("aborted");
    }

    @Test
    void aConnectionThatHasNeverSeenDataDoesNotWait() {
        sink.safe = 0;
        Client writer = rig.connect();
        writer.send("add a");
        assertThat(writer.isSilent()).isTrue();
        assertThat(rig.connect().call("greet")).isEqualTo("+OK");
    }

    @Test
    void repliesThatCouldTellOfRevokedWritesAreNeverSent() {
        Client earlier = rig.connect();
        assertThat(earlier.call("add a")).isEqualTo(":1");
        long safe = rig.server.journal().position();
        sink.safe = safe;
        Client writer = rig.connect();
        Client reader = rig.connect();
        writer.send("add b");
        assertThat(writer.isSilent()).isTrue();
        reader.send("has b");
        assertThat(reader.isSilent()).isTrue();

        rig.apply(call -> rig.server.journal().dropRepliesAfter(safe));
        sink.safe = Long.MAX_VALUE;
        rig.server.journal().sinkAdvanced();
        assertThat(writer.read()).isEqualTo("aborted");
        assertThat(reader.read()).isEqualTo("aborted");
        assertThat(earlier.call("has a")).isEqualTo(":1");
    }

    private static final class Sink implements JournalSink {
        final List<String> blocks = new CopyOnWriteArrayList<>();
        volatile long safe = Long.MAX_VALUE;
        volatile boolean stalled;

        @Override
        public void append(Bytes block, long end) {
            String words = block.toString().replaceAll("\\$\\d+\r\n", "").replace("\r\n", " ");
            blocks.add(words.replaceAll(" \\*\\d+", ";")
                    .replaceFirst("\\*\\d+", "")
                    .strip());
        }

        @Override
        public long requestDurability(long position) {
            return safe;
        }

        @Override
        public boolean isStalled() {
            return stalled;
        }
    }
}
