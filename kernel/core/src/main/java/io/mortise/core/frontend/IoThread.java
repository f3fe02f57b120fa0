package io.mortise.core.frontend;

/** The kernel's side of one I/O thread. It and its {@linkplain RequestSink sinks} are used on that thread alone. */
public interface IoThread {

    /** The stack that a thread needs to run commands, as Lua's C code recurses on it. Only the used part takes memory. */
    long STACK_BYTES = 16 << 20;

    /** Begins a session on the socket. */
    RequestSink connect(ClientSocket socket);
}
