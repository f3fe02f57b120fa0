package io.mortise.distribution.benchmark;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Connections that subscribe to one channel and throw away what arrives, without the cost of parsing it. */
final class Subscribers implements AutoCloseable {
    static final String CHANNEL = "news";

    private final ServerProcess server;
    private final List<Socket> sockets = new ArrayList<>();

    Subscribers(ServerProcess server, int count) {
        this.server = server;
        try {
            while (sockets.size() < count) {
                Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
                sockets.add(socket);
                socket.getOutputStream().write(Request.of("SUBSCRIBE", CHANNEL).encode());
                Thread reader = new Thread(() -> drain(socket), "subscriber");
                reader.setDaemon(true);
                reader.start();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        requireAllListening();
    }

    /** Fails if the server has dropped a subscriber, which would have made its work lighter. */
    void requireAllListening() {
        if (sockets.isEmpty()) {
            return;
        }
        try (RespClient client = server.connect()) {
            Await.until(
                    "all subscribers listen",
                    Duration.ofSeconds(5),
                    () -> client.require("PUBLISH", CHANNEL, "").integer() == sockets.size());
        }
    }

    private static void drain(Socket socket) {
        try {
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException closed) {
            // Either the scenario is over, or requireAllListening() reports the loss.
        }
    }

    @Override
    public void close() {
        try {
            for (Socket socket : sockets) {
                socket.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
