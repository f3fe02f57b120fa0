package io.mortise.resp;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts TLS in front of a {@link Connection}, and makes its events look like those of a plain socket. */
final class Encryption extends ChannelInboundHandlerAdapter {

    private static final Logger LOG = LoggerFactory.getLogger(Encryption.class);

    /** A short wait: a client that is disconnected for not reading would not read TLS's close_notify either. */
    private static final long CLOSE_NOTIFY_MILLIS = 100;

    private final String client;

    private Encryption(String client) {
        this.client = client;
    }

    static void addTo(Channel channel, TlsSetup setup, String client) throws IOException {
        SslHandler handler = new SslHandler(setup.newServerEngine());
        handler.setCloseNotifyFlushTimeoutMillis(CLOSE_NOTIFY_MILLIS);
        channel.pipeline().addLast(handler, new Encryption(client));
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        context.fireUserEventTriggered(
                event instanceof SslCloseCompletionEvent ? ChannelInputShutdownEvent.INSTANCE : event);
    }

    /** Netty's message for plain text quotes the bytes, which may hold a password. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof DecoderException && cause.getCause() instanceof SSLException fault) {
            String reason = fault instanceof NotSslRecordException ? "it does not speak TLS" : fault.getMessage();
            LOG.warn("TLS failed with client {}: {}", client, reason);
            context.fireExceptionCaught(new IOException(reason));
        } else {
            context.fireExceptionCaught(cause);
        }
    }
}
