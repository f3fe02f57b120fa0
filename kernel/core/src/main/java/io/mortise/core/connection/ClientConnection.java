package io.mortise.core.connection;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.core.command.Request;
import io.mortise.core.execution.KeyPrefetcher;
import io.mortise.core.frontend.ClientSocket;
import io.mortise.core.frontend.RequestSink;
import io.mortise.core.lock.Gate.Ticket;
import io.mortise.core.session.ClientSession;
import io.mortise.core.session.Suspension;
import io.mortise.protocol.RequestReader;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one client's requests in order, a turn at a time. When the next request cannot run, because of a lock, a blocking
 * command or a client that does not read, the connection is parked: its requests wait, and the I/O thread goes on with
 * other connections. All methods run on the I/O thread, unless they say otherwise.
 */
final class ClientConnection implements RequestSink, RequestBatch.Member, Suspension.Resumption {

    private static final Logger LOG = LoggerFactory.getLogger(ClientConnection.class);

    /** With this much waiting to run, the socket is read only if the client itself is what the requests wait for. */
    private static final int READ_AHEAD = 128 << 10;

    private static final long RETRY_MICROS = 200;

    private final ClientSocket socket;
    private final ClientSession session;
    private final RequestQueue queue;
    private final ClientOutput output;
    private final ClientLimits limits;
    private final TurnRunner turns;
    private final RequestBatch batch;
    private final EventLoop loop;
    private final Consumer<ClientConnection> onEnd;
    private final Ticket ticket;
    private State state = State.READY;
    private boolean inBatch;
    private boolean reading = true;
    private boolean inputEnded;

    ClientConnection(
            ClientSocket socket,
            ClientSession session,
            RequestQueue queue,
            ClientOutput output,
            ClientLimits limits,
            TurnRunner turns,
            RequestBatch batch,
            EventLoop loop,
            Consumer<ClientConnection> onEnd) {
        this.socket = socket;
        this.session = session;
        this.queue = queue;
        this.output = output;
        this.limits = limits;
        this.turns = turns;
        this.batch = batch;
        this.loop = loop;
        this.onEnd = onEnd;
        this.ticket = new Ticket(() -> loop.execute(this::unpark));
    }

    @Override
    public void received(RequestReader.Source bytes, int length) {
        limits.countInput(length);
        if (inputEnded || state == State.CLOSED) {
            return;
        }
        queue.append(bytes, length);
        if (!canRun() || queue.unparsedBytes() >= READ_AHEAD) {
            queue.parseAhead();
            checkInput();
        }
        proceed();
    }

    @Override
    public void writable() {
        proceed();
    }

    @Override
    public void endOfInput() {
        inputEnded = true;
        if (session.cancelWait()) {
            session.close();
        }
        proceed();
    }

