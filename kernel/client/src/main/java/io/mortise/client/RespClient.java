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
 * One blocking connection to a server, for one thread, or one that sends and one that reads; any thread may close it.
 * It sends nothing of its own accord, and
 * returns error replies like any other. A broken connection, or a reply that is late, is an {@link
 * UncheckedIOException}.
 */
public final class RespClient implements AutoCloseable {
    private static final Duration USUAL_PATIENCE = Duration.ofSeconds(30);

    private final Transport transport;
    private final int patienceMillis;
    private final TransportInput input;
    private final ReplyDecoder replies;

    private RespClient(Transport transport, int patienceMillis) {
        this.transport = transport;
        this.patienceMillis = patienceMillis;
        input = new TransportInput(transport, patienceMillis);
        replies = new ReplyDecoder(input.buffer());
    }

    /** Connects to a loopback port, and waits 30 s for each reply. */
    public static RespClient connect(int port) {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        return connect(new Socket(), address, USUAL_PATIENCE);
    }

    /**
     * Connects a new socket, which may be one for TLS, and owns it from then on.
     *
     * @param patience how long to wait for the connection, and then for each piece of a reply; zero for no limit
     */
    public static RespClient connect(Socket socket, InetSocketAddress address, Duration patience) {
        return connect(socket, address, patience, patience);
    }

    /** Like {@link #connect(Socket, InetSocketAddress, Duration)}, with a limit of its own for the connection. */
    public static RespClient connect(Socket socket, InetSocketAddress address, Duration toConnect, Duration patience) {
        Transport transport = new TcpTransport(socket);
        try {
            socket.connect(address, millis(toConnect));
            socket.setTcpNoDelay(true);
            // A TLS handshake reads within the first write.
            socket.setSoTimeout(millis(patience));
            return new RespClient(transport, millis(patience));
        } catch (IOException e) {
            close(transport);
            throw new UncheckedIOException("Cannot connect to " + address.getHostString() + ":" + address.getPort(), e);
        }
    }

    /**
     * Connects to a Unix socket.
     *
     * @param patience how long to wait for each piece of a reply; zero for no limit
     */
    public static RespClient connect(Path socket, Duration patience) {
        try {
            return new RespClient(UnixTransport.open(socket), millis(patience));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot connect to " + socket, e);
        }
    }

    private static int millis(Duration time) {
        return (int) Math.min(time.toMillis(), Integer.MAX_VALUE);
    }

    /** Returns what follows the replies read so far, for what is no reply, such as the file of a full sync. */
    public InputStream input() {
        return input;
    }

    /** Sends the words, as {@link Request#of} takes them, and returns the reply. */
    public Reply call(Object... words) {
        return call(Request.of(words));
    }

    /** Sends a request and returns the reply. */
    public Reply call(Request request) {
        send(request);
        return read();
    }

    /** Like {@link #call(Object...)}, for a step that has to work: an error reply is an exception. */
    public Reply require(Object... words) {
        Reply reply = call(words);
        if (reply.isError()) {
            throw new IllegalStateException(Request.of(words) + " => " + reply);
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

    /** Waits for the server's next move, and returns whether that is to close the connection rather than to reply. */
    public boolean awaitClose() {
        try {
            return !input.await(patienceMillis);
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

    private static void close(Transport transport) {
        try {
            transport.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
