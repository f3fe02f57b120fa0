package io.mortise.cluster;

import io.mortise.cluster.topology.Node;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.SystemSession;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the host and port by which replies to one client name a node.
 *
 * @param encrypted whether the client is connected by TLS
 * @param ownHost the host that the client has connected to. It is used while this node does not know its own address.
 */
record EndpointFormat(ClusterSettings.EndpointType type, boolean encrypted, String ownHost) {

    static EndpointFormat of(SystemSession session, SystemServer server, ClusterSettings settings) {
        String address = session.isUnixSocket() ? ":0" : session.localAddress();
        int colon = address.lastIndexOf(':');
        String host = address.substring(0, Math.max(0, colon)).replace("[", "").replace("]", "");
        int tlsPort = server.tls().port();
        return new EndpointFormat(settings.endpointType.get(), tlsPort > 0 && address.endsWith(":" + tlsPort), host);
    }

    String host(Node node) {
        return node.endpoint().host().isEmpty() ? ownHost : node.endpoint().host();
    }

    int port(Node node) {
        return node.endpoint().portFor(encrypted);
    }

    /** What the client should connect to, or null for the host that it has connected to already. */
    @Nullable
    String endpoint(Node node) {
        return switch (type) {
            case IP -> host(node);
            case HOSTNAME ->
                node.endpoint().hostname().isEmpty() ? "?" : node.endpoint().hostname();
            case UNKNOWN_ENDPOINT -> null;
        };
    }
}
