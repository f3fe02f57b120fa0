package io.mortise.core.session;

import io.mortise.api.bytes.Bytes;
import io.mortise.spi.session.Feed;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a bundle's feed for a connection. A feed that throws has its connection closed, and harms no other client. */
public final class FeedReader {

    private static final Logger LOG = LoggerFactory.getLogger(FeedReader.class);

    /** After this much, the thread's other connections have a turn. */
    private static final int BYTES_PER_TURN = 1 << 20;

    private final Feed feed;
    private final SessionConnection connection;
    private final AtomicBoolean turnIsDue = new AtomicBoolean();
    private volatile boolean closed;
    private volatile @Nullable Throwable failure;

    FeedReader(Feed feed, SessionConnection connection) {
        this.feed = feed;
        this.connection = connection;
    }

    /** The bytes that the feed keeps for this client. Other clients' commands ask this too. */
    public long waiting() {
        try {
            return closed ? 0 : feed.pendingBytes();
        } catch (Throwable e) {
            failure = e;
            wake();
            return 0;
        }
    }

    /** Sends what the feed has, no faster than the client reads, and returns how many bytes that was. */
    public int copyTo(Consumer<Bytes> socket, BooleanSupplier isCongested) {
        if (failure != null && !closed) {
            LOG.error("Closing client {}, whose feed has failed", connection.remoteAddress(), failure);
            close();
            connection.abort();
        }
        turnIsDue.set(false);
        int sent = 0;
        while (!closed && !isCongested.getAsBoolean()) {
            if (sent >= BYTES_PER_TURN) {
                wake();
                break;
            }
            Bytes piece = feed.next();
            if (piece.isEmpty()) {
                break;
            }
            socket.accept(piece);
            sent += piece.length();
        }
        return sent;
    }

    /** The feed has more. Safe on any thread. */
    void wake() {
        if (!turnIsDue.get() && !turnIsDue.getAndSet(true)) {
            connection.sendSoon();
        }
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
