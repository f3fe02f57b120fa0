package io.mortise.sentinel;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.coordination.Address;
import io.mortise.spi.SystemServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Opens connections to monitored servers, and logs in. */
final class ServerConnector {
    private static final long MIN_TIMEOUT_MILLIS = 1_000;

    private final SystemServer server;
    private final LocalSentinel self;

    ServerConnector(SystemServer server, LocalSentinel self) {
        this.server = server;
        this.self = self;
    }

    /** @param purpose the end of the connection's name in {@code CLIENT LIST} */
    ServerConnection open(Address address, PrimaryOptions policy, String purpose) {
        Duration timeout = Duration.ofMillis(Math.max(policy.downAfter(), MIN_TIMEOUT_MILLIS));
        Socket socket = socket();
        RespClient client = RespClient.connect(socket, new InetSocketAddress(address.host(), address.port()), timeout);
        ServerConnection connection = new ServerConnection(client, socket, policy);
        List<Request> handshake = new ArrayList<>();
        String password = policy.text(PrimaryOptions.PASSWORD);
        if (!password.isEmpty()) {
            handshake.add(
                    policy.user().isEmpty()
                            ? connection.request("AUTH", password)
                            : connection.request("AUTH", policy.user(), password));
        }
        handshake.add(connection.request("CLIENT", "SETNAME", "sentinel-" + self.id.substring(0, 8) + "-" + purpose));
        try {
            // A failed login is not reported here: the next command fails too, and that error is logged.
            client.pipeline(handshake);
            return connection;
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private Socket socket() {
        try {
            Socket socket = server.tls().socket(server.tls().forReplication());
            // Closing drops unsent data, so that a SLAVEOF cannot arrive long after it was given up.
            socket.setSoLinger(true, 0);
            return socket;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
