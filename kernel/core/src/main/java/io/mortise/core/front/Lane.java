package io.mortise.core.front;

/** One I/O thread's way into the kernel. It and its conversations are used on that thread alone. */
public interface Lane {

    /** The stack that a thread needs to run commands, as Lua's C code recurses on it. Only the used part takes memory. */
    long STACK_BYTES = 16 << 20;

    /** Begins a session over the link. */
    Conversation connect(Link link);

    /** Counts bytes that have been read from a client. */
    void countInput(int bytes);

    /** The most bytes that one client may have waiting in either direction, and so the largest request. */
    int clientLimit();

    /** Whether the heap has room for a buffer of that many bytes. */
    boolean hasRoom(long bytes);
}
