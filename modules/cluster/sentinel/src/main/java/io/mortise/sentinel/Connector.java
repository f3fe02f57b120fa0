package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.ArrayList;
import java.time.Duration;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import java.net.Socket;
import io.mortise.spi.SystemServer;
import java.io.UncheckedIOException;
/** Opens connections to monitored servers, and logs in. */
final class Connector {
    private static final long LEAST_PATIENCE_MILLIS = 1_000;

    private final SystemServer server;
    private final LocalSentinel self;

    Connector(SystemServer server, LocalSentinel self) {
        this.server = server;
        this.self = self;
    }

    /** @param purpose the end of the connection's name in {@code CLIENT LIST} */
    Connection open( Address address, Policy policy, String purpose) {
        Duration patience = Duration.ofMillis(Math.max(policy.downAfter(), LEAST_PATIENCE_MILLIS));
        Socket socket = socket();
        RespClient client = RespClient.connect(socket, new InetSocketAddress(address.host(), address.port()), patience);
        Connection connection = new Connection(client, socket, policy);
        List<Request> opening = new ArrayList<>();
        String password = policy.text(Policy.PASSWORD);
        if (!password.isEmpty()) {
            opening.add(
                    policy.user().isEmpty()
                            ? connection.request("AUTH", password)
                            : connection.request("AUTH", policy.user(), password));
        }
        opening.add(connection.request("CLIENT", "SETNAME", "sentinel-" + self.id.substring(0, 8) + "-" + purpose));
        try {
            // If the login fails, so does what follows, which is where it is reported.
            client.pipeline(opening);
            return connection;
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private Socket socket() {
        try {
            Socket socket = server.tls().socket(server.tls().forReplication());
            // What was not sent by the close is dropped, so that an order cannot arrive long after it was given up.
            socket.setSoLinger(true, 0);
            return socket;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
