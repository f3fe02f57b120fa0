package io.mortise.resp;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.unix.Socket;
import io.netty.channel.unix.UnixChannel;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Writes to one channel. While nothing waits in the channel's queue, bytes go straight to a native socket, which saves
 * a buffer, a queue entry and two passes through the pipeline. What the socket does not take joins that queue.
 *
 * <p>A write may fire the channel's events at once. The kernel answers those in later tasks, so the {@link SharedOutput}
 * does not change while it is being written.
 */
final class SocketWriter {

    private final Channel channel;

    /** Null for NIO, and with TLS. */
    private final @Nullable Socket socket;

    /** The bytes that wait in the {@link SharedOutput}. Only the I/O thread writes it, and others may see it late. */
    private int collected;

    SocketWriter(Channel channel, boolean encrypted) {
        this.channel = channel;
        this.socket =
                !encrypted && channel instanceof UnixChannel unix && unix.fd() instanceof Socket plain ? plain : null;
    }

    boolean writesDirectly() {
        return socket != null && channel.isActive() && queuedBytes() == 0;
    }

    /** The bytes that the socket has not taken yet. Safe on any thread. */
    long unsentBytes() {
        return collected + queuedBytes();
    }

    /** Notes that the {@link SharedOutput} has that many more bytes for this channel, or fewer. */
    void addCollected(int bytes) {
        collected += bytes;
    }

    private long queuedBytes() {
        ChannelOutboundBuffer queue = channel.unsafe().outboundBuffer();
        return queue == null ? 0 : queue.totalPendingWriteBytes();
    }

    /** Writes a range of a native buffer, or copies it. A closed channel drops it. */
    void write(ByteBuf buffer, int from, int to) {
        int next = from;
        if (writesDirectly() && buffer.hasMemoryAddress()) {
            try {
                next += requireNonNull(socket).sendAddress(buffer.memoryAddress(), from, to);
            } catch (IOException e) {
                channel.pipeline().fireExceptionCaught(e);
            }
        }
        if (next < to) {
            enqueue(buffer, next, to);
        }
    }

    /** Copies a range of the buffer into the channel's queue. */
    @SuppressWarnings("FutureReturnValueIgnored") // The void promise reports to exceptionCaught.
    void enqueue(ByteBuf buffer, int from, int to) {
        if (!channel.isActive()) {
            return;
        }
        try {
            ByteBuf copy = channel.alloc().directBuffer(to - from).writeBytes(buffer, from, to - from);
            channel.writeAndFlush(copy, channel.voidPromise());
        } catch (RuntimeException | OutOfMemoryError e) { // The other connections' output still has to go out.
            channel.pipeline().fireExceptionCaught(e);
        }
    }
}
