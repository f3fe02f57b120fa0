package io.mortise.client;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/** A Unix socket. Java offers it only as a channel, whose blocking reads have no timeout, so selectors do the waiting. */
record UnixTransport(SocketChannel channel, Selector readable, Selector writable) implements ClientTransport {
    /** A channel copies all that it is offered to native memory, however little the socket then takes. */
    private static final int MAX_TRANSFER = 128 * 1024;

    static UnixTransport open(Path path) throws IOException {
        SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(path));
        UnixTransport transport = new UnixTransport(channel, Selector.open(), Selector.open());
        channel.configureBlocking(false);
        channel.register(transport.readable, SelectionKey.OP_READ);
        channel.register(transport.writable, SelectionKey.OP_WRITE);
        return transport;
    }

    @Override
    public int read(byte[] target, int offset, int length, int timeoutMillis) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(target, offset, Math.min(length, MAX_TRANSFER));
        int count;
        while ((count = channel.read(buffer)) == 0) {
            if (!await(readable, timeoutMillis) && timeoutMillis > 0 && channel.isOpen()) {
                throw new SocketTimeoutException("Read timed out");
            }
        }
        return count;
    }

    @Override
    public int available() {
        return 0;
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        for (int sent = 0; sent < bytes.length; ) {
            int count = channel.write(ByteBuffer.wrap(bytes, sent, Math.min(bytes.length - sent, MAX_TRANSFER)));
            if (count == 0) {
                await(writable, 0);
            }
            sent += count;
        }
    }

    private static boolean await(Selector selector, int timeoutMillis) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException();
        }
        try {
            return selector.select(key -> {}, timeoutMillis) > 0;
        } catch (ClosedSelectorException closed) {
            throw new ClosedChannelException();
        }
    }

    @Override
    public void close() throws IOException {
        try (readable;
                writable) {
            channel.close();
        }
    }
}
