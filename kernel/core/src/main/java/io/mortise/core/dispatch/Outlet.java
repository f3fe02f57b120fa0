package io.mortise.core.dispatch;

import io.mortise.api.bytes.Bytes;
import io.mortise.core.front.Link;
import io.mortise.core.journal.KernelJournal;
import io.mortise.core.wire.RespWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Everything that goes out to one client, in order. Replies come from the lane's buffer, and messages from any thread
 * through a mailbox. While the journal has sinks, output is held until they have secured all that it could have seen.
 */
final class Outlet {

    private static final Logger LOG = LoggerFactory.getLogger(Outlet.class);

    private final IoLane lane;
    private final Link link;
    private final KernelJournal journal;
    private final Deque<Held> held = new ArrayDeque<>(2);
    private boolean closing;

    // The mailbox, guarded by this.
    private List<Bytes> messages = new ArrayList<>();
    private long messageBytes;
    private volatile boolean hasMessages;

    Outlet(IoLane lane, Link link) {
        this.lane = lane;
        this.link = link;
        this.journal = lane.dispatch.databases.journal();
    }

    /** Queues a message. Safe from anywhere. */
    synchronized void post(Bytes message) {
        messageBytes += message.length();
        if (messageBytes <= lane.dispatch.clientLimit) {
            messages.add(message);
        }
        if (!hasMessages) {
            hasMessages = true;
            lane.execute(this::send);
        }
    }

    /** Moves the waiting messages behind the replies in the lane's buffer. */
    void collectMessages() {
        if (!hasMessages) {
            return;
        }
        List<Bytes> taken;
        long unsent;
        synchronized (this) {
            taken = messages;
            unsent = messageBytes + lane.out.size() + link.pendingOutput();
            messages = new ArrayList<>();
            messageBytes = 0;
            hasMessages = false;
        }
        if (unsent <= lane.dispatch.clientLimit) {
            taken.forEach(lane.out::raw);
        } else {
            LOG.warn("Closing client {}: {} bytes wait for it to read them", link.remoteAddress(), unsent);
            link.abort();
        }
    }

    /** Sends or holds the lane's buffer and the waiting messages, and leaves the buffer empty. */
    void send() {
        collectMessages();
        RespWriter out = lane.out;
        if (out.size() == 0) {
            return;
        }
        try {
            if (held.isEmpty() && lane.held.isSafe(journal.position())) {
                link.send(out.written());
            } else {
                held.add(new Held(out.written().copy(), journal.position()));
                lane.held.add(this);
            }
        } finally {
            out.clear();
        }
    }

    /** Sends what was held for up to that position of the journal, and tells whether nothing is held any more. */
    boolean release(long safe) {
        while (!held.isEmpty() && held.getFirst().position <= safe) {
            link.send(held.removeFirst().bytes);
        }
        if (closing && held.isEmpty()) {
            link.close();
        }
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

    private record Held(Bytes bytes, long position) {}
}
