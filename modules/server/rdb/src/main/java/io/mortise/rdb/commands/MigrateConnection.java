package io.mortise.rdb.commands;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.net.Tls;
import io.mortise.protocol.InputBuffer;
import io.mortise.protocol.RespWriter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connection to the server that keys migrate to. No wait on it outlasts the timeout: a write has no limit of its own,
 * so a timer closes the socket under one that takes too long. A failure is Redis's {@code IOERR}.
 */
final class MigrateConnection implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(MigrateConnection.class);

    private static final int LONGEST_REPLY = 4096;
    private static final int LONGEST_WRITE = 64 * 1024;

    private final Socket socket;
    private final ByteBuffer outgoing = ByteBuffer.allocate(LONGEST_WRITE);
    private InputBuffer incoming = InputBuffer.of(Bytes.EMPTY);
    private int timeoutMillis;
    private boolean lost;

    private MigrateConnection(Socket socket, long timeoutMillis) {
        this.socket = socket;
        setTimeout(timeoutMillis);
    }

    static MigrateConnection connect(Tls tls, Bytes host, Bytes port, long timeoutMillis) {
        MigrateConnection target = null;
        try {
            InetSocketAddress address = new InetSocketAddress(host.toString(), Integer.parseInt(port.toString()));
            target = new MigrateConnection(tls.socket(tls.forCluster()), timeoutMillis);
            target.open(address);
            return target;
        } catch (IOException | IllegalArgumentException e) {
            LOG.info("MIGRATE cannot connect: {}", e.toString());
            if (target != null) {
                target.close();
            }
            throw new CommandException("IOERR error or timeout connecting to the client");
        }
    }

    void setTimeout(long millis) {
        timeoutMillis = (int) Math.min(millis, Integer.MAX_VALUE);
    }

    /** Whether the connection was closed, as opposed to timing out. */
    boolean isLost() {
        return lost;
    }

    /** Queues a request whose reply is one line. */
    void send(List<Bytes> request) {
        RespWriter.encodeCommand(request, this::put);
    }

    /** Waits for the next reply, and returns null if it is {@code OK}, else its text. */
    @Nullable
    String refusal() {
        flush();
        try {
            String reply = readLine();
            return reply.equals("+OK") ? null : reply.substring(reply.startsWith("-") ? 1 : 0);
        } catch (IOException e) {
            lost = !(e instanceof SocketTimeoutException);
            throw new CommandException("IOERR error or timeout reading to target instance");
        }
    }

    /** With TLS, closing writes too. */
    @Override
    public void close() {
        CompletableFuture<Void> limit = limit();
        closeSocket();
        limit.complete(null);
    }

    private void open(InetSocketAddress address) throws IOException {
        socket.setTcpNoDelay(true);
        socket.connect(address, timeoutMillis);
        socket.setSoTimeout(timeoutMillis);
        if (socket instanceof SSLSocket encrypted) {
            encrypted.startHandshake();
        }
        incoming = InputBuffer.ofStream(socket.getInputStream()::read, LONGEST_REPLY);
    }

    private void put(Bytes bytes) {
        for (int done = 0; done < bytes.length(); ) {
            if (!outgoing.hasRemaining()) {
                flush();
            }
            int count = Math.min(bytes.length() - done, outgoing.remaining());
            outgoing.put(bytes.array(), bytes.offset() + done, count);
            done += count;
        }
    }

    private void flush() {
        if (outgoing.position() == 0) {
            return;
        }
        CompletableFuture<Void> limit = limit();
        try {
            socket.getOutputStream().write(outgoing.array(), 0, outgoing.position());
            outgoing.clear();
        } catch (IOException e) {
            lost = !limit.isDone();
            throw new CommandException("IOERR error or timeout writing to target instance");
        } finally {
            limit.complete(null);
        }
    }

    private String readLine() throws IOException {
        socket.setSoTimeout(timeoutMillis);
        Bytes line = incoming.readLine(LONGEST_REPLY + 1);
        if (line == null) {
            throw new IOException("The reply has no end");
        }
        return line.toString().stripTrailing();
    }

    /** Closes the socket after the timeout, unless the returned future is completed first. */
    private CompletableFuture<Void> limit() {
        CompletableFuture<Void> limit = new CompletableFuture<Void>().orTimeout(timeoutMillis, TimeUnit.MILLISECONDS);
        CompletableFuture<Void> unused = limit.exceptionally(late -> {
            closeSocket();
            return null;
        });
        return limit;
    }

    private void closeSocket() {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("MIGRATE could not close its connection in order", e);
        }
    }
}
