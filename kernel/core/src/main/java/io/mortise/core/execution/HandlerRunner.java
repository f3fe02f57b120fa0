package io.mortise.core.execution;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Scope;
import io.mortise.api.engine.StoreFullException;
import io.mortise.api.engine.StoreReadException;
import io.mortise.core.command.Request;
import io.mortise.core.command.RequestResolver;
import io.mortise.core.keyspace.AtomicUnit;
import io.mortise.core.keyspace.PartitionBusyException;
import io.mortise.core.keyspace.ThreadKeyspace;
import io.mortise.core.session.BusyState;
import io.mortise.core.session.ClientSession;
import io.mortise.core.session.Continuation;
import io.mortise.core.session.Suspension;
import io.mortise.protocol.ReplyTooLargeException;
import io.mortise.protocol.RespWriter;
import io.mortise.spi.SystemServer;
import io.mortise.spi.statistics.Counter;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs handlers on one thread, for requests that have been checked and whose locks are held. It turns whatever a handler
 * throws into a reply, and tells the observers.
 */
final class HandlerRunner {

    private static final Logger LOG = LoggerFactory.getLogger(HandlerRunner.class);

    /** Enough for the reply of a write that returns no data, and for the error that a longer reply does not fit. */
    private static final int SHORT_REPLY = 1 << 10;

    // What a CommandCall offers its handler.
    final SystemServer server;
    final RespWriter out;
    final ThreadKeyspace keyspace;
    final AtomicUnit unit;
    final RequestResolver resolver;
    final RequestChecks checks;
    final ThreadObservers observers;
    final BusyState busy;
    final FailedWrites failedWrites;
    final WorkerFactory workers;

    /** Serves the thread's other clients while the session's command is busy. Only an I/O thread has any. */
    Consumer<ClientSession> whileBusy = session -> {};

    HandlerRunner(
            SystemServer server,
            RespWriter out,
            ThreadKeyspace keyspace,
            AtomicUnit unit,
            RequestResolver resolver,
            RequestChecks checks,
            ThreadObservers observers,
            BusyState busy,
            FailedWrites failedWrites,
            WorkerFactory workers) {
        this.server = server;
        this.out = out;
        this.keyspace = keyspace;
        this.unit = unit;
        this.resolver = resolver;
        this.checks = checks;
        this.observers = observers;
        this.busy = busy;
        this.failedWrites = failedWrites;
        this.workers = workers;
    }

    /** Runs a session's own request. Returns what holds it up, or null if it has replied. */
    @Nullable
    Suspension run(ClientSession session, Request request) {
        session.setLastCommand(request.command());
        CommandCall call = CommandCall.of(this, session, request, !session.isWorker(), null);
        Suspension earlier = session.suspension();
        return earlier == null ? run(call, request.entry().handler(), false) : resume(call, earlier);
    }

    /** Runs a request that something has held up. The code of a version that has been replaced does not run again. */
    private @Nullable Suspension resume(CommandCall call, Suspension earlier) {
        Continuation rest = call.session().takeContinuation();
        boolean continues = rest != null && rest.command().equals(call.command());
        boolean again = rest != null || call.session().hasBlocked() || earlier == DelayedRetry.AFTER_RUN;
        return run(
                call,
                continues
                        ? requireNonNull(rest).handler()
                        : call.request.entry().handler(),
                again);
    }

    /** Runs a handler that is not the request's own. What it throws is thrown on. */
    void apply(ClientSession session, Request request, Handler handler) {
        CommandCall call = CommandCall.of(this, session, request, false, null);
        try {
            handler.handle(call);
        } finally {
            call.end();
        }
    }

    /**
     * Runs a request within the outer command, under its locks.
     *
     * @param capturedAs the protocol in which the outer command wants the reply, or null if the reply is the client's
     */
    void runNested(CommandCall outer, List<Bytes> arguments, @Nullable Protocol capturedAs) {
        if (failedWrites.hasAbandoned()) {
            throw new CommandException(BusyState.STOPPING);
        }
        Request request = Request.of(arguments);
        CommandException refusal = checks.nestedRefusal(outer.session(), request, outer.request);
        if (refusal != null) {
            observers.refusedWithin(outer.session(), request.commandIfKnown(), refusal.reply());
            out.errorOrTooLarge(refusal.reply());
            return;
        }
        Command command = request.command();
        if (command.has(Flag.WRITE) && outer.command().has(Flag.READ_ONLY)) {
            throw outer.access.misuse("called '" + command.name() + "', but is declared read-only");
        }
        Scope scope = request.scope();
        if ((scope == Scope.SERVER || scope == Scope.CONCURRENT)
                && !keyspace.locks().isExclusive()) {
            throw outer.access.misuse("called '" + command.name() + "', but its scope is not the server");
        }
        endChanges(outer);
        run(
                CommandCall.of(this, outer.session(), request, false, capturedAs),
                request.entry().handler(),
                false);
        outer.access.refresh();
    }

