package io.mortise.coordination.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Accepts the connections of other members, and serves each on a thread of its own. */
final class Listener {

    /** Bounds the threads that those who have proved nothing can occupy. */
    private static final int MOST_STRANGERS = 256;

    private final Bus bus;
    private final List<ServerSocket> ports = new ArrayList<>();
    private final List<CompletableFuture<Void>> acceptors = new ArrayList<>();
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
    private final Semaphore strangers = new Semaphore(MOST_STRANGERS);

    /** The IPv4 addresses that {@code bind} names, for a socket that takes the clients of all. */
    private final Set<InetAddress> namedIpv4 = ConcurrentHashMap.newKeySet();

    Listener(Bus bus) {
        this.bus = bus;
    }

    /** Takes the port on each address of {@code bind}. One with a leading hyphen may be missing from the machine. */
    void bind(int port) throws IOException {
        List<String> words = bus.network().bind().stream()
                .map(word -> word.replace("::*", "::").replace("*", "0.0.0.0"))
                .toList();
        // Java's socket for every IPv6 address takes IPv4 too, and would clash with a second one.
        boolean dualStack = (words.contains("::") || words.contains("-::")) && hasIpv6();
        for (String word : words) {
            boolean optional = word.startsWith("-");
            String host = optional ? word.substring(1) : word;
            try {
                InetAddress address = InetAddress.getByName(host);
                if (!isIpv6(address)) {
                    namedIpv4.add(address);
                }
                if (!dualStack || (host.equals("::") && ports.isEmpty())) {
                    listen(address, port);
                }
            } catch (IOException | UnsupportedOperationException e) {
                if (!optional || (dualStack && host.equals("::"))) {
                    throw new IOException(
                            "Cannot listen on the bus port " + host + ":" + port + ": " + e.getMessage(), e);
                }
            }
        }
    }

    private static boolean hasIpv6() throws IOException {
        return NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .anyMatch(Listener::isIpv6);
    }

    private boolean isBound(InetAddress local) {
        return isIpv6(local) || namedIpv4.stream().anyMatch(named -> named.isAnyLocalAddress() || named.equals(local));
    }

    private static boolean isIpv6(InetAddress address) {
        return address.getAddress().length > 4;
    }

    private void listen(InetAddress host, int port) throws IOException {
        ServerSocket socket = ServerSocketChannel.open(
                        isIpv6(host) ? StandardProtocolFamily.INET6 : StandardProtocolFamily.INET)
                .socket();
        try {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(host, port), MOST_STRANGERS);
        } catch (IOException e) {
            socket.close();
            throw e;
        }
        ports.add(socket);
    }

    void start() {
        ports.forEach(port -> acceptors.add(CompletableFuture.runAsync(() -> accept(port), bus.threads())));
    }

    private void accept(ServerSocket port) {
        while (!port.isClosed()) {
            try {
                take(port.accept());
            } catch (IOException | RejectedExecutionException e) {
                // As when the process is out of descriptors.
                LockSupport.parkNanos(port.isClosed() ? 0 : TimeUnit.MILLISECONDS.toNanos(100));
            }
        }
    }

    private void take(Socket socket) {
        if (strangers.tryAcquire()) {
            connections.add(socket);
            bus.threads().execute(() -> serve(socket));
        } else {
            Wire.abort(socket);
        }
    }

    private void serve(Socket socket) {
        String host = socket.getInetAddress().getHostAddress();
        try (socket) {
            Wire wire = open(socket, host);
            while (true) {
                answer(wire, wire.read());
            }
        } catch (IOException e) {
            bus.noteFailure("Refused a connection to the bus from " + host, e);
        } finally {
            connections.remove(socket);
        }
    }

    private Wire open(Socket socket, String host) throws IOException {
        try {
            if (!isBound(socket.getLocalAddress())) {
                throw new Wire.RefusalException("it came to an IPv4 address that 'bind' does not name");
            }
            if (!bus.network().admits(socket.getInetAddress())) {
                throw new Wire.RefusalException("there is no password, and protected-mode is on");
            }
            Wire wire = new Wire(bus.network().secure(socket), host);
            wire.openAsAcceptor(bus.network().secret());
            bus.noteLocalHost(socket);
            return wire;
        } finally {
            strangers.release();
        }
    }

    private void answer(Wire wire, Frame request) throws IOException {
        CompletableFuture<Frame> answer = bus.handle(request)
                .handle((body, failure) -> failure == null
                        ? new Frame(Frame.DONE, request.call(), bus.self(), body)
                        : new Frame(
                                Frame.FAILED,
                                request.call(),
                                bus.self(),
                                Bus.reason(failure).getBytes(UTF_8)));
        if (request.call() == Frame.NO_ANSWER) {
            return;
        }
        if (answer.isDone()) {
            wire.write(answer.join(), true);
        } else {
            Future<?> unused = answer.thenAcceptAsync(frame -> writeLate(wire, frame), bus.threads());
        }
    }

    private static void writeLate(Wire wire, Frame answer) {
        try {
            wire.write(answer, true);
        } catch (IOException gone) {
            // The connection's reader ends it, and the sender asks again.
        }
    }

    void close() {
        for (ServerSocket port : ports) {
            try {
                port.close();
            } catch (IOException e) {
                bus.noteFailure("Cannot close the bus port", e);
            }
        }
        // A port is free for the next member only once the thread that waits on it has woken.
        acceptors.forEach(acceptor -> acceptor.exceptionally(failure -> null).join());
        connections.forEach(Wire::abort);
    }
}
