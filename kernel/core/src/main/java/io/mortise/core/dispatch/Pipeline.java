package io.mortise.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.core.front.Conversation;
import io.mortise.core.front.Link;
import io.mortise.core.lock.Gate.Ticket;
import io.mortise.core.lock.Locks;
import io.mortise.core.lock.Locks.Outcome;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection's requests, run in order, a turn at a time. When the first cannot run, for a lock, a blocking command
 * or a client that does not read, the pipeline is parked: requests queue up, and the lane goes on with other
 * connections. It is parked too while the lane's companion takes a turn for it.
 */
final class Pipeline implements Conversation, Suspension.Resumption {

    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

    /** After this many requests, or bytes of replies, the lane's other connections have a turn. */
    private static final int REQUESTS_PER_TURN = 256;

    private static final int BYTES_PER_TURN = 256 << 10;

    private static final long RETRY_MICROS = 200;

    /** With this much waiting to run, the socket is read only if the client itself is what the pipeline waits for. */
    private static final int READ_AHEAD = 128 << 10;

    private final IoLane lane;
    private final Link link;
    private final ClientSession session;
    private final Allowance allowance;
    private final Outlet outlet;
    private final Ticket ticket;
    private final RequestQueue queue = new RequestQueue();

    private State state = State.READY;
    private int lockAttempts;
    private long unfinished;
    private boolean inputEnded;
    private boolean reading = true;
    private @Nullable String lastError;

    Pipeline(IoLane lane, Link link) {
        this.lane = lane;
        this.link = link;
        this.session = new ClientSession(lane.desk.dispatch(), link, this::post, () -> lane.execute(this::close));
        this.allowance = new Allowance(lane.desk, session);
        this.outlet = new Outlet(lane, link, session, allowance, this::adjustReading);
        this.ticket = new Ticket(() -> lane.execute(this::unpark));
        lane.desk.dispatch().sessions.add(session);
    }

    @Override
    public void queue(List<Bytes[]> requests) {
        if (inputEnded || state == State.CLOSED) {
            return;
        }
        queue.add(requests, state != State.READY);
    }

    @Override
    public void setUnfinished(long bytes) {
        unfinished = bytes;
    }

    @Override
    public void proceed() {
        if (state == State.READY || state == State.CONGESTED) {
            advance();
        }
        if (state != State.CLOSED) {
            queue.weighLeftovers();
            adjustReading();
            allowance.checkInput(unfinished, queue.backlog(), waitsForClient(), isRestricted());
        }
    }

    /** Applies back-pressure while the server is behind with this client's requests, or the journal with its writes. */
    private void adjustReading() {
        boolean wanted = (queue.backlog() < READ_AHEAD || waitsForClient()) && !outlet.isHoldingMuch();
        if (wanted != reading) {
            reading = wanted;
            link.setReading(wanted);
        }
    }

    /**
     * Whether the client's own doing holds its requests up. Reading has to go on then: a client may send a whole
     * pipeline before it reads any reply, and a blocked client that disconnects must be noticed.
     */
    private boolean waitsForClient() {
        return state == State.CONGESTED || (state == State.SUSPENDED && session.suspension() instanceof BlockedCommand);
    }

    private void advance() {
        state = State.READY;
        try {
            takeTurn();
        } catch (RuntimeException | Error e) {
            lane.desk.out().clear();
            fail(e);
        }
        if (state == State.READY) {
            planNextTurn();
        }
    }

    @Override
    public boolean isRestricted() {
        return session.isRestricted() && (queue.first() == null || state == State.CONGESTED);
    }

    @Override
    public void endOfInput() {
        inputEnded = true;
        if (session.cancelWait()) {
            session.close();
        }
        lane.execute(this::proceed); // The link may be closing in the midst of another session's turn.
    }

    @Override
    public void refuseInput(String error) {
        lastError = error;
        inputEnded = true;
        proceed();
    }

