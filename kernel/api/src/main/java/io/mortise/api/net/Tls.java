package io.mortise.api.net;

import java.io.IOException;
import java.net.Socket;
import java.util.List;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;

/**
 * The {@code tls-*} settings, for links to and from other servers. It works from {@code Extension.start} on. An {@link
 * IOException} says which setting or file is at fault. The managers follow later changes of the certificates.
 */
public interface Tls {

    /** Whether the links of replicas and sentinels are to be encrypted: {@code tls-replication}. */
    boolean forReplication();

    /** Whether the cluster's links and those of {@code MIGRATE} are to be encrypted: {@code tls-cluster}. */
    boolean forCluster();

    /** The port for TLS clients, or 0. The system may choose it, so it is certain from {@code Extension.ready} on. */
    int port();

    /** A socket that is yet to be connected, and that will come from {@code bind-source-addr}. */
    Socket socket(boolean encrypted) throws IOException;

    /** The certificate to show when accepting a connection. */
    X509KeyManager serverKeys() throws IOException;

    /** The certificate to show when connecting. */
    X509KeyManager clientKeys() throws IOException;

    /** Accepts the certificates that a configured authority has signed, whatever host they name. */
    X509TrustManager trust() throws IOException;

    /** The versions of TLS that are allowed, by their names in Java. */
    List<String> protocols() throws IOException;

    /** The cipher suites that are allowed, by their names in Java, the best first. */
    List<String> cipherSuites() throws IOException;
}
