package io.mortise.cluster;

import static java.util.Objects.requireNonNull;

import io.mortise.client.RespClient;
import io.mortise.cluster.topology.Node;
import io.mortise.spi.SystemServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/** Connects to the client port of a node of this cluster, and logs in. */
record NodeConnector(SystemServer server) {

    RespClient connect(Node node, Duration timeout) throws IOException {
        if (node.endpoint().host().isEmpty()) {
            throw new IOException("the address of node " + node.id() + " is not known yet");
        }
        InetSocketAddress address = new InetSocketAddress(node.endpoint().host(), port(node));
        RespClient client = RespClient.connect(server.tls().socket(server.tls().forCluster()), address, timeout);
        try {
            if (!login().isEmpty()) {
                client.call("AUTH", login()); // If it is refused, the next command says so.
            }
            return client;
        } catch (UncheckedIOException e) {
            client.close();
            throw e;
        }
    }

    int port(Node node) {
        return node.endpoint().portFor(server.tls().forCluster());
    }

    /** The arguments of {@code AUTH} with which the nodes log in to each other, or none. */
    List<String> login() {
        String user = setting("masteruser");
        String password = setting("masterauth");
        if (password.isEmpty()) {
            return List.of();
        }
        return user.isEmpty() ? List.of(password) : List.of(user, password);
    }

    private String setting(String name) {
        return requireNonNull(server.settings().find(name)).text();
    }
}