    @Override
    public void resume(@Nullable Bytes reply) {
        lane.execute(() -> endSuspension(reply));
    }

    @Override
    public Future<?> schedule(Runnable action, long millis) {
        return lane.schedule(action, millis, TimeUnit.MILLISECONDS);
    }

    /** Ends a new connection with the error, before it has run anything. */
    void turnAway(String error) {
        lastError = error;
        inputEnded = true;
        session.close();
    }

    void patrol() {
        allowance.checkOutput(0);
        if (state == State.READY || state == State.CONGESTED) {
            allowance.checkIdleness();
        }
    }

    /** Drops what is still queued, and gives up the session and its place at the gate. */
    void end() {
        state = State.CLOSED;
        queue.advanceTo(null);
        leaveGate();
        session.end();
        lane.pipelines.remove(this);
    }

    void leaveGate() {
        lane.desk.locks().leave(ticket);
    }

    private void takeTurn() {
        Outcome outcome = Outcome.HELD;
        session.noteActivity();
        outlet.beginTurn();
        KernelRouting routing = lane.desk.dispatch().routing;
        if (routing != null) {
            routing.router().beginTurn();
        }
        try {
            outcome = link.isCongested() ? outcome : runRequests();
        } finally {
            if (outcome == Outcome.AWAIT_WAKE || outcome == Outcome.RETRY_SOON) {
                lane.desk.locks().stepAside();
            } else {
                leaveGate();
            }
        }
        outlet.send();
        if (outcome != Outcome.HELD) {
            park(outcome);
        } else if (state == State.SUSPENDED) {
            closeIfAbandoned();
        } else if (state == State.AWAY) {
            handOver();
        }
    }

    /** Runs requests until the turn is over, and returns the outcome of the last attempt to lock. */
    private Outcome runRequests() {
        Desk desk = lane.desk;
        Busy busy = desk.dispatch().busy;
        Request request = queue.first();
        Outcome outcome = Outcome.HELD;
        desk.dispatch().observers.batchStarting(desk.step(), session);
        for (int count = 0; request != null && hasTurn(desk, count); count++, request = request.next) {
            if (!request.isResolved()) {
                Prefetch.keys(desk, session, request);
            }
            if (busy.isDeclared() && busy.runBeside(request, admitted -> run(desk, admitted))) {
                continue;
            }
            if (Admission.takesLong(desk, session, request)) {
                state = State.AWAY;
                break;
            }
            outcome = Admission.admit(desk, session, request, ticket, lockAttempts > Locks.PATIENCE);
            if (outcome != Outcome.HELD) {
                break;
            }
            lockAttempts = 0;
            if (!run(desk, request)) {
                state = State.SUSPENDED;
                break;
            }
        }
        queue.advanceTo(request);
        return outcome;
    }

    private boolean hasTurn(Desk desk, int requestsRun) {
        return requestsRun < REQUESTS_PER_TURN && desk.out().size() < BYTES_PER_TURN && !session.isClosing();
    }

    /** Runs an admitted request and unlocks, and tells whether it has replied. */
    private boolean run(Desk desk, Request request) {
        try {
            boolean mustWait = Rationing.makeRoom(desk, session, request);
            Prefetch.elements(desk, session, request);
            outlet.collectMessages(desk.out());
            Suspension suspension = mustWait ? new DelayedRetry() : Runner.run(desk, session, request);
            if (suspension != null) {
                suspension.start(desk.step(), this);
                session.suspend(suspension);
            }
            return suspension == null;
        } finally {
            try {
                desk.finish(session); // Whatever has changed is journalled, even if its reply could not be written.
            } finally {
                desk.locks().unlock();
            }
        }
    }

    private void handOver() {
        List<Request> requests = Stream.iterate(queue.first(), Objects::nonNull, request -> request.next)
                .limit(REQUESTS_PER_TURN)
                .toList();
        outlet.pause();
        lane.companion.execute(() -> runAway(lane.companion, requests), () -> takeBack(Bytes.EMPTY, null, State.READY));
    }

