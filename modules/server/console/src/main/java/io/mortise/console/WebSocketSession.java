package io.mortise.console;

import io.mortise.api.bytes.Bytes;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.SessionInput;
import io.mortise.spi.session.SessionSocket;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes bytes between a WebSocket and an ordinary session, without looking at them. The session has the browser's
 * address, so logins, access rules, protected mode and the limits on clients are all the kernel's own.
 */
final class WebSocketSession extends SimpleChannelInboundHandler<WebSocketFrame> implements SessionSocket {

    /** The longest frame in either direction. A longer request or reply takes several. */
    static final int MAX_FRAME = 128 << 10;

    private static final Logger LOG = LoggerFactory.getLogger(WebSocketSession.class);

    private final Channel channel;
    private final SystemServer server;
    private final String remoteAddress;
    private final String localAddress;
    private final AtomicLong unsent = new AtomicLong();
    private @Nullable SessionInput input;

    WebSocketSession(Channel channel, SystemServer server) {
        this.channel = channel;
        this.server = server;
        this.remoteAddress = NetUtil.toSocketAddressString((InetSocketAddress) channel.remoteAddress());
        this.localAddress = NetUtil.toSocketAddressString((InetSocketAddress) channel.localAddress());
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        input = server.connect(this);
        if (input == null) {
            close();
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) {
        if (input == null || frame instanceof CloseWebSocketFrame) {
            close();
            abort(); // A client that does not read must not keep its session.
        } else if (frame instanceof PingWebSocketFrame) {
            if (channel.isWritable()) {
                Future<?> unused = channel.writeAndFlush(
                        new PongWebSocketFrame(frame.content().retain()));
            }
        } else if (!(frame instanceof PongWebSocketFrame) && frame.content().isReadable()) {
            input.received(Bytes.wrap(ByteBufUtil.getBytes(frame.content())));
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (input != null && channel.isWritable()) {
            input.writable();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (input != null) {
            input.closed();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Closing console client {} after {}", remoteAddress, cause.getClass());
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
        for (int start = 0; start < bytes.length() && channel.isActive(); start += MAX_FRAME) {
            int length = Math.min(MAX_FRAME, bytes.length() - start);
            ByteBuf piece = channel.alloc().ioBuffer(length).writeBytes(bytes.array(), bytes.offset() + start, length);
            unsent.addAndGet(length);
            channel.writeAndFlush(new BinaryWebSocketFrame(piece)).addListener(sent -> unsent.addAndGet(-length));
        }
    }

    @Override
    public boolean isCongested() {
        return !channel.isWritable() && channel.isActive();
    }

    @Override
    public void setReading(boolean reading) {
        channel.config().setAutoRead(reading);
    }

    @Override
    public long pendingOutput() {
        return unsent.get();
    }

    @Override
    public void close() {
        channel.writeAndFlush(new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE))
                .addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    public void abort() {
        Future<?> unused = channel.close();
    }
}
