package io.mortise.spi.session;

import io.mortise.api.bytes.Bytes;

/** A stream of bytes that a connection sends in place of replies, as fast as its client reads. */
public interface Feed {

    /**
     * The next bytes, or none if there are none for now. It is called on the session's thread, with no lock held, and
     * the view is copied before the next call.
     */
    Bytes next();

    /** How many bytes are kept for this client alone. They count against its output limits. Safe from anywhere. */
    long pendingBytes();

    /** The session has ended. It is called once, after the last {@link #next()}. */
    void ended();
}
