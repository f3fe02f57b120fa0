package io.mortise.spi.session;

import io.mortise.api.bytes.Bytes;

/**
 * Passes what happens on a bundle's {@link SessionSocket} to the kernel. Its methods are thread-safe, and never wait.
 *
 * @see io.mortise.spi.SystemServer#connect
 */
public interface SessionInput {

    /** Takes any part of the client's RESP requests. The caller must not change the bytes afterwards. */
    void received(Bytes bytes);

    /** The socket is no longer {@linkplain SessionSocket#isCongested() congested}. */
    void writable();

    /** Ends the session. Call it when the socket has closed, even if the kernel has closed it. */
    void closed();
}
