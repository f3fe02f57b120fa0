package io.mortise.sentinel;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.coordination.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A logged-in connection to a watched server. Failures are {@link UncheckedIOException}s. */
record Connection(RespClient client, Socket socket, Policy policy) implements AutoCloseable {

    private static final long LEAST_PATIENCE_MILLIS = 1_000;

    /** @param purpose the end of the connection's name in {@code CLIENT LIST} */
    static Connection open(Sentinel sentinel, Address address, Policy policy, String purpose) {
        Duration patience = Duration.ofMillis(Math.max(policy.downAfter(), LEAST_PATIENCE_MILLIS));
        Socket socket = socket(sentinel);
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
        opening.add(connection.request("CLIENT", "SETNAME", "sentinel-" + sentinel.id.substring(0, 8) + "-" + purpose));
        try {
            // If the login fails, so does what follows, which is where it is reported.
            client.pipeline(opening);
            return connection;
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private static Socket socket(Sentinel sentinel) {
        try {
            Socket socket = sentinel.server.tls().socket(sentinel.server.tls().forReplication());
            // What was not sent by the close is dropped, so that an order cannot arrive long after it was given up.
            socket.setSoLinger(true, 0);
            return socket;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Request request(String command, Object... arguments) {
        return Request.of(policy.command(command), List.of(arguments));
    }

    Reply call(String command, Object... arguments) {
        return client.call(request(command, arguments));
    }

    @Override
    public void close() {
        client.close();
    }
}
