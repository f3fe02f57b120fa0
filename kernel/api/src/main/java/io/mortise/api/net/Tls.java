package io.mortise.api.net;

import java.io.IOException;
import java.net.Socket;
import java.util.List;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;

/**
 * The {@code tls-*} settings, for connections to and from other servers. The kernel implements this interface, and it
 * is usable from {@link io.mortise.api.Extension#start} on.
 *
 * <p>An {@link IOException} names the setting or file that is wrong. The returned key and trust managers pick up later
 * changes to the certificates.
 */
public interface Tls {

    /** Whether the links of replicas and sentinels are to be encrypted: {@code tls-replication}. */
    boolean forReplication();

    /** Whether the cluster's links and those of {@code MIGRATE} are to be encrypted: {@code tls-cluster}. */
    boolean forCluster();

    /**
     * Returns the port for TLS clients, or 0. If the operating system chooses the port, it is known only from
     * {@link io.mortise.api.Extension#ready} on.
     */
    int port();

    /** Returns an unconnected socket whose source address follows {@code bind-source-addr}. The caller closes it. */
    Socket socket(boolean encrypted) throws IOException;

    /** Returns the certificate and key to present when accepting a connection. */
    X509KeyManager serverKeys() throws IOException;

    /** Returns the certificate and key to present when connecting. */
    X509KeyManager clientKeys() throws IOException;

    /** Returns a trust manager that accepts any certificate signed by a configured CA. It does not check host names. */
    X509TrustManager trust() throws IOException;

    /** The versions of TLS that are allowed, by their names in Java. */
    List<String> protocols() throws IOException;

    /** The allowed cipher suites, by their Java names, in order of preference. */
    List<String> cipherSuites() throws IOException;
}
