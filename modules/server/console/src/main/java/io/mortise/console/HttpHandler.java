package io.mortise.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.console.StaticFiles.StaticFile;
import io.mortise.spi.SystemServer;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers one connection's HTTP requests: with a static file, or by turning the connection into a session. */
final class HttpHandler extends SimpleChannelInboundHandler<FullHttpRequest> {

    private static final Logger LOG = LoggerFactory.getLogger(HttpHandler.class);

    private static final String SESSION_PATH = "/resp";

    /**
     * The pages may load only the console's own files, and no other site may frame or embed them. Trusted Types make the
     * browser refuse every assignment of text as markup, so a mistake in a page cannot run a key's name as code.
     */
    private static final Map<String, String> SECURITY_HEADERS = Map.of(
            "Content-Security-Policy",
                    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                            + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                            + " require-trusted-types-for 'script'; trusted-types 'none'",
            "Cross-Origin-Resource-Policy", "same-origin",
            "Cross-Origin-Opener-Policy", "same-origin",
            "X-Content-Type-Options", "nosniff",
            "Referrer-Policy", "no-referrer",
            "Cache-Control", "no-store");

    private final SystemServer server;
    private final OriginPolicy policy;
    private final StaticFiles files;
    private final HttpConnections connections;
    private final boolean encrypted;

    HttpHandler(
            SystemServer server,
            OriginPolicy policy,
            StaticFiles files,
            HttpConnections connections,
            boolean encrypted) {
        this.server = server;
        this.policy = policy;
        this.files = files;
        this.connections = connections;
        this.encrypted = encrypted;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) throws IOException {
        Channel channel = context.channel();
        String host = onlyValue(request, HttpHeaderNames.HOST);
        String path = request.uri().split("\\?", 2)[0];
        if (!channel.isWritable()) { // It sends requests, and does not read the answers.
            Future<?> unused = channel.close();
        } else if (request.decoderResult().isFailure()) {
            refuse(channel, HttpResponseStatus.BAD_REQUEST, "The request is malformed or too large.");
        } else if (!policy.allowsHost(host)) {
            refuse(
                    channel,
                    HttpResponseStatus.FORBIDDEN,
                    "The console does not answer to this host name. Open it by its IP address, or add the name to the"
                            + " setting console-host-names.");
        } else if (!request.method().equals(HttpMethod.GET)) {
            refuse(channel, HttpResponseStatus.METHOD_NOT_ALLOWED, "The console takes only GET requests.");
        } else if (!path.equals(SESSION_PATH)) {
            sendFile(channel, path, HttpUtil.isKeepAlive(request));
        } else if (!policy.allowsOrigin(onlyValue(request, HttpHeaderNames.ORIGIN), host, encrypted)) {
            refuse(channel, HttpResponseStatus.FORBIDDEN, "Only the console's own pages may open a session.");
        } else {
            openSession(channel, request);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        connections.remove(context.channel());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        // Only the class is logged, because the message may quote a request that holds a password.
        LOG.debug("Closing console client {} after {}", context.channel().remoteAddress(), cause.getClass());
        Future<?> unused = context.close();
    }

    private void sendFile(Channel channel, String path, boolean keepAlive) throws IOException {
        StaticFile file = files.find(path);
        if (file == null) {
            refuse(channel, HttpResponseStatus.NOT_FOUND, "The console has no such page.");
            return;
        }
        connections.renew(channel);
        send(channel, HttpResponseStatus.OK, file, keepAlive);
    }

    private void openSession(Channel channel, FullHttpRequest request) {
        ChannelFuture handshake;
        try {
            handshake = new WebSocketServerHandshaker13(SESSION_PATH, null, false, WebSocketSession.MAX_FRAME)
                    .handshake(channel, request);
        } catch (WebSocketHandshakeException e) {
            refuse(channel, HttpResponseStatus.BAD_REQUEST, "This path takes only WebSocket connections.");
            return;
        }
        handshake.addListener(done -> {
            if (done.isSuccess() && channel.isActive()) {
                connections.remove(channel);
                channel.pipeline().replace(this, "session", new WebSocketSession(channel, server));
            }
        });
    }

    private static String onlyValue(FullHttpRequest request, CharSequence header) {
        List<String> values = request.headers().getAll(header);
        return values.size() == 1 ? values.get(0) : "";
    }

    private static void refuse(Channel channel, HttpResponseStatus status, String reason) {
        send(channel, status, new StaticFile("text/plain; charset=utf-8", (reason + "\n").getBytes(UTF_8)), false);
    }

    private static void send(Channel channel, HttpResponseStatus status, StaticFile body, boolean keepAlive) {
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body.content()));
        SECURITY_HEADERS.forEach(response.headers()::set);
        response.headers().set(HttpHeaderNames.CONTENT_TYPE, body.contentType());
        HttpUtil.setContentLength(response, body.content().length);
        HttpUtil.setKeepAlive(response, keepAlive);
        channel.writeAndFlush(response)
                .addListener(keepAlive ? ChannelFutureListener.CLOSE_ON_FAILURE : ChannelFutureListener.CLOSE);
    }
}
