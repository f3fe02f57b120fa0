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
final class BusListener {

    /** Limits the threads that unauthenticated connections can occupy. */
    private static final int MAX_UNAUTHENTICATED = 256;

    private final Bus bus;
    private final List<ServerSocket> ports = new ArrayList<>();
    private final List<CompletableFuture<Void>> acceptors = new ArrayList<>();
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
    private final Semaphore unauthenticated = new Semaphore(MAX_UNAUTHENTICATED);

    /**
     * The IPv4 addresses in {@code bind}. A dual-stack socket accepts on all addresses, so the others are refused here.
     */
    private final Set<InetAddress> namedIpv4 = ConcurrentHashMap.newKeySet();

    BusListener(Bus bus) {
        this.bus = bus;
    }

    /** Listens on each address of {@code bind}. An address with a leading hyphen is skipped if it is unavailable. */
    void bind(int port) throws IOException {
        List<String> entries = bus.network().bind().stream()
                .map(entry -> entry.replace("::*", "::").replace("*", "0.0.0.0"))
                .toList();
        // Java's socket for every IPv6 address takes IPv4 too, and would clash with a second one.
        boolean dualStack = (entries.contains("::") || entries.contains("-::")) && hasIpv6();
        for (String entry : entries) {
            boolean optional = entry.startsWith("-");
            String host = optional ? entry.substring(1) : entry;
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
                .anyMatch(BusListener::isIpv6);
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
            socket.bind(new InetSocketAddress(host, port), MAX_UNAUTHENTICATED);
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
                startServing(port.accept());
            } catch (IOException | RejectedExecutionException e) {
                // For example, the process is out of file descriptors.
                LockSupport.parkNanos(port.isClosed() ? 0 : TimeUnit.MILLISECONDS.toNanos(100));
            }
        }
    }

    private void startServing(Socket socket) {
        if (unauthenticated.tryAcquire()) {
            connections.add(socket);
            bus.threads().execute(() -> serve(socket));
        } else {
            BusSocket.abort(socket);
        }
    }

    private void serve(Socket socket) {
        String host = socket.getInetAddress().getHostAddress();
        try (socket) {
            BusSocket wire = open(socket, host);
            while (true) {
                answer(wire, wire.read());
            }
        } catch (IOException e) {
            bus.noteFailure("Refused a connection to the bus from " + host, e);
        } finally {
            connections.remove(socket);
        }
    }

    private BusSocket open(Socket socket, String host) throws IOException {
        try {
            if (!isBound(socket.getLocalAddress())) {
                throw new BusSocket.HandshakeException("it came to an IPv4 address that 'bind' does not name");
            }
            if (!bus.network().admits(socket.getInetAddress())) {
                throw new BusSocket.HandshakeException("there is no password, and protected-mode is on");
            }
            BusSocket wire = new BusSocket(bus.network().secure(socket), host);
            wire.openAsAcceptor(bus.network().secret());
            bus.noteLocalHost(socket);
            return wire;
        } finally {
            unauthenticated.release();
        }
    }

    private void answer(BusSocket wire, Frame request) throws IOException {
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

    private static void writeLate(BusSocket wire, Frame answer) {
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
        connections.forEach(BusSocket::abort);
    }
}
