package io.mortise.core.dispatch;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.session.Feed;
import io.mortise.core.front.Link;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Draws a feed into a link, no faster than the client reads, so that what it lags behind stays with the feed. */
final class Tap {

    private static final Logger LOG = LoggerFactory.getLogger(Tap.class);

    /** After this much the lane's other connections have a turn. */
    private static final int BYTES_PER_TURN = 1 << 20;

    private final Feed feed;
    private final Runnable askForTurn;
    private final AtomicBoolean turnIsDue = new AtomicBoolean();
    private volatile boolean closed;
    private volatile @Nullable Throwable failure;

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

    /** Other clients' commands ask this too. A feed that throws here has its connection closed by the next draw. */
    long waiting() {
        try {
            return closed ? 0 : feed.waiting();
        } catch (Throwable e) {
            failure = e;
            wake();
            return 0;
        }
    }

    /** Sends what the feed has and the link takes, and returns how much that was. */
    int draw(Link link) {
        if (failure != null && !closed) {
            LOG.error("Closing client {}, whose feed has failed", link.remoteAddress(), failure);
            close();
            link.abort();
        }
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
            try {
                feed.ended();
            } catch (Throwable e) {
                LOG.error("Feed {} failed", feed.getClass().getName(), e);
            }
        }
    }
}
