package io.mortise.core.session;

/** What a session needs of the connection that it belongs to. Its methods are safe on any thread. */
public interface SessionConnection {

    String remoteAddress();

    String localAddress();

    /** The operating system's number for the socket, or -1. */
    int descriptor();

    /** The bytes that wait to be sent. */
    long pendingOutput();

    /** Has the connection send the session's messages and its feed soon. */
    void sendSoon();

    /** Has the connection closed soon, after what it has to send. */
    void closeSoon();

    /** Closes the connection now. */
    void abort();
}
