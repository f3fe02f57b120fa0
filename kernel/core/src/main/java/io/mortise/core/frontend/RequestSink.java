package io.mortise.core.frontend;

import io.mortise.protocol.RequestReader;

/** Takes what happens on one client's socket. */
public interface RequestSink {

    /**
     * Takes bytes that have been read. The requests among them run in a task of the I/O thread, together with those of
     * the other connections that were ready in this turn of its event loop.
     */
    void received(RequestReader.Source bytes, int length);

    /** The socket is no longer {@linkplain ClientSocket#isCongested() congested}. */
    void writable();

    /** The client will send no more. Its requests still run, up to one that would block. */
    void endOfInput();
}
