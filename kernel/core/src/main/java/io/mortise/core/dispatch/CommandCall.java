package io.mortise.core.dispatch;

import io.mortise.api.Server;
import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.CommandObserver;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Wait;
import io.mortise.api.engine.StoreFullException;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.session.Session;
import io.mortise.api.session.Worker;
import io.mortise.core.dispatch.Guards.Question;
import io.mortise.core.keyspace.Access;
import io.mortise.core.keyspace.Statistics.Counter;
import io.mortise.core.keyspace.Step;
import io.mortise.core.table.Route;
import io.mortise.core.wire.ReplyTooLargeException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a handler, whose request has been checked and whose locks are held. */
final class CommandCall implements Call {

    private static final Logger LOG = LoggerFactory.getLogger(CommandCall.class);

    /** What an element that is gathered in a map or list takes besides its bytes, generously. */
    private static final long GATHERED_ELEMENT = 128;

    private final Desk desk;
    private final ClientSession session;
    private final Request request;
    private final Command command;

    private final boolean canBlock;
    private final Access access;
    private @Nullable Suspension suspension;

    /** Where the reply begins in the desk's buffer. */
    private final int start;

    private boolean repliesDropped;
    private boolean declaredBusy;

    /** What the observers after the first returned when the command started; see {@link Observers}. */
    long @Nullable [] observerNumbers;

    /** The protocol in which another command wants the reply, or null if it is the client's. */
    private @Nullable Protocol capturedAs;

    CommandCall(Desk desk, ClientSession session, Request request, boolean canBlock) {
        this.desk = desk;
        this.session = session;
        this.request = request;
        this.command = request.route().command();

        this.start = desk.out().size();
        this.canBlock = canBlock;
        this.access = new Access(desk.step(), session, command, request.route().mayWrite());
    }

    /** Runs the handler and settles its changes. Returns what holds it up, or null if it has replied. */
    @Nullable
    Suspension execute() {
        Step step = desk.step();
        CommandObserver shared = desk.dispatch().observers.of(session);
        CommandObserver observer = shared == null ? null : step.partOf(shared);
        long started = observer == null ? 0 : observer.starting(this, request.firstWait != null);
        try {
            access.requireWritesAllowed();
            command.handler().handle(this);
        } catch (StoreFullException e) {
            if (access.hasChanged() && command.has(Flag.VERBATIM)) {
                Rationing.giveUpHalfDone(desk, session, e);
            }
            fail(e.reply());
        } catch (ReplyTooLargeException e) {
            if (access.hasChanged() && capturedAs == null && !session.isWorker()) {
                Rationing.cutOffForReply(desk, session); // An error would tell the client that nothing has changed.
            }
            fail(e.reply());
        } catch (CommandException e) {
            fail(e.reply());
        } catch (OutOfMemoryError e) {
            if (access.hasBegunChange()) {
                Rationing.giveUpHalfDone(desk, session, e);
            } else {
                LOG.warn("Command '{}' ran out of memory, and changed nothing more", command.name());
            }
            fail(Bytes.of("OOM the Java heap ran out while the command ran."));
        } catch (Throwable e) {
            LOG.error("Command '{}' failed", command.name(), e);
            fail(Bytes.of("ERR command '" + command.name() + "' failed: " + e));
        } finally {
            endBusyState();
            settle();
        }
        if (observer != null && !(suspension instanceof BlockedCommand)) {
            observer.finished(this, started, desk.out().errorAt(start));
        }
        if (suspension != null) {
            desk.out().rewind(start);
            return suspension;
        }
        step.count(Counter.TOTAL_COMMANDS_PROCESSED);
        // A script need not read the keys that it declares; the commands that it runs speak for it.
        if (step.hasListeners() && command.has(Flag.READ_ONLY) && !command.has(Flag.NO_MANDATORY_KEYS)) {
            step.tell(listener -> listener.read(request.keys(), session));
        }
        return null;
    }

