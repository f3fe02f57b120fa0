package io.mortise.sentinel;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.List;

/** An authenticated connection to a monitored server. Failures are {@link UncheckedIOException}s. */
record ServerConnection(RespClient client, Socket socket, PrimaryOptions policy) implements AutoCloseable {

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
