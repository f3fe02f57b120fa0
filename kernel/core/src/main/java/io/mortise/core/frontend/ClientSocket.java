package io.mortise.core.frontend;

import io.mortise.api.bytes.Bytes;

/** A client's socket, as the kernel uses it. */
public interface ClientSocket {

    String remoteAddress();

    String localAddress();

    /** The operating system's number for the socket, or -1 if that is not known. */
    default int descriptor() {
        return -1;
    }

    /** Copies the bytes and sends them. A closed socket drops them. */
    void send(Bytes bytes);

    /** Whether so much waits to be sent that requests should wait for {@link RequestSink#writable()}. */
    boolean isCongested();

    /** Stops or resumes reading. While reading is stopped, TCP slows the client down. */
    void setReading(boolean reading);

    /** The bytes that wait to be sent. Safe on any thread. */
    long pendingOutput();

    /** Closes the socket once everything has been sent. */
    void close();

    /** Closes the socket now. Safe on any thread. */
    void abort();
}
