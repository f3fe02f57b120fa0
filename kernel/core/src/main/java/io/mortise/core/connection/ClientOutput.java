package io.mortise.core.connection;

import io.mortise.api.bytes.Bytes;
import io.mortise.core.frontend.ClientSocket;
import io.mortise.core.journal.KernelJournal;
import io.mortise.core.session.ClientSession;
import io.mortise.core.session.FeedReader;
import io.mortise.protocol.RespWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Everything that goes out to one client, in order. Replies come from the I/O thread's buffer, and messages from the
 * session's mailbox. While the journal has sinks, output is held until they have secured all writes that it could tell of.
 */
final class ClientOutput implements HeldReplies.Holder {

    /** How many bytes of a client's replies, or of the journal behind them, may be held before it is slowed down. */
    private static final int MAX_HELD = 4 << 20;

    private final ClientSocket socket;
    private final ClientSession session;
    private final ClientLimits limits;
    private final RespWriter out;
    private final KernelJournal journal;
    private final HeldReplies heldReplies;
    private final Deque<Held> held = new ArrayDeque<>(2);
    private Runnable onRelease = () -> {};
    private KernelJournal.RevokedRange knownRevoked;
    private boolean paused;
    private boolean closing;

    /** Whether commands may have run whose replies are neither sent nor held yet. */
    private boolean inTurn;

    /** The buffer is the I/O thread's, and is empty between the turns of its connections. */
    ClientOutput(
            ClientSocket socket,
            ClientSession session,
            ClientLimits limits,
            RespWriter out,
            KernelJournal journal,
            HeldReplies heldReplies) {
        this.socket = socket;
        this.session = session;
        this.limits = limits;
        this.out = out;
        this.journal = journal;
        this.heldReplies = heldReplies;
        this.knownRevoked = journal.revoked();
    }

    /** Has the action run whenever held output may have been sent. */
    void onRelease(Runnable action) {
        onRelease = action;
    }

    /** Whether the journal's sinks are so far behind that the client should send no more for now. */
    boolean isHoldingMuch() {
        return !held.isEmpty()
                && (session.heldBytes() > MAX_HELD || held.getLast().written - held.getFirst().seen > MAX_HELD);
    }

    /** Commands are about to run, whose replies the next {@link #send} takes. */
    void beginTurn() {
        closeIfRevoked();
        inTurn = true;
    }

    /** Sends or holds the buffer, the waiting messages and the feed, and leaves the buffer empty. */
    void send() {
        if (paused) {
            return;
        }
        try {
            session.mailbox().drainTo(out);
            int size = out.size();
            if (size > 0) {
                sendOrHold();
            }
            size += sendFeed();
            limits.countOutput(size);
            limits.checkOutput(size);
        } finally {
            discard();
        }
    }

    /** Begins the turn's output with the reply of the request that was suspended. */
    void addLateReply(Bytes reply) {
        out.raw(reply);
        session.endRequest(out, 0);
        session.mailbox().setHeld(false);
    }

    /** Empties the buffer without sending it. */
    void discard() {
        inTurn = false;
        out.clear();
    }

    /** Keeps messages from overtaking the replies that another thread is about to write. */
    void pause() {
        beginTurn();
        paused = true;
    }

    /** Sends the other thread's replies, and then what has come meanwhile. */
    void resume(Bytes replies) {
        paused = false;
        out.raw(replies);
        send();
    }

    /** Sends the error, if there is one, and closes the socket once everything has gone out. */
    void close(@Nullable String error) {
        if (error != null) {
            out.error(error);
        }
        send();
        closing = true;
        if (held.isEmpty()) {
            socket.close();
        }
    }

    @Override
    public boolean release(long safe, long visible) {
        boolean leased = journal.holdsLease();
        if (closeIfRevoked()) {
            held.clear();
            session.setHeldBytes(0);
        }
        while (!held.isEmpty()
                && held.getFirst().written <= safe
                && held.getFirst().seen <= visible
                && (leased || !held.getFirst().awaitsLease)) {
            Bytes released = held.removeFirst().bytes;
            session.setHeldBytes(session.heldBytes() - released.length());
            socket.send(released);
        }
        if (!paused) {
            sendFeed();
        }
        if (closing && held.isEmpty()) {
            socket.close();
        }
        onRelease.run();
        return held.isEmpty();
    }

    private void sendOrHold() {
        long seen = session.seesData() ? journal.position() : session.writtenUpTo();
        boolean awaitsLease = !journal.holdsLease() && session.seesData();
        boolean isSafe = held.isEmpty() && !awaitsLease && heldReplies.isSafe(seen);
        if (closeIfRevoked()) {
            return;
        }
        if (isSafe) {
            socket.send(out.written());
        } else {
            session.setHeldBytes(session.heldBytes() + out.size());
            if (held.isEmpty()) {
                heldReplies.add(this);
            }
            held.add(new Held(out.take(), seen, session.writtenUpTo(), awaitsLease));
            heldReplies.releaseSoon();
        }
    }

    /**
     * Closes the connection if its unsent replies could tell of writes that have been revoked. Writes are revoked
     * before a sink lets go of them, so this has to be asked after the sinks.
     */
    @SuppressWarnings("ReferenceEquality")
    private boolean closeIfRevoked() {
        KernelJournal.RevokedRange range = journal.revoked();
        if (range == knownRevoked) {
            return false;
        }
        boolean mayHaveRead = inTurn && session.seesData() && (range.leaseLost() || range.includes(range.upTo()));
        if (!mayHaveRead
                && !range.includes(session.writtenUpTo())
                && held.stream()
                        .noneMatch(reply -> range.includes(reply.seen) || (reply.awaitsLease && range.leaseLost()))) {
            knownRevoked = range;
            return false;
        }
        session.abort();
        return true;
    }

    private int sendFeed() {
        FeedReader feed = session.feed();
        if (feed == null) {
            return 0;
        }
        limits.checkFeed(feed.waiting());
        return held.isEmpty() ? feed.copyTo(socket::send, socket::isCongested) : 0;
    }

    /** Output, with the journal's positions up to which its commands have seen, and have themselves written. */
    private record Held(Bytes bytes, long seen, long written, boolean awaitsLease) {}
}
