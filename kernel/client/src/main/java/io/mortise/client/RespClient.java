package io.mortise.client;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One blocking connection to a server. Use it from one thread, or from one thread that sends and one that reads. Any
 * thread may close it.
 *
 * <p>The client sends no commands of its own, and returns an error reply like any other reply. A broken connection or a
 * timeout is an {@link UncheckedIOException}.
 */
public final class RespClient implements AutoCloseable {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);

    private final ClientTransport transport;
    private final int readTimeoutMillis;
    private final TransportInput input;
    private final ReplyDecoder replies;

    private RespClient(ClientTransport transport, int readTimeoutMillis) {
        this.transport = transport;
        this.readTimeoutMillis = readTimeoutMillis;
        input = new TransportInput(transport, readTimeoutMillis);
        replies = new ReplyDecoder(input.buffer());
    }

    /** Connects to a loopback port, and waits 30 s for each reply. */
    public static RespClient connect(int port) {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        return connect(new Socket(), address, DEFAULT_TIMEOUT);
    }

    /**
     * Connects a new socket, which may be one for TLS, and owns it from then on.
     *
     * @param timeout how long to wait for the connection, and then for each piece of a reply; zero for no limit
     */
    public static RespClient connect(Socket socket, InetSocketAddress address, Duration timeout) {
        return connect(socket, address, timeout, timeout);
    }

    /** Like {@link #connect(Socket, InetSocketAddress, Duration)}, with a separate timeout for connecting. */
    public static RespClient connect(
            Socket socket, InetSocketAddress address, Duration connectTimeout, Duration timeout) {
        ClientTransport transport = new TcpTransport(socket);
        try {
            socket.connect(address, millis(connectTimeout));
            socket.setTcpNoDelay(true);
            // A TLS handshake reads within the first write.
            socket.setSoTimeout(millis(timeout));
            return new RespClient(transport, millis(timeout));
        } catch (IOException e) {
            close(transport);
            throw new UncheckedIOException("Cannot connect to " + address.getHostString() + ":" + address.getPort(), e);
        }
    }

    /**
     * Connects to a Unix socket.
     *
     * @param timeout how long to wait for each piece of a reply; zero for no limit
     */
    public static RespClient connect(Path socket, Duration timeout) {
        try {
            return new RespClient(UnixTransport.open(socket), millis(timeout));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot connect to " + socket, e);
        }
    }

    private static int millis(Duration time) {
        return (int) Math.min(time.toMillis(), Integer.MAX_VALUE);
    }

    /** Returns the bytes after the replies that have been read, for data that is not RESP, such as an RDB file. */
    public InputStream input() {
        return input;
    }

    /** Sends a command's name and arguments, as {@link Request#of} takes them, and returns the reply. */
    public Reply call(Object... arguments) {
        return call(Request.of(arguments));
    }

    /** Sends a request and returns the reply. */
    public Reply call(Request request) {
        send(request);
        return read();
    }

    /** Like {@link #call(Object...)}, but throws {@link IllegalStateException} for an error reply. */
    public Reply require(Object... arguments) {
        Reply reply = call(arguments);
        if (reply.isError()) {
            throw new IllegalStateException(Request.of(arguments) + " => " + reply);
        }
        return reply;
    }

    /** Sends all the requests in one write, then reads a reply for each. */
    public List<Reply> pipeline(List<Request> requests) {
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        requests.forEach(request -> wire.writeBytes(request.encode()));
        sendRaw(wire.toByteArray());
        return Stream.generate(this::read).limit(requests.size()).toList();
    }

    /** Sends a request without waiting for its reply. */
    public void send(Request request) {
        sendRaw(request.encode());
    }

    /** Sends bytes as they are. */
    public void sendRaw(byte[] bytes) {
        try {
            transport.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for the next reply or push. */
    public Reply read() {
        try {
            return replies.read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the next reply or push, or nothing if none begins in time. */
    public Optional<Reply> poll(Duration timeout) {
        try {
            input.await(Math.max(1, millis(timeout)));
        } catch (SocketTimeoutException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Optional.of(read());
    }

    /** Waits until the server closes the connection or sends something, and returns whether it has closed. */
    public boolean awaitClose() {
        try {
            return !input.await(readTimeoutMillis);
        } catch (SocketException reset) {
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        close(transport);
    }

    private static void close(ClientTransport transport) {
        try {
            transport.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