    /** Takes a turn on the companion's thread, where only the session and the outlet's mailbox may be touched. */
    private void runAway(Companion companion, List<Request> requests) {
        Desk desk = companion.desk();
        int replied = 0;
        boolean suspended = false;
        try {
            while (replied < requests.size()
                    && hasTurn(desk, replied)
                    && !suspended
                    && companion.admit(session, requests.get(replied))) {
                desk.dispatch().observers.batchStarting(desk.step(), session);
                suspended = !run(desk, requests.get(replied));
                replied += suspended ? 0 : 1;
            }
        } catch (RuntimeException | Error e) {
            fail(e);
        } finally {
            companion.leave();
        }
        Bytes replies = desk.out().take();
        Request last = replied == 0 ? null : requests.get(replied - 1);
        State next = suspended ? State.SUSPENDED : State.READY;
        lane.execute(() -> takeBack(replies, last, next));
    }

    private void takeBack(Bytes replies, @Nullable Request lastReplied, State next) {
        state = next;
        if (lastReplied != null) {
            queue.advanceTo(lastReplied.next);
        }
        lane.desk.out().raw(replies);
        outlet.unpause();
        if (session.isClosing()) {
            close();
        } else if (state == State.SUSPENDED) {
            closeIfAbandoned();
        } else {
            proceed();
        }
    }

    /** A client that has gone consumes nothing. */
    private void closeIfAbandoned() {
        if (inputEnded && lastError == null && session.cancelWait()) {
            close();
        }
    }

    private void endSuspension(@Nullable Bytes reply) {
        if (state == State.AWAY) {
            resume(reply); // The wait has ended before the companion has handed the pipeline back.
        } else if (state == State.SUSPENDED) {
            if (reply != null) {
                lane.desk.out().raw(reply);
                session.replied(lane.desk.out(), 0);
                session.setReplyUnderWay(false);
                queue.advanceTo(requireNonNull(queue.first()).next);
            }
            state = State.READY;
            proceed();
        }
    }

    private void park(Outcome reason) {
        state = State.PARKED;
        lockAttempts += reason == Outcome.CONTENDED ? 1 : 0;
        if (reason != Outcome.AWAIT_WAKE) {
            Future<?> unused = lane.schedule(this::unpark, RETRY_MICROS, TimeUnit.MICROSECONDS);
        }
    }

    void unpark() {
        if (state == State.PARKED) {
            state = State.READY;
            proceed();
        }
    }

    private void planNextTurn() {
        if (session.isClosing() || (queue.first() == null && inputEnded)) {
            close();
        } else if (link.isCongested()) {
            state = State.CONGESTED;
        } else if (queue.first() != null) {
            state = State.PARKED;
            lane.execute(this::unpark);
        }
    }

    private void post(Bytes message) {
        outlet.post(message);
    }

    private void fail(Throwable cause) {
        LOG.error("Closing client {} after a failure outside any command's handler", link.remoteAddress(), cause);
        abort();
    }

    private void abort() {
        session.close();
        link.abort();
    }

    /** A pipeline that is away is closed when it comes back. */
    private void close() {
        if (state == State.CLOSED || state == State.AWAY) {
            return;
        }
        end();
        if (lastError != null) {
            lane.desk.out().error(lastError);
        }
        outlet.close();
        session.setInputBytes(0);
        lane.desk.dispatch().buffers.ended(session);
    }

    private enum State {
        READY,
        /** Waits for the client to read; the link then calls {@link #proceed()}. */
        CONGESTED,
        /** Waits for a lock, or for its next turn. */
        PARKED,
        /** Its first request has run, and has not replied. */
        SUSPENDED,
        /** The companion has its first requests. */
        AWAY,
        CLOSED
    }
}
