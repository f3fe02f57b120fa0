package io.mortise.core.execution;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Handler;
import io.mortise.core.command.Request;
import io.mortise.core.command.RequestResolver;
import io.mortise.core.journal.JournalBuffer;
import io.mortise.core.keyspace.AtomicUnit;
import io.mortise.core.keyspace.Database;
import io.mortise.core.keyspace.ReadyKeys;
import io.mortise.core.lock.Gate.Ticket;
import io.mortise.core.lock.LockOutcome;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.session.ClientSession;
import io.mortise.core.session.Suspension;
import io.mortise.core.session.Suspension.Resumption;
import io.mortise.core.statistics.ThreadCounters;
import io.mortise.protocol.RespWriter;
import io.mortise.spi.session.Worker;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs requests on one thread. A request passes these steps:
 *
 * <ol>
 *   <li>{@link #prefetcher() Resolve} it, together with the requests around it, so that their cache misses overlap.
 *   <li>{@link #lock Lock} its keys, or take the gate.
 *   <li>Check it, and then refuse it, queue it in a transaction, or run its handler.
 *   <li>{@link #commit Commit} its changes, serve the clients that were blocked on them, and unlock.
 * </ol>
 *
 * <p>Replies collect in {@link #out()}, which the caller empties.
 */
public final class CommandExecutor implements AutoCloseable {

    private final RespWriter out;
    private final ThreadLocks locks;
    private final KeyPrefetcher prefetcher;
    private final LockPlanner lockPlanner;
    private final RequestChecks checks;
    private final OomChecks oomChecks;
    private final Postponements postponements;
    private final HandlerRunner handlers;
    private final ThreadObservers observers;
    private final AtomicUnit unit;
    private final ReadyKeys readyKeys;
    private final FailedWrites failedWrites;
    private final Subscription resources;

    CommandExecutor(
            RespWriter out,
            ThreadLocks locks,
            KeyPrefetcher prefetcher,
            LockPlanner lockPlanner,
            RequestChecks checks,
            OomChecks oomChecks,
            Postponements postponements,
            HandlerRunner handlers,
            ThreadObservers observers,
            AtomicUnit unit,
            ReadyKeys readyKeys,
            FailedWrites failedWrites,
            Subscription resources) {
        this.out = out;
        this.locks = locks;
        this.prefetcher = prefetcher;
        this.lockPlanner = lockPlanner;
        this.checks = checks;
        this.oomChecks = oomChecks;
        this.postponements = postponements;
        this.handlers = handlers;
        this.observers = observers;
        this.unit = unit;
        this.readyKeys = readyKeys;
        this.failedWrites = failedWrites;
        this.resources = resources;
    }

    /** The buffer that replies go to. */
    public RespWriter out() {
        return out;
    }

    public ThreadLocks locks() {
        return locks;
    }

    public KeyPrefetcher prefetcher() {
        return prefetcher;
    }

    public RequestResolver resolver() {
        return handlers.resolver;
    }

    public ThreadCounters counters() {
        return unit.counters();
    }

    /** Requests of the session are about to run back to back. This is the moment to read a clock, once for them all. */
    public void beginTurn(ClientSession session) {
        unit.beginTurn();
        session.markActive();
        checks.beginTurn();
        observers.batchStarting(session);
    }

    /**
     * Takes the locks of a {@linkplain RequestChecks#isRoutine routine} request, if they are free. Otherwise the request
     * needs {@link #placementOf} and {@link #lock}, which deal with every case.
     */
    public boolean tryLockRoutine(ClientSession session, Request request, Ticket ticket) {
        boolean locked = locks.tryShare(ticket)
                && checks.isRoutine(session, request)
                && postponements.isEmpty()
                && lockPlanner.tryLockRoutine(session, request);
        if (locked) {
            ticket.noteSuccess();
        }
        return locked;
    }

    /** Sets what the thread does for its other clients while a session's command is busy. */
    public void whileBusy(Consumer<ClientSession> action) {
        handlers.whileBusy = action;
    }

    /**
     * Which kind of thread is to run a request that has been resolved.
     *
     * @param mayTurnBusy whether the I/O thread could serve its other clients if a request that seems quick turned busy
     */
    public Placement placementOf(ClientSession session, Request request, boolean mayTurnBusy) {
        return lockPlanner.placementOf(session, request, mayTurnBusy);
    }

    /** Waits for the disk on a request's behalf, while no lock is held. Not for an I/O thread. */
    public void preload(ClientSession session, Request request) {
        lockPlanner.preload(session, request);
    }

    /** See {@link LockPlanner#preloadAll}. */
    int preloadAll(ClientSession session, List<Request> pipeline) {
        return lockPlanner.preloadAll(session, pipeline);
    }

    /** Tries to take the request's locks. The gate stays shared or held afterwards, until the caller leaves it. */
    public LockOutcome lock(ClientSession session, Request request, Ticket ticket) {
        return lockPlanner.lock(session, request, ticket);
    }

    /**
     * Runs a client's request whose locks are held, commits it, and unlocks its keys.
     *
     * @param routine whether {@link #tryLockRoutine} has taken the locks
     * @param resumption is told when a request that has not replied can go on
     * @return whether the request has replied
     */
    public boolean execute(ClientSession session, Request request, boolean routine, Resumption resumption) {
        try {
            Suspension suspension = routine || makeRoom(session, request)
                    ? dispatch(session, request, routine)
                    : DelayedRetry.BEFORE_RUN;
            if (suspension != null) {
                suspension.start(resumption);
                session.suspend(suspension);
            }
            return suspension == null;
        } finally {
            try {
                commit(session); // Whatever has changed is journalled, even if its reply could not be written.
            } finally {
                locks.unlock();
            }
        }
    }

    /** Ends the use of the executor for good. */
    @Override
    public void close() {
        resources.close();
    }

    /** Refuses, queues or runs a request whose locks are held. Returns what holds it up, or null if it has replied. */
    @Nullable
    Suspension dispatch(ClientSession session, Request request, boolean routine) {
        prefetcher.beforeRequest(session, request);
        session.mailbox().drainTo(out);
        int start = out.size();
        session.beginRequest();
        Suspension suspension = routine ? checkRoutineAndRun(session, request) : checkAndRun(session, request);
        if (suspension == null) {
            session.endRequest(out, start);
        }
        return suspension;
    }

    /** Like {@link #lock}, for a request that stands for a timer, and whose command is not being served. */
    LockOutcome lockKeys(ClientSession session, Request request, Ticket ticket) {
        return lockPlanner.lockKeys(session, request, ticket);
    }

    /** Runs a handler that is no command's own; see {@link Worker#apply}. */
    void apply(ClientSession session, Request request, Handler handler) {
        handlers.apply(session, request, handler);
    }

    /** Runs every blocked command again whose key exists. The caller holds the gate. */
    void retryBlockedCommands(List<Database> databases) {
        databases.forEach(readyKeys::addAll);
        commit();
    }

    /** Ends the atomic unit of a session's request, and notes how far its writes reach in the journal. */
    void commit(ClientSession session) {
        long position;
        try {
            position = unit.commit();
        } catch (OutOfMemoryError e) {
            failedWrites.stoppedHalfway(session, e);
            position = JournalBuffer.LOST;
        }
        if (position == JournalBuffer.LOST) {
            session.abort(); // Its reply would acknowledge a write that a restart does not bring back.
        } else if (position != 0) {
            session.wroteUpTo(position);
        }
        afterCommit();
    }

    /** Ends an atomic unit that is no session's, such as one of expiry or eviction. */
    void commit() {
        unit.commit();
        afterCommit();
    }

    /**
     * Lets the policy evict before a request runs, and tells whether the request may go on. Eviction is an atomic unit
     * of its own, so that a client hears of the keys that it has cached before it gets the reply.
     */
    private boolean makeRoom(ClientSession session, Request request) {
        if (!oomChecks.isTight()) {
            return true;
        }
        if (locks.isExclusive() && oomChecks.evictIfDue(session, request)) {
            commit();
        }
        return !oomChecks.mustWait(session, request);
    }

    private @Nullable Suspension checkRoutineAndRun(ClientSession session, Request request) {
        String error = checks.bundlesRefusal(session, request, false);
        return error == null ? handlers.run(session, request) : refuse(session, request, new CommandException(error));
    }

    private @Nullable Suspension checkAndRun(ClientSession session, Request request) {
        CommandException refusal = checks.refusal(session, request, false);
        if (refusal != null) {
            return refuse(session, request, refusal);
        }
        Suspension postponed = postponements.check(session, request);
        if (postponed == null) {
            postponed = lockPlanner.awaitHeldKeys(session, request);
        }
        return postponed != null ? postponed : queueOrRun(session, request);
    }

    private @Nullable Suspension refuse(ClientSession session, Request request, CommandException refusal) {
        Bytes error = session.transaction().refused(request, refusal);
        observers.refused(session, request.commandIfKnown(), error);
        out.error(error);
        return null;
    }

    private @Nullable Suspension queueOrRun(ClientSession session, Request request) {
        if (!session.queues(request.command())) {

            return handlers.run(session, request);
        }
        CommandException tooLarge = session.transaction().add(request);
        if (tooLarge == null) {
            out.status("QUEUED");
        } else {
            out.error(session.transaction().refused(request, tooLarge));
        }
        return null;
    }

    private void afterCommit() {
        unit.afterCommit();
        if (!readyKeys.isEmpty() && !failedWrites.hasAbandoned()) {
            readyKeys.serve(waiter -> {
                BlockedCommand blocked = (BlockedCommand) waiter;
                return blocked.attempt(() -> serve(blocked));
            });
        }
    }

    /** Runs a blocked command again, under this thread's locks, and tells whether it has stopped waiting. */
    private boolean serve(BlockedCommand blocked) {
        ClientSession session = blocked.session();
        Request request = blocked.request();
        if (checks.refusal(session, request, true) != null || !lockPlanner.holdsLocksOf(session, request)) {
            blocked.end(null); // Its own thread runs it again, and gets the error or the locks.
            return true;
        }
        int start = out.size();
        Suspension next = handlers.run(session, request);
        boolean replied = next == null;
        Bytes reply = out.takeFrom(start);
        session.mailbox().setHeld(replied);
        commit(session);
        if (next instanceof BlockedCommand) {
            return false;
        }
        blocked.end(replied ? reply : null); // Any other wait has to begin on the client's own thread.
        return true;
    }
}
