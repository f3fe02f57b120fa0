package io.mortise.resp;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Server;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.Settings;
import io.mortise.core.front.FrontEnd;
import io.mortise.core.front.Lane;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.SocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for clients, and spreads them over the I/O threads. */
@Component(service = {FrontEnd.class, Extension.class})
public final class RespFrontEnd implements FrontEnd, Extension {

    private static final Logger LOG = LoggerFactory.getLogger(RespFrontEnd.class);

    /** The port that is typed {@code any}, for which the system chooses a free one. */
    private static final long ANY_PORT = -1;

    private static final int MAX_THREADS = 128;

    /** A client with more replies unread has to wait, until it has read them down to the lower mark. */
    private static final WriteBufferWaterMark UNREAD_REPLIES = new WriteBufferWaterMark(8 << 20, 16 << 20);

    private final Setting<Long> port = Setting.of("port", portFormat(), "6379")
            .summary("The TCP port, or `any` for a free one.")
            .fixed();

    private final Setting<List<String>> bind = Setting.of("bind", Format.words(), "127.0.0.1 -::1")
            .summary("The addresses to listen on. One that starts with a hyphen may be missing from the machine.")
            .fixed();

    private final Setting<Long> backlog = Setting.of("tcp-backlog", Format.integer(0, Integer.MAX_VALUE), "511")
            .summary("How many connections may wait to be accepted.")
            .fixed();

    private final Setting<Long> ioThreads = Setting.of(
                    "io-threads",
                    Format.integer(1, MAX_THREADS),
                    String.valueOf(Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS)))
            .summary("The threads that read, run and answer commands; by default, one for each core.")
            .fixed();

    private final Setting<Long> keepAlive = Setting.of("tcp-keepalive", Format.integer(0, Integer.MAX_VALUE), "300")
            .summary("The seconds of silence after which a new connection is probed for a dead peer; 0 is never.");

    private @Nullable EventLoopGroup threads;

    @Override
    public List<Setting<?>> settings() {
        return List.of(port, bind, backlog, keepAlive, ioThreads);
    }

    @Override
    public void report(Report report) {
        report.add("server", "tcp_port", port.get());
        report.add("server", "io_threads", ioThreads.get());
        report.add("server", "multiplexing_api", Transport.best().name());
    }

    @Override
    public int open(Server server, Lanes lanes) throws StartupException {
        Transport transport = Transport.best();
        EventLoopGroup group = new MultiThreadIoEventLoopGroup(
                ioThreads.get().intValue(), new DefaultThreadFactory("mortise-io"), transport.handlers());
        threads = group;
        ServerBootstrap template = bootstrap(group, server.settings(), lanes);
        boolean listening = false;
        for (String word : port.get() == 0 ? List.<String>of() : bind.get()) {
            listening |= listen(template, transport, ListenAddress.parse(word));
        }
        if (!listening) {
            throw new StartupException("Nowhere to listen: 'port' is " + port.text() + " and 'bind' is " + bind.get());
        }
        return port.get().intValue();
    }

    @Override
    public void close() {
        if (threads != null) {
            threads.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
        }
    }

    private ServerBootstrap bootstrap(EventLoopGroup group, Settings settings, Lanes lanes) {
        Map<EventExecutor, Lane> laneOfThread = new HashMap<>();
        group.forEach(thread -> laneOfThread.put(thread, lanes.open(thread)));
        return new ServerBootstrap()
                .group(group)
                .option(ChannelOption.SO_BACKLOG, backlog.get().intValue())
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
                .childOption(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new AdaptiveRecvByteBufAllocator(16 << 10, 16 << 10, 256 << 10))
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNREAD_REPLIES)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        KeepAlive.apply(channel, keepAlive.get());
                        Lane lane = requireNonNull(laneOfThread.get(channel.eventLoop()));
                        channel.pipeline().addLast(new Connection(channel, lane, settings));
                    }
                });
    }

    /** Listens on the address, and tells whether it could. An optional one may be missing, but not in use. */
    private boolean listen(ServerBootstrap template, Transport transport, ListenAddress address)
            throws StartupException {
        Throwable failure;
        try {
            InetAddress host = address.resolve();
            ChannelFuture bound = template.clone()
                    .channelFactory(transport.listenerFor(ListenAddress.familyOf(host)))
                    .bind(host, (int) Math.max(0, port.get()))
                    .awaitUninterruptibly();
            if (bound.isSuccess()) {
                port.assign(String.valueOf(((InetSocketAddress) bound.channel().localAddress()).getPort()));
                return true;
            }
            failure = bound.cause();
        } catch (UnknownHostException e) {
            failure = e;
        }
        String message = "Cannot listen on " + address.host() + " port " + port.text() + ": " + failure.getMessage();
        if (!address.optional() || message.contains("in use")) {
            throw new StartupException(message, failure);
        }
        LOG.info("{}; the address is optional", message);
        return false;
    }

    private static Format<Long> portFormat() {
        Format<Long> number = Format.integer(0, 65535);
        return Format.of(
                text -> text.equalsIgnoreCase("any") ? Long.valueOf(ANY_PORT) : number.parse(text),
                value -> value == ANY_PORT ? "any" : number.print(value));
    }
}
