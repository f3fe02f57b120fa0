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
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.unix.UnixChannel;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's socket: it feeds what is read to the kernel, and sends what the kernel writes. */
final class Connection extends ChannelInboundHandlerAdapter implements ClientSocket {

    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    /**
     * After a read of this size the requests run at once. Large requests that waited for the other sockets would leave
     * the processor's cache, and be copied by the garbage collector.
     */
    private static final int LARGE_READ = 128 << 10;

    private final Channel channel;
    private final IoThread thread;
    private final String remoteAddress;
    private final String localAddress;
    private final SharedOutput output;
    private final SocketWriter writer;
    private final boolean encrypted;
    private final RequestSink sink;
    private boolean followsLargeRead;

    Connection(Channel channel, String remoteAddress, String localAddress, IoThread thread, SharedOutput output) {
        this.channel = channel;
        this.thread = thread;
        this.remoteAddress = remoteAddress;
        this.localAddress = localAddress;
        this.output = output;
        this.encrypted = channel.pipeline().get(SslHandler.class) != null;
        this.writer = new SocketWriter(channel, encrypted);
        this.sink = thread.connect(this);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf input = (ByteBuf) message;
        int length = input.readableBytes();
        try {
            sink.received(input::readBytes, length);
        } finally {
            input.release();
        }
        boolean isLarge = length >= LARGE_READ && !encrypted; // TLS can pass bytes on while the kernel is writing.
        if (isLarge || followsLargeRead) {
            thread.runReceived();
        }
        followsLargeRead = isLarge;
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

    @Override
    public void send(Bytes bytes) {
        output.add(writer, bytes);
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
        return writer.unsentBytes();
    }

    @Override
    public void close() {
        output.flush();
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
    public void abort() {
        channel.close();
    }
}
