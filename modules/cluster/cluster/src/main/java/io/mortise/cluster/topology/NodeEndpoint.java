package io.mortise.cluster.topology;

/**
 * Where a node is reached. An absent port is 0, and an unknown name is empty.
 *
 * @param label the node's name in logs
 */
public record NodeEndpoint(String host, int port, int tlsPort, int busPort, String hostname, String label) {

    /** The port for that kind of client, or else the only one. */
    public int portFor(boolean encrypted) {
        return (encrypted && tlsPort != 0) || port == 0 ? tlsPort : port;
    }
}
