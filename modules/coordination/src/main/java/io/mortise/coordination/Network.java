package io.mortise.coordination;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;

/** Where the bus listens, and how it is protected. All but {@link #bind} is asked anew for each connection. */
public interface Network {

    /** The addresses to listen on, as the words of {@code bind}. */
    List<String> bind();

    /** What a member must know to be heard. Empty is none. */
    String secret();

    /** Whether a connection from there is taken at all. */
    default boolean admits(InetAddress remote) {
        return true;
    }

    /** Puts TLS, if any, on a connection that was accepted. */
    default Socket secureAccepted(Socket socket) throws IOException {
        return socket;
    }

    /** Puts TLS, if any, on a connection that was made to the address. */
    default Socket secureDialled(Socket socket, Address address) throws IOException {
        return socket;
    }
}