    /** Runs a handler that is not the command's own, and settles its changes. */
    void apply(Handler handler) {
        try {
            handler.handle(this);
        } finally {
            endBusyState();
            access.settle(request);
        }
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
        return command;
    }

    @Override
    public Reply reply() {
        desk.out().use(capturedAs != null ? capturedAs : session.protocol());
        return desk.out();
    }

    @Override
    public Session session() {
        return session;
    }

    @Override
    public Server server() {
        return desk.dispatch().server;
    }

    @Override
    public long now() {
        return desk.step().now();
    }

    @Override
    public long nowMicros() {
        return desk.step().nowMicros();
    }

    @Override
    public boolean isPast(long time) {
        return time <= desk.step().expiryClock();
    }

    @Override
    public boolean isRepeat() {
        return desk.step().isRepeating();
    }

    @Override
    public RandomGenerator random() {
        return desk.step().random();
    }

    @Override
    public Key key(int position) {
        Key declared = request.keyAt(position);
        return declared != null ? declared : key(request.bytes(position));
    }

    @Override
    public Key key(Bytes name) {
        if (command.scope(request) != Scope.SERVER) {
            throw access.misuse("touched a key that it does not declare");
        }
        return desk.dispatch().databases.keys().of(name.copy());
    }

    @Override
    public Keyspace keyspace() {
        return access.keyspace(session.database());
    }

    @Override
    public Keyspace keyspace(int database) {
        return access.keyspace(database);
    }

    @Override
    public void run(List<Bytes> words) {
        if (isRepeat() && capturedAs == null) {
            runForErrors(words);
            return;
        }
        repliesDropped = repliesDropped || (capturedAs == null && Rationing.cutsOffForReplies(desk, session));
        if (repliesDropped) {
            desk.out().rewind(start);
        }
        runInner(words, capturedAs);
    }

    @Override
    public Bytes capture(List<Bytes> words, Protocol protocol) {
        int innerStart = desk.out().size();
        if (!desk.step().hasRoomForMoreChanges()) {
            desk.out()
                    .error(
                            "ERR the changes of one command are larger than the limit, which is the room in the Java heap");
        } else {
            runInner(words, protocol);
        }
        Bytes reply = desk.out().written().slice(innerStart, desk.out().size());
        desk.out().rewind(innerStart);
        return reply;
    }

    @Override
    public boolean isCaptured() {
        return capturedAs != null;
    }

    @Override
    public boolean isPermitted(List<Bytes> words) {
        Request inner = Request.of(words);
        return Runner.malformation(desk, inner) == null
                && desk.dispatch().guards.refusal(session, inner, command, Question.ACCESS_ON_TRIAL) == null;
    }

    @Override
    public void requireRoom(long elements, long bytes) {
        desk.step().requireRoom(elements == 1 ? 2 : 0, bytes, elements * GATHERED_ELEMENT + bytes);
    }

    @Override
    public void requireRoomToStore(Collection<? extends @Nullable Bytes> elements) {
        long bytes = 0;
        for (Bytes element : elements) {
            bytes += element == null ? 0 : element.length();
        }
        desk.step().requireRoomIn(desk.dispatch().databases.get(session.database()), bytes);
        requireRoom(
                elements.size(),
                bytes * (1 + (command.has(Flag.VERBATIM) ? 1 : desk.step().copiesOfWrite())));
    }

    @Override
    public void noteChange() {
        access.requireWriter();
        access.noteChange();
    }

    @Override
    public void relay() {
        desk.step().relay(request);
    }

    @Override
    public void afterJournal(long bytes, Runnable action) {
        desk.step().owe(bytes, action);
    }

    @Override
    public void journalAs(List<Bytes> words, Runnable changes) {
        access.journalAs(Arguments.of(words), changes);
    }

    @Override
    public void restate(List<Bytes> words) {
        access.restate(Arguments.of(words));
    }

    @Override
    public void noteRefusal(List<Bytes> words, Bytes error) {
        CommandObserver observer = desk.dispatch().observers.of(session);
        if (observer != null) {
            Route route = words.isEmpty() ? null : desk.resolve(Request.of(words));
            desk.step().partOf(observer).refusedWithin(route == null ? null : route.command(), error);
        }
    }

