package io.mortise.core.frontend;

import io.mortise.spi.session.SessionSocket;

/** A front end's socket. */
public interface ClientSocket extends SessionSocket {

    /** The operating system's number for the socket, or -1 if that is not known. */
    default int descriptor() {
        return -1;
    }
}
