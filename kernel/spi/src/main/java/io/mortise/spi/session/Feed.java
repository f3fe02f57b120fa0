package io.mortise.spi.session;

import io.mortise.api.bytes.Bytes;

/**
 * A byte stream that a connection sends instead of replies, such as the replication stream. A bundle implements it. The
 * kernel pulls from it as fast as the client reads.
 */
public interface Feed {

    /**
     * Returns the next bytes, or empty bytes if there are none yet. It is called on the session's thread with no lock
     * held. The kernel copies the bytes before it calls again.
     */
    Bytes next();

    /**
     * Returns how many bytes are buffered for this client alone. They count against its output limits. Must be
     * thread-safe.
     */
    long pendingBytes();

    /** The session has ended. It is called once, after the last {@link #next()}. */
    void ended();
}
