package io.mortise.api.session;

import io.mortise.api.command.Protocol;
import io.mortise.api.command.Scope;
import java.util.Map;

/**
 * One client's connection. The kernel implements this interface.
 *
 * <p>Only the client's own commands change its state. Reading another client's state requires {@link Scope#SERVER},
 * except with the methods that are marked thread-safe.
 */
public interface Session {

    /** Returns the client's ID, which this server never reuses. Thread-safe. */
    long id();

    /** Returns the client's address as {@code host:port}, or as {@code path:0} for a Unix socket. Thread-safe. */
    String remoteAddress();

    /** Whether the client has come over a Unix socket. Thread-safe. */
    default boolean isUnixSocket() {
        return localAddress().endsWith(":0");
    }

    /** Whether the client has come over the loopback interface or a Unix socket. Thread-safe. */
    default boolean isLocal() {
        return isUnixSocket()
                || remoteAddress().startsWith("127.")
                || remoteAddress().startsWith("[::1]:");
    }

    /** Returns the server's address on this connection, as {@code host:port}. Thread-safe. */
    String localAddress();

    /**
     * Returns a mutable map of text attributes, such as {@code name}. The keys are field names of {@code CLIENT LIST}.
     * The attributes survive an upgrade of the bundle that set them. Thread-safe.
     */
    Map<String, String> attributes();

    /** The number of the selected database. */
    int database();

    /** Returns the protocol in which the client gets replies. */
    Protocol protocol();

    /** Closes the connection after the pending replies are sent. No further command of the client runs. Thread-safe. */
    void close();
}
