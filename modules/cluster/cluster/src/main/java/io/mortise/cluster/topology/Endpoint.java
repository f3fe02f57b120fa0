package io.mortise.cluster.topology;

/**
 * Where a node is reached. A port that it does not have is 0, and a text that is not known is empty.
 *
 * @param label the name by which logs speak of it
 */
public record Endpoint(String host, int port, int tlsPort, int busPort, String hostname, String label) {

    /** The port for that kind of client, or else the only one. */
    public int portFor(boolean encrypted) {
        return (encrypted && tlsPort != 0) || port == 0 ? tlsPort : port;
    }
}