    @Override
    public void offerKeys(KeyPrefetcher prefetcher) {
        try {
            Request first = canRun() ? queue.first() : null;
            if (first != null && !first.isPrefetched()) {
                prefetcher.add(session, first);
            }
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }

    @Override
    public void takeTurn() {
        inBatch = false;
        if (canRun()) {
            runTurn(null);
        }
    }

    /** Safe on any thread. */
    @Override
    public void resume(@Nullable Bytes reply) {
        loop.execute(() -> endSuspension(reply));
    }

    /** Safe on any thread. */
    @Override
    public Future<?> schedule(Runnable action, long millis) {
        return loop.schedule(action, millis, TimeUnit.MILLISECONDS);
    }

    /** Ends a new connection with the error, before it has run anything. */
    void reject(String error) {
        queue.fail(error);
        session.close();
    }

    /** Applies the limits that depend on time. */
    void checkTimeLimits() {
        limits.checkOutput(0);
        if (canRun()) {
            limits.checkIdleTime();
        }
    }

    /**
     * If the session is this connection's, its running command is busy, and the thread is about to serve others. Until its
     * turn ends, the connection is then left alone as if it were on a slow thread.
     */
    void setAsideIfOf(ClientSession busy) {
        if (session.equals(busy) && state != State.ON_SLOW_THREAD) {
            state = State.ON_SLOW_THREAD;
            output.pause();
        }
    }

    /** Has a connection that waits for a lock try again. */
    void unpark() {
        if (state == State.PARKED) {
            state = State.READY;
            proceed();
        }
    }

    /** Applies back-pressure while the server is behind with this client's requests, or the journal with its writes. */
    void adjustReading() {
        boolean wanted = (queue.backlog() < READ_AHEAD || waitsForClient()) && !output.isHoldingMuch();
        if (wanted != reading) {
            reading = wanted;
            socket.setReading(wanted);
        }
    }

    /** Sends what is left to send, and closes the socket. A connection that is on a slow thread closes when it is back. */
    void close() {
        if (state == State.CLOSED || state == State.ON_SLOW_THREAD) {
            return;
        }
        String lastReply = queue.first() == null ? queue.error() : null;
        if (lastReply != null) {
            LOG.debug("Closing client {}: {}", socket.remoteAddress(), lastReply);
        }
        end();
        output.close(lastReply);
        limits.ended();
    }

    /** Drops the waiting requests, and gives up the session and its place at the gate. */
    void end() {
        state = State.CLOSED;
        queue.clear();
        leaveGate();
        session.end();
        onEnd.accept(this);
    }

    void leaveGate() {
        turns.leaveGate(ticket);
    }

    private boolean canRun() {
        return state == State.READY || state == State.CONGESTED;
    }

    private void proceed() {
        if (canRun() && !inBatch) {
            inBatch = true;
            batch.add(this);
        }
    }

    /** Takes a turn. A reply to the suspended request goes out with the replies of the requests behind it. */
    private void runTurn(@Nullable Bytes lateReply) {
        try {
            output.beginTurn();
            if (lateReply != null) {
                queue.removeBefore(requireNonNull(queue.first()).next());
                output.addLateReply(lateReply);
            }
            TurnEnd end = socket.isCongested() ? TurnEnd.DONE : turns.run(session, queue, ticket, this);
            if (state == State.ON_SLOW_THREAD) {
                state = State.READY;
                output.resume(Bytes.EMPTY);
            } else {
                output.send();
            }
            goOnAfter(end);
            checkInput();
        } catch (RuntimeException | Error e) {
            state = state == State.ON_SLOW_THREAD ? State.READY : state;
            output.discard();
            fail(e);
        }
    }

    private void goOnAfter(TurnEnd end) {
        switch (end) {
            case DONE -> planNextTurn();
            case SUSPENDED -> suspend();
            case AWAITS_GATE -> state = State.PARKED;
            case RETRY_SOON -> {
                state = State.PARKED;
                Future<?> unused = loop.schedule(this::unpark, RETRY_MICROS, TimeUnit.MICROSECONDS);
            }
            case NEEDS_SLOW_THREAD -> {
                state = State.ON_SLOW_THREAD;
                output.pause();
                turns.runOnSlowThread(session, queue, this, this::backFromSlowThread);
            }
        }
    }

    private void planNextTurn() {
        state = State.READY;
        boolean hasRequests = queue.first() != null;
        if (session.isRestricted() && !hasRequests) {
            queue.requireSmallRequest(); // Only now, because an earlier request may have authenticated the client.
        }
        if (session.isClosing() || (!hasRequests && (inputEnded || queue.error() != null))) {
            close();
        } else if (socket.isCongested()) {
            state = State.CONGESTED;
        } else if (hasRequests) {
            proceed();
        }
    }

    /** A client that has disconnected must not consume anything. */
    private void suspend() {
        state = State.SUSPENDED;
        if (inputEnded && session.cancelWait()) {
            close();
        }
    }

    private void backFromSlowThread(Bytes replies, boolean suspended) {
        state = State.READY;
        output.resume(replies);
        if (session.isClosing()) {
            close();
        } else if (suspended) {
            suspend();
        } else {
            proceed();
        }
    }

    private void endSuspension(@Nullable Bytes reply) {
        if (state == State.ON_SLOW_THREAD) {
            resume(reply); // The wait has ended before the slow thread has handed the connection back.
        } else if (state == State.SUSPENDED) {
            state = State.READY;
            runTurn(reply);
        }
    }

    private void checkInput() {
        if (state != State.CLOSED) {
            adjustReading();
            limits.checkInput(queue.incompleteBytes(), queue.backlog(), waitsForClient());
        }
    }

    /**
     * Whether the client's own doing holds its requests up. Reading has to go on then: a client may send a whole
     * pipeline before it reads any reply, and a blocked client that disconnects must be noticed.
     */
    private boolean waitsForClient() {
        Suspension suspension = state == State.SUSPENDED ? session.suspension() : null;
        return state == State.CONGESTED || (suspension != null && suspension.isClientsChoice());
    }

    private void fail(Throwable cause) {
        LOG.error("Closing client {} after a failure outside any command's handler", socket.remoteAddress(), cause);
        session.abort();
    }

    private enum State {
        READY,
        /** Waits for the client to read its replies. */
        CONGESTED,
        /** Waits for a lock. */
        PARKED,
        /** Its first request has not replied yet. */
        SUSPENDED,
        /** Another thread is running its first requests, or this one is and has set the connection aside. */
        ON_SLOW_THREAD,
        CLOSED
    }
}
