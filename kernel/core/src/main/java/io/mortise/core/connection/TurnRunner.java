package io.mortise.core.connection;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.core.command.Request;
import io.mortise.core.execution.CommandExecutor;
import io.mortise.core.execution.KeyPrefetcher;
import io.mortise.core.execution.Placement;
import io.mortise.core.lock.BlockingLocks;
import io.mortise.core.lock.Gate.Ticket;
import io.mortise.core.lock.LockOutcome;
import io.mortise.core.session.BusyState;
import io.mortise.core.session.ClientSession;
import io.mortise.core.session.Suspension.Resumption;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a connection's requests for one turn, on the I/O thread or on one of the slow threads beside it. */
final class TurnRunner {

    private static final Logger LOG = LoggerFactory.getLogger(TurnRunner.class);

    /** After this many requests, bytes of replies or nanoseconds, the thread's other connections have a turn. */
    private static final int REQUESTS_PER_TURN = 256;

    private static final int BYTES_PER_TURN = 256 << 10;
    private static final long NANOS_PER_TURN = 1_000_000;

    private final CommandExecutor executor;
    private final SlowCommandExecutor slowThread;
    private final SlowCommandExecutor ownThreads;
    private final BusyState busy;
    private final EventLoop loop;

    /** Takes the executor's place while a busy command occupies that. */
    private @Nullable CommandExecutor standIn;

    private boolean mayTurnBusy = true;

    /** The executors belong to the {@link Placement}s of the same names. */
    TurnRunner(
            CommandExecutor executor,
            SlowCommandExecutor slowThread,
            SlowCommandExecutor ownThreads,
            BusyState busy,
            EventLoop loop) {
        this.executor = executor;
        this.slowThread = slowThread;
        this.ownThreads = ownThreads;
        this.busy = busy;
        this.loop = loop;
    }

    /** Takes a turn on the I/O thread. The replies are left in the executor's buffer. */
    TurnEnd run(ClientSession session, RequestQueue queue, Ticket ticket, Resumption resumption) {
        if (standIn != null) {
            return runBesideBusy(standIn, session, queue, ticket, resumption);
        }
        TurnEnd end = TurnEnd.DONE;
        try {
            executor.beginTurn(session);
            long deadline = 0;
            for (int taken = 0; end == TurnEnd.DONE && taken < REQUESTS_PER_TURN; taken += KeyPrefetcher.WINDOW) {
                Request first = hasTurn(executor, session) ? queue.first() : null;
                if (first == null) {
                    break;
                }
                if (taken == 0 && queue.unparsedBytes() > 0) { // Most turns have one window, and never read the clock.
                    deadline = System.nanoTime() + NANOS_PER_TURN;
                } else if (taken > 0 && System.nanoTime() - deadline > 0) {
                    break;
                }
                end = runParsed(session, queue, first, ticket, resumption);
            }
            return end;
        } finally {
            if (end == TurnEnd.AWAITS_GATE
                    || (end == TurnEnd.RETRY_SOON && executor.locks().ownsGate(ticket))) {
                executor.locks().stepAside();
            } else {
                leaveGate(ticket);
            }
        }
    }

    /**
     * Takes a turn on another thread, which touches only the session and the requests.
     *
     * @param back is run on the I/O thread afterwards, with the replies and whether a request has not replied yet
     */
    void runOnSlowThread(
            ClientSession session, RequestQueue queue, Resumption resumption, BiConsumer<Bytes, Boolean> back) {
        List<Request> requests =
                Stream.iterate(queue.first(), Objects::nonNull, Request::next).toList();
        boolean ownThread = executor.placementOf(session, requests.get(0), true) == Placement.OWN_THREAD;
        (ownThread ? ownThreads : slowThread)
                .execute(
                        (slowExecutor, locks) -> {
                            SlowTurn turn = runSlowly(slowExecutor, locks, session, requests, resumption);
                            loop.execute(() -> {
                                if (turn.replied() > 0) {
                                    queue.removeBefore(
                                            requests.get(turn.replied() - 1).next());
                                }
                                back.accept(turn.replies(), turn.suspended());
                            });
                        },
                        () -> back.accept(Bytes.EMPTY, false));
    }

    /** Gives back the turns that wait for a slow thread, and has those that wait for a lock look at the busy state. */
    void recallSlowTurns() {
        slowThread.recall();
        ownThreads.recall();
    }

    void leaveGate(Ticket ticket) {
        (standIn != null ? standIn : executor).locks().leave(ticket);
    }

