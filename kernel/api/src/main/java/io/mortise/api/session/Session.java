package io.mortise.api.session;

import io.mortise.api.command.Protocol;
import io.mortise.api.command.Scope;
import java.util.Map;

/**
 * One client. Its state is changed only by its own commands, and another session's is read under {@link Scope#SERVER};
 * the methods that are safe from anywhere say so.
 */
public interface Session {

    /** A number that no other session of this server has had. Safe from anywhere. */
    long id();

    /** The client's end, as {@code host:port}, or {@code path:0} on a Unix socket. Safe from anywhere. */
    String remoteAddress();

    /** Whether the client has come over a Unix socket. Safe from anywhere. */
    default boolean isUnixSocket() {
        return localAddress().endsWith(":0");
    }

    /** Whether the client has come over the loopback interface or a Unix socket. Safe from anywhere. */
    default boolean isLocal() {
        return isUnixSocket()
                || remoteAddress().startsWith("127.")
                || remoteAddress().startsWith("[::1]:");
    }

    /** The server's end, as {@code host:port}. Safe from anywhere. */
    String localAddress();

    /**
     * Texts that bundles keep on the session under the names that {@code CLIENT LIST} shows, such as {@code name}. They
     * outlive a bundle's upgrade. Safe from anywhere.
     */
    Map<String, String> attributes();

    /** The number of the selected database. */
    int database();

    /** The protocol of its replies. */
    Protocol protocol();

    /** Runs no more of its commands, and closes it once the replies so far are sent. Safe from anywhere. */
    void close();
}
