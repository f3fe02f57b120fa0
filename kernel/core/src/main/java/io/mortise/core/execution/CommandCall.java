package io.mortise.core.execution;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Wait;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.core.command.CommandEntry;
import io.mortise.core.command.Request;
import io.mortise.core.keyspace.Database;
import io.mortise.core.keyspace.HeldKeys;
import io.mortise.core.keyspace.KeyspaceAccess;
import io.mortise.core.memory.MemoryMeter;
import io.mortise.core.session.ClientSession;
import io.mortise.core.session.Continuation;
import io.mortise.core.session.Suspension;
import io.mortise.protocol.RespWriter;
import io.mortise.spi.SystemCall;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a handler sees of one run of its command. */
final class CommandCall implements SystemCall {

    private static final Logger LOG = LoggerFactory.getLogger(CommandCall.class);

    /** What an element that is gathered in a map or list takes besides its bytes, generously. */
    private static final long GATHERED_ELEMENT = 128;

    private static final int CRLF_LENGTH = 2;

    final Request request;
    final KeyspaceAccess access;

    /** Where the reply begins in the thread's buffer. */
    final int replyStart;

    private final HandlerRunner runner;
    private final ClientSession session;

    private final boolean canBlock;

    /** The protocol in which another command wants the reply, or null if the reply is the client's. */
    private final @Nullable Protocol capturedAs;

    private @Nullable Suspension suspension;
    private boolean repliesDropped;
    private boolean declaredBusy;

    private CommandCall(
            HandlerRunner runner,
            ClientSession session,
            Request request,
            KeyspaceAccess access,
            boolean canBlock,
            @Nullable Protocol capturedAs) {
        this.runner = runner;
        this.session = session;
        this.request = request;
        this.access = access;
        this.canBlock = canBlock;
        this.capturedAs = capturedAs;
        this.replyStart = runner.out.size();
    }

    /** Everything is worked out before the call is allocated, so that storing it there needs no write barrier. */
    static CommandCall of(
            HandlerRunner runner,
            ClientSession session,
            Request request,
            boolean canBlock,
            @Nullable Protocol capturedAs) {
        CommandEntry entry = request.entry();
        KeyspaceAccess access = runner.keyspace.newAccess(session, entry.command(), entry.mayWrite());
        return new CommandCall(runner, session, request, access, canBlock, capturedAs);
    }

    @Override
    public int count() {
        return request.count();
    }

    @Override
    public Bytes bytes(int position) {
        return request.bytes(position);
    }

    @Override
    public Command command() {
        return access.command();
    }

    @Override
    public Reply reply() {
        runner.out.use(capturedAs != null ? capturedAs : session.protocol());
        return runner.out;
    }

    @Override
    public ClientSession session() {
        return session;
    }

    @Override
    public SystemServer server() {
        return runner.server;
    }

    @Override
    public long now() {
        return runner.unit.now();
    }

    @Override
    public long nowMicros() {
        return runner.unit.nowMicros();
    }

    @Override
    public boolean isPast(long time) {
        return time <= runner.unit.expiryTime();
    }

    @Override
    public boolean isRepeat() {
        return runner.unit.isRepeat();
    }

    @Override
    public RandomGenerator random() {
        return runner.unit.random();
    }

    @Override
    public Key key(int position) {
        boolean declared = request.isKey(position);
        int slot = declared ? request.slotAt(position) : key(bytes(position)).slot();
        long hash =
                declared ? request.hashAt(position) : runner.resolver.hasher().hash(bytes(position), slot);
        Bytes name = bytes(position);
        return new Key(name, slot, hash);
    }

    @Override
    public Key key(Bytes name) {
        if (request.scope() != Scope.SERVER) {
            throw access.misuse("touched a key that it does not declare");
        }
        return runner.resolver.hasher().key(name.copy());
    }

    @Override
    public Keyspace keyspace() {
        return keyspace(session.database());
    }

    @Override
    public Keyspace keyspace(int database) {
        return runner.keyspace.view(access, database);
    }

    @Override
    public void run(List<Bytes> arguments) {
        if (isRepeat() && capturedAs == null) {
            runForErrors(arguments);
            return;
        }
        repliesDropped = repliesDropped || (capturedAs == null && runner.closeIfRepliesDoNotFit(session));
        if (repliesDropped) {
            runner.out.rewind(replyStart);
        }
        runner.runNested(this, arguments, capturedAs);
    }

    @Override
    public Bytes capture(List<Bytes> arguments, Protocol protocol) {
        RespWriter out = runner.out;
        int start = out.size();
        if (runner.keyspace.hasRoomForMoreChanges()) {
            runner.runNested(this, arguments, protocol);
        } else {
            out.error("ERR the changes of one command are larger than the limit, which is the room in the Java heap");
        }
        Bytes reply = out.written().slice(start, out.size());
        out.rewind(start);
        return reply;
    }

    @Override
    public boolean isCaptured() {
        return capturedAs != null;
    }

    @Override
    public boolean isPermitted(List<Bytes> arguments) {
        return runner.checks.isPermitted(session, Request.of(arguments), command());
    }

    @Override
    public void requireRoom(long elements, long bytes) {
        runner.keyspace.meter().requireRoom(elements == 1 ? 2 : 0, bytes, elements * GATHERED_ELEMENT + bytes);
    }

