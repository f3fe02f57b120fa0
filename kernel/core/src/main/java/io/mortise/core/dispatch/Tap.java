package io.mortise.core.dispatch;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.session.Feed;
import io.mortise.core.front.Link;
import java.util.concurrent.atomic.AtomicBoolean;

/** Draws a feed into a link, no faster than the client reads, so that what it lags behind stays with the feed. */
final class Tap {

    /** After this much the lane's other connections have a turn. */
    private static final int BYTES_PER_TURN = 1 << 20;

    private final Feed feed;
    private final Runnable askForTurn;
    private final AtomicBoolean turnIsDue = new AtomicBoolean();
    private volatile boolean closed;

    Tap(Feed feed, Runnable askForTurn) {
        this.feed = feed;
        this.askForTurn = askForTurn;
    }

    /** Safe from anywhere. */
    void wake() {
        if (!turnIsDue.get() && !turnIsDue.getAndSet(true)) {
            askForTurn.run();
        }
    }

    long waiting() {
        return closed ? 0 : feed.waiting();
    }

    /** Sends what the feed has and the link takes, and returns how much that was. */
    int draw(Link link) {
        turnIsDue.set(false);
        int sent = 0;
        while (!closed && !link.isCongested()) {
            if (sent >= BYTES_PER_TURN) {
                wake();
                break;
            }
            Bytes piece = feed.next();
            if (piece.isEmpty()) {
                break;
            }
            link.send(piece);
            sent += piece.length();
        }
        return sent;
    }

    void close() {
        if (!closed) {
            closed = true;
            feed.ended();
        }
    }
}
