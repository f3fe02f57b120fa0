package io.mortise.coordination;

import io.mortise.coordination.bus.ServerNetwork;
import io.mortise.spi.SystemServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Where the bus listens, and how it is protected. Every method except {@link #bind} is called for each connection. */
public interface Network {

    /**
     * Protects the bus as the server's client port is: by {@code bind}, {@code protected-mode} and {@code tls-cluster}.
     * The secret is {@code requirepass}, or else {@code masterauth}.
     */
    static Network of(SystemServer server) {
        return of(server, () -> server.tls().forCluster(), () -> ServerNetwork.password(server));
    }

    /** Like {@link #of(SystemServer)}, with other rules for whether TLS is used, and for the secret. */
    static Network of(SystemServer server, BooleanSupplier encrypted, Supplier<String> secret) {
        return new ServerNetwork(server, encrypted, secret);
    }

    /** The addresses to listen on, in the syntax of {@code bind}. */
    List<String> bind();

    /** The shared secret of the members, or empty for none. If this method throws, the connection is refused. */
    String secret() throws IOException;

    /** Whether to accept a connection from that address. */
    default boolean admits(InetAddress remote) throws IOException {
        return true;
    }

    /** Puts TLS, if any, on a connection that was accepted. */
    default Socket secure(Socket accepted) throws IOException {
        return accepted;
    }

    /** A socket, with TLS if any, that is yet to be connected. */
    default Socket socket() throws IOException {
        return new Socket();
    }
}
