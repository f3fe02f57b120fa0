package io.mortise.core.front;

import io.mortise.api.bytes.Bytes;

/** A connection, as the kernel uses it. */
public interface Link {

    String remoteAddress();

    String localAddress();

    /** The operating system's number for the socket, or -1 if that is not known. */
    default int descriptor() {
        return -1;
    }

    /** Copies the bytes and sends them. A closed link drops them. */
    void send(Bytes bytes);

    /** Whether so much waits to be sent that requests should wait for {@link Conversation#proceed()}. */
    boolean isCongested();

    /** Stops or resumes reading from the socket. While reading is stopped, TCP slows the client down. */
    void setReading(boolean reading);

    /** The bytes that wait to be sent. Safe on any thread. */
    long pendingOutput();

    /** Closes the connection once everything has been sent. */
    void close();

    /** Closes the connection now. Safe on any thread. */
    void abort();
}
