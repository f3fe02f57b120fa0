package io.mortise.distribution.fault;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/**
 * Stands in front of one port of a node. Across a partition it acts as a dead network does: nothing is refused or
 * closed, bytes on open connections arrive once it heals, and connections attempted meanwhile never get through.
 */
final class Proxy implements Closeable {

    private final Testbed testbed;
    private final ProxiedNode target;
    private final int targetPort;
    private final ServerSocket listener;

    Proxy(Testbed testbed, ProxiedNode target, int port, int targetPort) throws IOException {
        this.testbed = testbed;
        this.target = target;
        this.targetPort = targetPort;
        listener = new ServerSocket(port, 512, InetAddress.getLoopbackAddress());
        testbed.threads().execute(this::accept);
    }

    private void accept() {
        try {
            while (true) {
                Socket caller = listener.accept();
                testbed.threads().execute(() -> serve(caller));
            }
        } catch (IOException closed) {
            // The testbed is being taken down.
        }
    }

    private void serve(Socket caller) {
        try (caller;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
            ProxiedNode source = SocketOwners.find(testbed.nodes(), caller.getPort(), caller.getLocalPort())
                    .orElse(null);
            if (!testbed.awaitPath(source, target)) {
                testbed.threads().execute(() -> copy(server, caller, source));
                copy(caller, server, source);
            }
        } catch (IOException | InterruptedException gone) {
            // The caller sees its connection end.
        }
    }

    private void copy(Socket from, Socket to, @Nullable ProxiedNode source) {
        byte[] buffer = new byte[16 * 1024];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            InputStream input = from.getInputStream();
            for (int length = read(input, buffer, source); length >= 0; length = read(input, buffer, source)) {
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException | InterruptedException gone) {
            // Both ends see the connection end.
        }
    }

    /** Not even the end of a connection crosses a partition. */
    private int read(InputStream input, byte[] buffer, @Nullable ProxiedNode source)
            throws IOException, InterruptedException {
        try {
            return input.read(buffer);
        } finally {
            testbed.awaitPath(source, target);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
