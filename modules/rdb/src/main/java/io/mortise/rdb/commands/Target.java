package io.mortise.rdb.commands;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The connection to the server that keys migrate to. No wait on it outlasts the timeout, which is why it does not use a
 * blocking socket: a write to one has no limit. A failure is Redis's {@code IOERR}.
 */
final class Target implements AutoCloseable {

    private static final int LONGEST_REPLY = 4096;
    private static final int LONGEST_WRITE = 64 * 1024;
    private static final Bytes LINE_END = Bytes.of("\r\n");

    private final SocketChannel channel;
    private final Selector selector;
    private long timeoutMillis;
    private final ByteBuffer outgoing = ByteBuffer.allocate(LONGEST_WRITE);
    private final ByteBuffer incoming = ByteBuffer.allocate(LONGEST_REPLY).limit(0);

    private Target(SocketChannel channel, long timeoutMillis) throws IOException {
        this.channel = channel;
        this.timeoutMillis = timeoutMillis;
        try {
            this.selector = Selector.open();
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    static Target connect(Bytes host, Bytes port, long timeoutMillis) {
        Target target = null;
        try {
            InetSocketAddress address = new InetSocketAddress(host.toString(), Integer.parseInt(port.toString()));
            target = new Target(SocketChannel.open(), timeoutMillis);
            target.open(address);
            return target;
        } catch (IOException | IllegalArgumentException e) {
            if (target != null) {
                target.close();
            }
            throw new CommandException("IOERR error or timeout connecting to the client");
        }
    }

    void setTimeout(long millis) {
        timeoutMillis = millis;
    }

    /** Whether the other end has neither closed the connection nor sent anything unasked. */
    boolean isQuiet() {
        try {
            return !incoming.hasRemaining() && channel.read(ByteBuffer.allocate(1)) == 0;
        } catch (IOException e) {
            return false;
        }
    }

    /** Queues a request whose reply is one line. */
    void send(List<Bytes> request) {
        put(Bytes.of("*" + request.size() + "\r\n"));
        for (Bytes word : request) {
            put(Bytes.of("$" + word.length() + "\r\n"));
            put(word);
            put(LINE_END);
        }
    }

    /** Waits for the next reply, and returns null if it is {@code OK}, else its text. */
    @Nullable
    String refusal() {
        flush();
        try {
            String reply = readLine();
            return reply.equals("+OK") ? null : reply.substring(reply.startsWith("-") ? 1 : 0);
        } catch (IOException e) {
            throw new CommandException("IOERR error or timeout reading to target instance");
        }
    }

    @Override
    public void close() {
        try (channel) {
            selector.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void open(InetSocketAddress address) throws IOException {
        channel.configureBlocking(false);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        channel.connect(address);
        while (!channel.finishConnect()) {
            await(SelectionKey.OP_CONNECT);
        }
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
        try {
            for (outgoing.flip(); outgoing.hasRemaining(); ) {
                if (channel.write(outgoing) == 0) {
                    await(SelectionKey.OP_WRITE);
                }
            }
            outgoing.clear();
        } catch (IOException e) {
            throw new CommandException("IOERR error or timeout writing to target instance");
        }
    }

    private String readLine() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (byte next = read(); next != '\n'; next = read()) {
            if (line.size() == LONGEST_REPLY) {
                throw new IOException("The reply is too long");
            }
            line.write(next);
        }
        return line.toString(StandardCharsets.UTF_8).stripTrailing();
    }

    private byte read() throws IOException {
        while (!incoming.hasRemaining()) {
            await(SelectionKey.OP_READ);
            if (channel.read(incoming.clear()) < 0) {
                throw new EOFException();
            }
            incoming.flip();
        }
        return incoming.get();
    }

    private void await(int operation) throws IOException {
        channel.register(selector, operation);
        if (selector.select(ready -> {}, timeoutMillis) == 0) {
            throw new SocketTimeoutException();
        }
    }
}
