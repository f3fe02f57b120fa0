package io.mortise.resp;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.setting.Settings;
import io.mortise.core.front.Conversation;
import io.mortise.core.front.Lane;
import io.mortise.core.front.Link;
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
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's socket: it feeds what is read to the kernel, and is the link that the kernel writes to. */
final class Connection extends ChannelInboundHandlerAdapter implements Link {

    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    private static final int EXPECTED_REQUESTS = 16;

    /** Output of this size gains nothing from waiting for other connections'. */
    private static final int LARGE_OUTPUT = 64 << 10;

    private final Channel channel;
    private final Lane lane;
    private final String remoteAddress;
    private final String localAddress;
    private final Conversation conversation;
    private final Runnable flush = this::flush;
    private @Nullable RequestParser parser;
    private boolean flushPlanned;

    Connection(Channel channel, String remoteAddress, String localAddress, Lane lane, Settings settings) {
        this.channel = channel;
        this.lane = lane;
        this.remoteAddress = remoteAddress;
        this.localAddress = localAddress;
        this.conversation = lane.connect(this);
        this.parser = new RequestParser(settings::maxStringLength, lane.clientLimit(), lane::hasRoom);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf input = (ByteBuf) message;
        lane.countInput(input.readableBytes());
        List<Bytes[]> requests = new ArrayList<>(EXPECTED_REQUESTS);
        try {
            if (parser != null) {
                parser.read(input::readBytes, input.readableBytes(), requests);
            }
            conversation.queue(requests);
        } catch (ProtocolException e) {
            conversation.queue(requests);
            refuse(e);
        } finally {
            input.release();
        }
        conversation.setUnfinished(parser == null ? 0 : parser.unfinishedBytes());
        conversation.proceed();
        if (parser != null && parser.isWithinRequest()) {
            checkUnfinishedRequest(parser);
        }
    }

    /** It comes after the whole requests have run, since one of them may have authenticated the client. */
    private void checkUnfinishedRequest(RequestParser reading) {
        try {
            if (conversation.isRestricted()) {
                reading.requireSmallRequest();
            }
        } catch (ProtocolException e) {
            refuse(e);
        }
    }

    private void refuse(ProtocolException fault) {
        LOG.debug("Closing client {}: {}", remoteAddress, fault.getMessage());
        parser = null;
        conversation.refuseInput(fault.getMessage());
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (channel.isWritable()) {
            channel.eventLoop().execute(conversation::proceed);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            conversation.endOfInput();
        }
    }

    @Override
    public void channelUnregistered(ChannelHandlerContext context) {
        parser = null;
        conversation.endOfInput();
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
        ByteBuf output = channel.alloc().directBuffer(bytes.length());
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
