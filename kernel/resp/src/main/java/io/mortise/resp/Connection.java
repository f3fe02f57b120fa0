package io.mortise.resp;

import io.mortise.api.bytes.Bytes;
import io.mortise.core.frontend.ClientSocket;
import io.mortise.core.frontend.IoThread;
import io.mortise.core.frontend.RequestSink;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.unix.UnixChannel;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's socket: it feeds what is read to the kernel, and sends what the kernel writes. */
final class Connection extends ChannelInboundHandlerAdapter implements ClientSocket {

    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    /** Output of this size gains nothing from waiting for other connections'. */
    private static final int LARGE_OUTPUT = 64 << 10;

    private final Channel channel;
    private final String remoteAddress;
    private final String localAddress;
    private final ThreadBuffers buffers;
    private final RequestSink sink;
    private final Runnable flush = this::flush;
    private boolean flushPlanned;

    Connection(Channel channel, String remoteAddress, String localAddress, IoThread thread, ThreadBuffers buffers) {
        this.channel = channel;
        this.remoteAddress = remoteAddress;
        this.localAddress = localAddress;
        this.buffers = buffers;
        this.sink = thread.connect(this);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf input = (ByteBuf) message;
        try {
            sink.received(input::readBytes, input.readableBytes());
        } finally {
            input.release();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (channel.isWritable()) {
            sink.writable();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            sink.endOfInput();
        }
    }

    @Override
    public void channelUnregistered(ChannelHandlerContext context) {
        sink.endOfInput();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof IOException) {
            LOG.debug("Lost client {}", remoteAddress, cause);
        } else {
            LOG.error("Closing client {}", remoteAddress, cause);
        }
        abort();
    }

    @Override
    public String remoteAddress() {
        return remoteAddress;
    }

    @Override
    public String localAddress() {
        return localAddress;
    }

    /**
     * The socket is written once the thread has served every connection that was ready. A client with several
     * connections is then woken once for them all, and waking it costs more than a pipeline of reads.
     */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The void promise reports to exceptionCaught.
    public void send(Bytes bytes) {
        if (!channel.isActive()) {
            return;
        }
        ByteBuf output = buffers.output(bytes.length(), channel.alloc());
        channel.write(output.writeBytes(bytes.array(), bytes.offset(), bytes.length()), channel.voidPromise());
        if (bytes.length() >= LARGE_OUTPUT || channel.eventLoop().isShuttingDown()) {
            channel.flush();
        } else if (!flushPlanned) {
            flushPlanned = true;
            channel.eventLoop().execute(flush);
        }
    }

    private void flush() {
        flushPlanned = false;
        channel.flush();
    }

    @Override
    public int descriptor() {
        return channel instanceof UnixChannel socket ? socket.fd().intValue() : -1;
    }

    @Override
    public void setReading(boolean reading) {
        channel.config().setAutoRead(reading);
    }

    @Override
    public boolean isCongested() {
        return !channel.isWritable() && channel.isActive();
    }

    @Override
    public long pendingOutput() {
        ChannelOutboundBuffer buffer = channel.unsafe().outboundBuffer();
        return buffer == null ? 0 : buffer.totalPendingWriteBytes();
    }

    @Override
    public void close() {
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
    public void abort() {
        channel.close();
    }
}
