package io.mortise.core.session;

import io.mortise.api.bytes.Bytes;
import io.mortise.protocol.RespWriter;
import java.util.ArrayList;
import java.util.List;

/** The messages, such as pub/sub messages and invalidations, that wait to be sent between a client's replies. */
public final class Mailbox {

    private static final int MAX_EXPECTED_MESSAGES = 1024;

    private final SessionConnection connection;
    private final long limit;

    // Guarded by this.
    private List<Bytes> messages = new ArrayList<>();
    private long bytes;

    private volatile boolean hasMessages;
    private volatile boolean held;
    private volatile long overflow;

    Mailbox(SessionConnection connection, long limit) {
        this.connection = connection;
        this.limit = limit;
    }

    /** Moves the messages behind the replies in the buffer. If that would pass the limit, it drops the client instead. */
    public void drainTo(RespWriter out) {
        if (hasMessages) {
            drain(out);
        }
    }

    /** Keeps messages back while another thread has the reply of a blocked command, which they must not overtake. */
    public void setHeld(boolean hold) {
        held = hold;
    }

    /** The unsent bytes for which the client was dropped, because they passed the limit or did not fit the heap; or 0. */
    public long overflow() {
        return overflow;
    }

    /** Queues a message. Safe on any thread. */
    synchronized void post(Bytes message) {
        bytes += message.length();
        if (bytes <= limit) {
            messages.add(message);
        }
        if (!hasMessages) {
            hasMessages = true;
            connection.sendSoon();
        }
    }

    private void drain(RespWriter out) {
        List<Bytes> taken;
        long takenBytes;
        synchronized (this) {
            if (held) {
                return;
            }
            taken = messages;
            takenBytes = bytes;
            messages = new ArrayList<>(Math.min(taken.size(), MAX_EXPECTED_MESSAGES));
            bytes = 0;
            hasMessages = false;
        }
        long unsent = takenBytes + out.size() + connection.pendingOutput();
        if (unsent <= limit && out.makeRoomFor(takenBytes)) {
            taken.forEach(out::raw);
        } else {
            overflow = unsent;
            connection.abort();
        }
    }
}
