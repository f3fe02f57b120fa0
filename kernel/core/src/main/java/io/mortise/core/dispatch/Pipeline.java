package io.mortise.core.dispatch;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Wait;
import io.mortise.core.front.Conversation;
import io.mortise.core.front.Link;
import io.mortise.core.lock.Gate.Ticket;
import io.mortise.core.lock.Locks;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection's requests, run in order. When the first cannot run, for a lock, a blocking command or a client that
 * does not read, the pipeline is parked: requests queue up, and the lane goes on with other connections.
 */
final class Pipeline implements Conversation {

    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

    /** After this many requests, or bytes of replies, the lane's other connections have a turn. */
    private static final int REQUESTS_PER_TURN = 1024;

    private static final int BYTES_PER_TURN = 256 << 10;

    private static final long RETRY_MICROS = 200;

    /** A request that has been refused its partitions this often takes the gate, which is fair. */
    private static final int MAX_LOCK_ATTEMPTS = 50;

    private final IoLane lane;
    private final Link link;
    private final Outlet outlet;
    private final ClientSession session;
    private final Ticket ticket;

    private @Nullable Request head;
    private @Nullable Request tail;

    /** The weight of the requests that arrived while the pipeline could not run. */
    private long backlog;

    private boolean parked;
    private boolean running;
    private int lockAttempts;
    private @Nullable Wait firstWait;
    private boolean inputEnded;
    private @Nullable String lastError;
    private boolean closed;

    Pipeline(IoLane lane, Link link) {
        this.lane = lane;
        this.link = link;
        this.outlet = new Outlet(lane, link);
        this.session = new ClientSession(lane, link, outlet, () -> lane.execute(this::close));
        this.ticket = new Ticket(() -> lane.execute(this::resume));
        lane.dispatch.sessions.add(session);
    }

    @Override
    public void request(Bytes[] words) {
        if (inputEnded || closed) {
            return;
        }
        Request request = new Request(words);
        if (tail == null) {
            head = request;
        } else {
            tail.next = request;
        }
        tail = request;
        if (parked || backlog > 0) {
            addToBacklog(request);
        }
    }

    @Override
    public void proceed() {
        if (parked || running || closed) {
            return;
        }
        running = true;
        try {
            takeTurn();
        } catch (RuntimeException | Error e) {
            LOG.error("Closing client {} after a failure outside any command's handler", link.remoteAddress(), e);
            lane.out.clear();
            abort();
        } finally {
            running = false;
        }
        if (head != null && !parked) {
            yieldTurn();
        } else if (head == null && inputEnded) {
            close();
        }
    }

    @Override
    public void endOfInput() {
        inputEnded = true;
        if (session.cancelWait()) {
            close();
        }
        lane.execute(this::proceed); // The link may be closing in the midst of another session's turn.
    }

    @Override
    public void refuseInput(String error) {
        lastError = error;
        inputEnded = true;
        proceed();
    }

    private void takeTurn() {
        Locks locks = lane.step.locks();
        boolean waitsForGate = false;
        session.noteActivity();
        try {
            waitsForGate = !link.isCongested() && runRequests();
        } finally {
            if (waitsForGate) {
                locks.stepAside();
            } else {
                locks.leave(ticket);
            }
        }
        outlet.send();
    }

    /** Runs requests until the turn is over, and tells whether the ticket has to keep its place at the gate. */
    private boolean runRequests() {
        for (int count = 0; count < REQUESTS_PER_TURN && lane.out.size() < BYTES_PER_TURN; count++) {
            Request request = head;
            if (request == null || session.isClosing()) {
                return false;
            }
            if (!request.isResolved()) {
                lane.prepare(request, session.database());
            }
            Locks.Outcome admission = Admission.admit(lane, session, request, ticket, lockAttempts > MAX_LOCK_ATTEMPTS);
            if (admission != Locks.Outcome.HELD) {
                park(admission);
                return admission != Locks.Outcome.CONTENDED;
            }
            if (!run(request)) {
                return false;
            }
        }
        return false;
    }

    /** Runs an admitted request and unlocks, and tells whether it has replied. */
    private boolean run(Request request) {
        lockAttempts = 0;
        try {
            outlet.collectMessages();
            Wait wait = Runner.run(lane, session, request);
            if (wait != null) {
                block(request, firstWait != null ? firstWait : wait);
            }
            lane.step.finish();
            if (wait == null) {
                advance(request);
            }
            return wait == null;
        } finally {
            lane.step.locks().unlock();
        }
    }

    private void advance(Request done) {
        head = done.next;
        if (head == null) {
            tail = null;
        }
        if (backlog > 0) {
            backlog = head == null ? 0 : Math.max(1, backlog - done.weight());
        }
        firstWait = null;
    }

    private void park(Locks.Outcome reason) {
        parked = true;
        if (reason == Locks.Outcome.CONTENDED) {
            lockAttempts++;
        }
        if (reason != Locks.Outcome.AWAIT_WAKE) {
            Future<?> unused = lane.schedule(this::resume, RETRY_MICROS, TimeUnit.MICROSECONDS);
        }
    }

    /** A congested link calls {@link #proceed()} when it has drained. */
    private void yieldTurn() {
        if (link.isCongested()) {
            backlog = Math.max(backlog, 1);
        } else if (!session.isClosing()) {
            parked = true;
            lane.execute(this::resume);
        }
    }

    private void resume() {
        parked = false;
        proceed();
    }

    private void block(Request request, Wait wait) {
        parked = true;
        firstWait = wait;
        if (inputEnded && lastError == null) {
            session.close();
        } else {
            session.await(new BlockedCommand(lane, session, request, wait, reply -> unblocked(request, reply)));
        }
    }

    /** A null reply means that the request is to run again. */
    private void unblocked(Request request, @Nullable Bytes reply) {
        if (closed) {
            return;
        }
        if (reply != null) {
            int start = lane.out.size();
            lane.out.raw(reply);
            session.replied(lane.out, start);
            advance(request);
        }
        resume();
    }

    private void addToBacklog(Request request) {
        backlog += request.weight();
        if (backlog > lane.dispatch.clientLimit) {
            LOG.warn("Closing client {}: over {} bytes of its requests wait to run", link.remoteAddress(), backlog);
            abort();
        }
    }

    private void abort() {
        close();
        link.abort();
    }

    /** Drops what is still queued, and gives up the session and its place at the gate. */
    void end() {
        closed = true;
        head = null;
        tail = null;
        lane.step.locks().leave(ticket);
        session.end();
        lane.pipelines.remove(this);
    }

    private void close() {
        if (closed) {
            return;
        }
        end();
        if (lastError != null) {
            lane.out.error(lastError);
        }
        outlet.close();
    }
}