    /**
     * Closes the connection, and tells so, if the replies of a transaction have left no room for even a short one. The
     * transaction has to go on, and an error would make its client take it for undone.
     */
    boolean closeIfRepliesDoNotFit(ClientSession session) {
        boolean fits = out.makeRoomFor(SHORT_REPLY);
        if (!fits) {
            closeForReply(session);
        }
        return !fits;
    }

    private @Nullable Suspension run(CommandCall call, Handler handler, boolean again) {
        ObserverChain told = observers.chainFor(call.session());
        long started = told == null ? 0 : told.starting(call, again);
        try {
            call.access.requireWritesAllowed();
            handler.handle(call);
        } catch (Throwable e) {
            failed(call, e);
        } finally {
            endCall(call);
        }
        Suspension suspension = call.suspension();
        if (told != null && (suspension == null || suspension instanceof LateReply)) {
            told.finished(call, started, out.errorAt(call.replyStart));
        } else if (told != null) {
            told.suspended();
        }
        if (suspension != null) {
            out.rewind(call.replyStart);
            return suspension;
        }
        unit.counters().increment(Counter.TOTAL_COMMANDS_PROCESSED);
        if (unit.hasListeners()) {
            reportRead(call);
        }
        return null;
    }

    /** A script need not read the keys that it declares; the commands that it runs speak for it. */
    private void reportRead(CommandCall call) {
        if (call.command().has(Flag.READ_ONLY) && !call.command().has(Flag.NO_MANDATORY_KEYS)) {
            unit.tellListeners(listener -> listener.read(call.request.keys(), call.session()));
        }
    }

    private void failed(CommandCall call, Throwable cause) {
        if (cause instanceof PartitionBusyException && call.canBlock()) {
            call.setSuspension(DelayedRetry.AFTER_RUN);
            return;
        }
        Bytes error = errorFor(call, cause);
        call.setSuspension(null);
        if (call.canBlock() && call.session().suspension() == null) {
            call.session().forgetWait();
        }
        out.rewind(call.replyStart);
        out.errorOrTooLarge(error);
    }

    private Bytes errorFor(CommandCall call, Throwable cause) {
        Command command = call.command();
        ClientSession session = call.session();
        if (cause instanceof CommandException refusal) {
            boolean changed = call.access.hasChanged();
            if (changed && cause instanceof StoreFullException && command.has(Flag.VERBATIM)) {
                failedWrites.stoppedHalfway(session, cause);
            } else if (changed
                    && cause instanceof ReplyTooLargeException
                    && !call.isCaptured()
                    && !session.isWorker()) {
                closeForReply(session); // An error would tell the client that nothing has changed.
            }
            return refusal.reply();
        }
        if (cause instanceof OutOfMemoryError) {
            if (call.access.hasBegunChange()) {
                failedWrites.stoppedHalfway(session, cause);
            } else {
                LOG.warn("Command '{}' ran out of memory, and changed nothing more", command.name());
            }
            return Bytes.of("OOM the Java heap ran out while the command ran.");
        }
        if (cause instanceof StoreReadException && call.access.hasChanged() && command.has(Flag.VERBATIM)) {
            failedWrites.stoppedHalfway(session, cause);
        }
        LOG.error("Command '{}' failed", command.name(), cause);
        return Bytes.of("ERR command '" + command.name() + "' failed: " + cause);
    }

    private void endCall(CommandCall call) {
        try {
            call.end();
        } catch (OutOfMemoryError e) {
            failedWrites.stoppedHalfway(call.session(), e);
        }
    }

    private void endChanges(CommandCall call) {
        try {
            call.access.end(call.request);
        } catch (OutOfMemoryError e) {
            failedWrites.stoppedHalfway(call.session(), e);
        }
    }

    private void closeForReply(ClientSession session) {
        LOG.warn(
                "Closing client {}: its request has changed data, and the reply does not fit", session.remoteAddress());
        unit.counters().increment(Counter.CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS);
        session.abort();
    }
}
