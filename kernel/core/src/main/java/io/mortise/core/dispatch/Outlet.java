package io.mortise.core.dispatch;

import io.mortise.api.bytes.Bytes;
import io.mortise.core.front.Link;
import io.mortise.core.journal.KernelJournal;
import io.mortise.core.keyspace.Statistics;
import io.mortise.core.wire.RespWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Everything that goes out to one client, in order. Replies come from the lane's buffer, and messages from any thread
 * through a mailbox. While the journal has sinks, output is held until they have secured all that it could have seen.
 */
final class Outlet {

    private static final int MAX_EXPECTED_MESSAGES = 1024;

    /** How many bytes of a client's replies, or of the journal behind them, may be held before it is slowed down. */
    private static final int MAX_HELD = 4 << 20;

    private final IoLane lane;
    private final Link link;
    private final ClientSession session;
    private final Allowance allowance;
    private final KernelJournal journal;
    private final Runnable onRelease;
    private final Deque<Held> held = new ArrayDeque<>(2);
    private boolean paused;
    private boolean closing;
    private KernelJournal.Loss knownLoss;

    /** Whether commands may have run whose replies are neither sent nor held yet. */
    private boolean inTurn;

    // The mailbox, guarded by this.
    private List<Bytes> messages = new ArrayList<>();
    private long messageBytes;
    private volatile boolean hasMessages;

    Outlet(IoLane lane, Link link, ClientSession session, Allowance allowance, Runnable onRelease) {
        this.onRelease = onRelease;
        this.allowance = allowance;
        this.lane = lane;
        this.link = link;
        this.session = session;
        this.journal = lane.desk.dispatch().databases.journal();
        this.knownLoss = journal.loss();
    }

    /** Queues a message. Safe from anywhere. */
    synchronized void post(Bytes message) {
        messageBytes += message.length();
        if (messageBytes <= lane.clientLimit()) {
            messages.add(message);
        }
        if (!hasMessages) {
            hasMessages = true;
            lane.execute(this::send);
        }
    }

    /** Moves the waiting messages behind the session's replies in the buffer. */
    void collectMessages(RespWriter out) {
        if (!hasMessages) {
            return;
        }
        List<Bytes> taken;
        long unsent;
        synchronized (this) {
            if (session.isReplyUnderWay()) {
                return;
            }
            taken = messages;
            unsent = messageBytes + out.size() + link.pendingOutput();
            messages = new ArrayList<>(Math.min(taken.size(), MAX_EXPECTED_MESSAGES));
            messageBytes = 0;
            hasMessages = false;
        }
        if (unsent <= lane.clientLimit()) {
            taken.forEach(out::raw);
        } else {
            lane.execute(() -> allowance.admitsOutput(unsent, lane.clientLimit()));
            link.abort();
        }
    }

    /** Whether the journal's sinks are so far behind that the client should send no more for now. */
    boolean isHoldingMuch() {
        return !held.isEmpty()
                && (session.heldBytes() > MAX_HELD || held.getLast().written - held.getFirst().seen > MAX_HELD);
    }

    /** Commands are about to run, whose replies the next {@link #send} takes. */
    void beginTurn() {
        cutOffForLoss();
        inTurn = true;
    }

    /** Sends or holds the lane's buffer and the waiting messages, and leaves the buffer empty. */
    void send() {
        if (paused) {
            return;
        }
        RespWriter out = lane.desk.out();
        try {
            collectMessages(out);
            int size = out.size();
            if (size > 0) {
                sendOrHold(out);
            }
            size += drawFeed();
            lane.desk.step().count(Statistics.Counter.TOTAL_NET_OUTPUT_BYTES, size);
            lane.desk.step().count(Statistics.Counter.TOTAL_WRITES_PROCESSED, Math.min(size, 1));
            allowance.checkOutput(size);
        } finally {
            inTurn = false;
            out.clear();
        }
    }

    private void sendOrHold(RespWriter out) {
        long seen = session.seesData() ? journal.position() : session.writtenUpTo();
        boolean isSafe = held.isEmpty() && lane.held.isSafe(seen);
        if (cutOffForLoss()) {
            return;
        }
        if (isSafe) {
            link.send(out.written());
        } else {
            session.setHeldBytes(session.heldBytes() + out.size());
            held.add(new Held(out.take(), seen, session.writtenUpTo()));
            lane.held.add(this);
        }
    }

    /**
     * Closes the connection if its unsent replies could tell of writes that have been disowned. That happens before a
     * sink lets go of them, so this has to be asked after the sinks.
     */
    @SuppressWarnings("ReferenceEquality")
    private boolean cutOffForLoss() {
        KernelJournal.Loss loss = journal.loss();
        if (loss == knownLoss) {
            return false;
        }
        boolean mayHaveRead = inTurn && session.seesData() && loss.includes(loss.upTo());
        if (!mayHaveRead
                && !loss.includes(session.writtenUpTo())
                && held.stream().noneMatch(reply -> loss.includes(reply.seen))) {
            knownLoss = loss;
            return false;
        }
        session.abort();
        return true;
    }

    private int drawFeed() {
        Tap tap = session.tap();
        if (tap == null) {
            return 0;
        }
        allowance.admitsOutput(tap.waiting(), lane.clientLimit() / 2);
        return held.isEmpty() ? tap.draw(link) : 0;
    }

    /** Keeps messages from overtaking the replies that another thread is writing. */
    void pause() {
        beginTurn();
        paused = true;
    }

    void unpause() {
        paused = false;
        send();
    }

    /**
     * Sends what was held for up to that position of the journal, and tells whether nothing is held any more.
     *
     * @param visible how far the sinks that are not stalled have secured it, which is enough for others' writes
     */
    boolean release(long safe, long visible) {
        if (cutOffForLoss()) {
            held.clear();
            session.setHeldBytes(0);
        }
        while (!held.isEmpty() && held.getFirst().written <= safe && held.getFirst().seen <= visible) {
            Bytes released = held.removeFirst().bytes;
            session.setHeldBytes(session.heldBytes() - released.length());
            link.send(released);
        }
        if (!paused) {
            drawFeed();
        }
        if (closing && held.isEmpty()) {
            link.close();
        }
        onRelease.run();
        return held.isEmpty();
    }

    /** Closes the link once everything has gone out. */
    void close() {
        send();
        closing = true;
        if (held.isEmpty()) {
            link.close();
        }
    }

    /** Output, with the journal's positions up to which its commands have seen, and have themselves written. */
    private record Held(Bytes bytes, long seen, long written) {}
}