    @Override
    public void requireRoomToStore(Collection<? extends @Nullable Bytes> elements) {
        long bytes = 0;
        for (Bytes element : elements) {
            bytes += element == null ? 0 : element.length();
        }
        MemoryMeter meter = runner.keyspace.meter();
        meter.requireRoomIn(
                session.database(), runner.keyspace.database(session).store(), bytes);
        requireRoom(elements.size(), bytes * (1 + (command().has(Flag.VERBATIM) ? 1 : meter.copiesOfWrite())));
    }

    @Override
    public List<Key> declaredKeys() {
        return request.keys();
    }

    @Override
    public long requestLength() {
        long length = headerLength(count());
        for (int position = 0; position < count(); position++) {
            int size = bytes(position).length();
            length += headerLength(size) + size + CRLF_LENGTH;
        }
        return length;
    }

    /** The length of a line such as {@code $5\r\n}. */
    private static int headerLength(int number) {
        int digits = 1;
        for (int rest = number; rest >= 10; rest /= 10) {
            digits++;
        }
        return 1 + digits + CRLF_LENGTH;
    }

    @Override
    public long replyLength() {
        return (long) runner.out.size() - replyStart;
    }

    @Override
    public void recordChange() {
        access.requireWriter();
        access.noteChange();
    }

    @Override
    public void relayToReplicas() {
        runner.unit.journal().relay(request);
    }

    @Override
    public void afterJournal(long bytes, Runnable action) {
        runner.unit.runAfterCommit(bytes, action);
    }

    @Override
    public void journalAs(List<Bytes> arguments, Runnable changes) {
        access.journalAs(() -> {
            changes.run();
            return arguments;
        });
    }

    @Override
    public void journalAs(Supplier<List<Bytes>> changes) {
        access.journalAs(changes);
    }

    @Override
    public void restate(List<Bytes> arguments) {
        access.restate(Arguments.of(arguments));
    }

    @Override
    public void putState(String state, String entry, @Nullable Bytes value) {
        access.changeState(state, entry, value);
        server().state(state).replace(entry, value == null ? null : value.copy());
    }

    @Override
    public void recordRejection(List<Bytes> arguments, Bytes error) {
        Command refused = arguments.isEmpty() ? null : runner.resolver.table().resolve(Arguments.of(arguments));
        runner.observers.refusedWithin(session, refused, error);
    }

    @Override
    public Subscription declareBusy(String error) {
        if (!declaredBusy) {
            declaredBusy = true;
            runner.busy.begin(error);
        }
        return this::endBusyState;
    }

    @Override
    public void serveWhileBusy() {
        if (declaredBusy) {
            runner.whileBusy.accept(session);
        }
    }

    @Override
    public void abandon() {
        if (!server().isStopping()) {
            throw access.misuse("gave up half done, but the server is not stopping");
        }
        LOG.warn(
                "Command '{}' was ended half done. Its changes are dropped, and nothing is saved",
                command().name());
        runner.failedWrites.abandon(session);
    }

    @Override
    public boolean canBlock() {
        return canBlock;
    }

    @Override
    public void block(Wait wanted) {
        requireCanBlock();
        Database database = runner.keyspace.database(session);
        Wait wait = session.blockOn(wanted);
        suspension = new BlockedCommand(session, request, wait, now(), database, runner.observers.shared());
    }

    @Override
    public void replyLater(CompletableFuture<Consumer<Reply>> reply) {
        requireCanBlock();
        suspension = new LateReply(reply, session.protocol());
    }

    @Override
    public <T> void await(CompletableFuture<T> work, BiConsumer<Call, T> continuation) {
        if (!canBlock) {
            throw access.misuse("has to wait, which is not possible in a transaction or a script");
        }
        HeldKeys heldKeys = runner.keyspace.database(session).heldKeys();
        Handler rest = AwaitedFuture.continuing(work, continuation);
        suspension = new AwaitedFuture(
                work, () -> session.setContinuation(new Continuation(command(), rest, heldKeys.hold(request.keys()))));
    }

    @Override
    public Worker worker(Worker.Purpose purpose) {
        access.requireGate();
        return runner.workers.open(purpose, runner.workers.owners().caller());
    }

    @Override
    public void replaceArgument(int position, Bytes argument) {
        if (request.isKey(position)) {
            throw access.misuse("replaced one of its keys");
        }
        request.replace(position, argument);
    }

    @Nullable
    Suspension suspension() {
        return suspension;
    }

    void setSuspension(@Nullable Suspension replacement) {
        suspension = replacement;
    }

    /** Makes the changes known. It also ends a busy state that the handler has left, which would refuse all clients. */
    void end() {
        endBusyState();
        access.end(request);
    }

    /** Of a primary's transaction only the errors are read, so the other replies must not use up the room for those. */
    private void runForErrors(List<Bytes> arguments) {
        RespWriter out = runner.out;
        int start = out.size();
        runner.runNested(this, arguments, null);
        if (out.errorAt(start) == null) {
            out.rewind(start);
            out.nil();
        }
    }

    private void endBusyState() {
        if (declaredBusy) {
            declaredBusy = false;
            runner.busy.end();
        }
    }

    private void requireCanBlock() {
        if (!canBlock) {
            throw access.misuse("cannot block here");
        }
    }
}