    @Override
    public Subscription declareBusy(String error) {
        access.requireGate();
        declaredBusy = true;
        return desk.dispatch().declareBusy(error);
    }

    @Override
    public void abandon() {
        access.requireGate();
        if (!server().isStopping()) {
            throw access.misuse("gave up half done, but the server is not stopping");
        }
        LOG.warn("Command '{}' was ended half done. Its changes are dropped, and nothing is saved", command.name());
        desk.dispatch().databases.markTorn();
        desk.dispatch().busy.declareForGood(Dispatch.STOPPING);
        session.abort();
    }

    /** Of a primary's transaction only the errors are read, so the other replies must not use up the room for those. */
    private void runForErrors(List<Bytes> words) {
        int innerStart = desk.out().size();
        runInner(words, null);
        if (desk.out().errorAt(innerStart) == null) {
            desk.out().rewind(innerStart);
            desk.out().nil();
        }
    }

    private void runInner(List<Bytes> words, @Nullable Protocol protocol) {
        if (desk.dispatch().databases.isTorn()) {
            throw new CommandException(Dispatch.STOPPING);
        }
        Request inner = Request.of(words);
        CommandException refusal = Runner.malformation(desk, inner);
        if (refusal == null && command.scope(request) == Scope.TRANSACTION) {
            refusal = desk.dispatch().guards.refusal(session, inner, command, Question.ACCESS);
        } else if (refusal == null) {
            KernelRouting routing = desk.dispatch().routing;
            refusal = routing == null ? null : routing.refusal(desk, session, inner, request);
            refusal = refusal != null ? refusal : desk.dispatch().guards.refusal(session, inner, command, Question.ALL);
            refusal = refusal != null ? refusal : Rationing.innerRefusal(desk, session, inner);
        }
        if (refusal != null) {
            noteRefusal(words, refusal.reply());
            desk.out().errorOrExcuse(refusal.reply());
            return;
        }
        Command called = inner.route().command();
        if (called.has(Flag.WRITE) && command.has(Flag.READ_ONLY)) {
            throw access.misuse("called '" + called.name() + "', but is declared read-only");
        }
        if (called.scope(inner) == Scope.SERVER && !desk.locks().isAlone()) {
            throw access.misuse("called '" + called.name() + "', but its scope is not the server");
        }
        settle();
        CommandCall call = new CommandCall(desk, session, inner, false);
        call.capturedAs = protocol;
        call.execute();
        access.refresh();
    }

    @Override
    public boolean canBlock() {
        return canBlock;
    }

    @Override
    public void block(Wait wanted) {
        requireTopLevel();
        if (request.firstWait == null) {
            request.firstWait = wanted;
        }
        suspension = new BlockedCommand(desk.dispatch(), session, request, request.firstWait);
    }

    @Override
    public void replyLater(CompletableFuture<Consumer<Reply>> reply) {
        requireTopLevel();
        suspension = new LateReply(reply, session.protocol());
    }

    @Override
    public Worker worker(Worker.Purpose purpose) {
        access.requireGate();
        return new KernelWorker(
                desk.dispatch(),
                purpose,
                desk.locks(),
                desk.dispatch().databases.owners().caller());
    }

    @Override
    public void replaceArgument(int position, Bytes word) {
        request.replace(position, word);
    }

    /** The handler should have done this. If it has not, every later command would be refused. */
    private void endBusyState() {
        if (declaredBusy) {
            desk.dispatch().busy.declare(null);
        }
    }

    private void settle() {
        try {
            access.settle(request);
        } catch (OutOfMemoryError e) {
            Rationing.giveUpHalfDone(desk, session, e);
        }
    }

    private void requireTopLevel() {
        if (!canBlock) {
            throw access.misuse("cannot block here");
        }
    }

    private void fail(Bytes error) {
        suspension = null;
        desk.out().rewind(start);
        desk.out().errorOrExcuse(error);
    }
}
