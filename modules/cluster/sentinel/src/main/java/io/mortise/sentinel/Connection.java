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
