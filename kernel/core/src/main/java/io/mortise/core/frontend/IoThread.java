package io.mortise.core.frontend;

/** The kernel's side of one I/O thread. It and its {@linkplain RequestSink sinks} are used on that thread alone. */
public interface IoThread {

    /** The stack of a thread that runs commands, some of which recurse on nested data. Only the used part takes memory. */
    long STACK_BYTES = 16 << 20;

    /**
     * Runs the requests that have been received now, without waiting for the other sockets that are ready. It must not be
     * called from within the kernel.
     */
    void runReceived();

    /** Begins a session on the socket. */
    RequestSink connect(ClientSocket socket);
}