    /** Runs an action from within a busy command of this thread. Turns meanwhile use the other executor, and no locks. */
    void withStandIn(CommandExecutor other, Runnable action) {
        standIn = other;
        try {
            action.run();
        } finally {
            standIn = null;
        }
    }

    /** Runs an action during which the sockets cannot be polled, so that no command may turn busy on this thread. */
    void withoutBusyCommands(Runnable action) {
        boolean before = mayTurnBusy;
        mayTurnBusy = false;
        try {
            action.run();
        } finally {
            mayTurnBusy = before;
        }
    }

    /** Waits for the running slow turns, and drops the others. */
    void close() {
        slowThread.close();
        ownThreads.close();
    }

    /** The loop that every ordinary request passes. */
    private TurnEnd runParsed(
            ClientSession session, RequestQueue queue, Request first, Ticket ticket, Resumption resumption) {
        TurnEnd end = TurnEnd.DONE;
        Request request = first;
        while (request != null && hasTurn(executor, session)) {
            if (!request.isPrefetched()) {
                executor.prefetcher().add(session, request);
                executor.prefetcher().prefetch();
            }
            end = executor.tryLockRoutine(session, request, ticket)
                    ? execute(session, request, true, resumption)
                    : lockAndExecute(session, request, ticket, resumption);
            if (end != TurnEnd.DONE) {
                break;
            }
            request = request.next();
        }
        queue.removeBefore(request);
        return end;
    }

    /** Each request is refused, unless its command needs no locks. The busy state cannot end meanwhile. */
    private TurnEnd runBesideBusy(
            CommandExecutor other, ClientSession session, RequestQueue queue, Ticket ticket, Resumption resumption) {
        leaveGate(ticket);
        other.beginTurn(session);
        try {
            for (Request request = queue.first(); request != null && hasTurn(other, session); request = queue.first()) {
                Request next = request;
                if (!requireNonNull(busy.callIfActive(() -> other.execute(session, next, false, resumption)))) {
                    return TurnEnd.SUSPENDED;
                }
                queue.removeBefore(request.next());
            }
            return TurnEnd.DONE;
        } finally {
            executor.out().raw(other.out().take());
        }
    }

    private TurnEnd lockAndExecute(ClientSession session, Request request, Ticket ticket, Resumption resumption) {
        // Beside a busy command the request is refused, unless its own command needs no locks.
        TurnEnd besideBusy =
                busy.isActive() ? busy.callIfActive(() -> execute(session, request, false, resumption)) : null;
        if (besideBusy != null) {
            return besideBusy;
        }
        if (executor.placementOf(session, request, mayTurnBusy) != Placement.IO_THREAD) {
            return TurnEnd.NEEDS_SLOW_THREAD;
        }
        LockOutcome outcome = executor.lock(session, request, ticket);
        if (outcome != LockOutcome.HELD) {
            return outcome == LockOutcome.AWAIT_WAKE ? TurnEnd.AWAITS_GATE : TurnEnd.RETRY_SOON;
        }
        return execute(session, request, false, resumption);
    }

    private TurnEnd execute(ClientSession session, Request request, boolean routine, Resumption resumption) {
        return executor.execute(session, request, routine, resumption) ? TurnEnd.DONE : TurnEnd.SUSPENDED;
    }

    private SlowTurn runSlowly(
            CommandExecutor slow,
            BlockingLocks locks,
            ClientSession session,
            List<Request> requests,
            Resumption resumption) {
        int replied = 0;
        boolean suspended = false;
        try {
            while (replied < requests.size() && !suspended && hasTurn(slow, session)) {
                Request request = requests.get(replied);
                slow.preload(session, request);
                if (!locks.awaitUnless(busy::isActive, ticket -> slow.lock(session, request, ticket))) {
                    break;
                }
                slow.beginTurn(session);
                suspended = !slow.execute(session, request, false, resumption);
                replied += suspended ? 0 : 1;
            }
        } catch (RuntimeException | Error e) {
            LOG.error("Closing client {} after a failure outside any command's handler", session.remoteAddress(), e);
            session.abort();
        } finally {
            locks.leave();
        }
        return new SlowTurn(slow.out().take(), replied, suspended);
    }

    private static boolean hasTurn(CommandExecutor running, ClientSession session) {
        return running.out().size() < BYTES_PER_TURN && !session.isClosing();
    }

    private record SlowTurn(Bytes replies, int replied, boolean suspended) {}
}
