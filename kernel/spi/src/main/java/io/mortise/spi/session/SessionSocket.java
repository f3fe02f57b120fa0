package io.mortise.spi.session;

import io.mortise.api.bytes.Bytes;

/**
 * A client's socket, as the kernel uses it. The kernel calls these methods on the client's I/O thread, unless they say
 * otherwise, so none of them may wait.
 */
public interface SessionSocket {

    /** The client's address as {@code host:port}. Protected mode and the {@code enable-*} settings rely on it. */
    String remoteAddress();

    /** The server's address on this connection, as {@code host:port}. */
    String localAddress();

    /** Copies the bytes and sends them. A closed socket drops them. */
    void send(Bytes bytes);

    /** Whether so much waits to be sent that requests should wait until the socket is writable again. */
    boolean isCongested();

    /** Stops or resumes reading. While reading is stopped, TCP slows the client down. Safe on any thread. */
    void setReading(boolean reading);

    /** The bytes that wait to be sent. Safe on any thread. */
    long pendingOutput();

    /** Closes the socket once everything has been sent. */
    void close();

    /** Closes the socket now. Safe on any thread. */
    void abort();
}
