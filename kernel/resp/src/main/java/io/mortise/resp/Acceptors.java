package io.mortise.resp;

import static java.util.Objects.requireNonNull;

import io.mortise.core.frontend.FrontEnd;
import io.mortise.core.frontend.IoThread;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** The I/O threads, and the making of listening sockets that spread their clients over those. */
final class Acceptors {

    /** A client with more replies unread has to wait, until it has read them down to the lower mark. */
    private static final WriteBufferWaterMark UNREAD_REPLIES = new WriteBufferWaterMark(8 << 20, 16 << 20);

    /** After this long, waiting clients are let in even if the start is not over, to hear that it is loading. */
    private static final long LONGEST_WAIT_SECONDS = 2;

    private final CompletableFuture<Void> welcome = new CompletableFuture<>();
    private final Transport transport = Transport.best();
    private final Map<EventExecutor, ThreadParts> partsByThread = new HashMap<>();
    private final NetworkSettings network;
    private final ConfiguredTls tls;
    private final IoThreadGroup threads;

    Acceptors(NetworkSettings network, ConfiguredTls tls, FrontEnd.IoThreads kernel) {
        this.network = network;
        this.tls = tls;
        threads = new IoThreadGroup(network.ioThreads.get().intValue(), new IoThreadFactory(), transport.handlers());
        threads.forEach(thread -> partsByThread.put(
                thread,
                new ThreadParts(
                        kernel.open(thread, IoThreadGroup.pollOf(thread)),
                        new SharedInput(),
                        new SharedOutput(thread))));
        Future<?> unused = threads.schedule(this::welcome, LONGEST_WAIT_SECONDS, TimeUnit.SECONDS);
    }

    /** Begins to accept connections, which until now have waited in their socket's backlog. */
    void welcome() {
        welcome.complete(null);
    }

    Channel listen(InetSocketAddress address, boolean encrypted) throws IOException {
        ServerBootstrap bootstrap = bootstrap()
                .channelFactory(transport.listenerFor(ListenAddress.familyOf(address.getAddress())))
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) throws IOException {
                        String client = NetUtil.toSocketAddressString(channel.remoteAddress());
                        KeepAlive.apply(channel, network.keepAlive.get());
                        if (encrypted) {
                            Encryption.addTo(channel, tls.current(), client);
                        }
                        serve(channel, client, NetUtil.toSocketAddressString(channel.localAddress()));
                    }
                });
        if (transport.separatesFamilies()
                && ListenAddress.isWildcard(address.getAddress(), SocketProtocolFamily.INET6)) {
            bootstrap.option(Transport.ipv6Only(), 1);
        }
        return bind(bootstrap, address);
    }

    Channel listen(Path unixSocket) throws IOException {
        String name = unixSocket + ":0";
        ServerBootstrap bootstrap = bootstrap()
                .channelFactory(transport.listenerFor(SocketProtocolFamily.UNIX))
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        // Not among the bootstrap's options, which warns where the transport lacks it.
                        channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
                        serve(channel, name, name);
                    }
                });
        return bind(bootstrap, transport.unixAddress(unixSocket));
    }

    /** Whether an address can be listened on again as soon as its socket has been closed. */
    boolean canReopenAtOnce() {
        return transport.isNative();
    }

    /** Whether a socket on every IPv6 address leaves IPv4 alone. */
    boolean separatesFamilies() {
        return transport.separatesFamilies();
    }

    /** Closes every socket, and waits until the threads have ended. */
    void close() {
        threads.stop();
    }

    private void serve(Channel channel, String remoteAddress, String localAddress) {
        ThreadParts parts = requireNonNull(partsByThread.get(channel.eventLoop()));
        if (channel.pipeline().get(SslHandler.class) == null) { // That handler keeps what it has read.
            channel.config().setRecvByteBufAllocator(parts.input().newAllocator());
        }
        channel.pipeline()
                .addLast(new Connection(channel, remoteAddress, localAddress, parts.kernel(), parts.output()));
    }

    private ServerBootstrap bootstrap() {
        return new ServerBootstrap()
                .group(threads)
                .option(ChannelOption.AUTO_READ, false)
                .option(ChannelOption.SO_BACKLOG, network.backlog.get().intValue())
                .childOption(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
                .childOption(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new AdaptiveRecvByteBufAllocator(16 << 10, 16 << 10, 256 << 10))
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNREAD_REPLIES);
    }

    /**
     * {@code CONFIG SET} calls this on an I/O thread, which must not wait for itself. The bootstrap's own {@code bind}
     * always queues its work, while these two steps are done at once when the socket belongs to the calling thread.
     */
    private Channel bind(ServerBootstrap bootstrap, SocketAddress address) throws IOException {
        ChannelFuture step = bootstrap.register().awaitUninterruptibly();
        if (step.isSuccess()) {
            step = step.channel().bind(address).awaitUninterruptibly();
            if (step.isSuccess()) {
                Channel socket = step.channel();
                Future<?> unused = welcome.thenRun(() -> socket.config().setAutoRead(true));
                return socket;
            }
            step.channel().close().awaitUninterruptibly();
        }
        throw new IOException(step.cause().getMessage(), step.cause());
    }

    /** What the connections of one I/O thread share. */
    private record ThreadParts(IoThread kernel, SharedInput input, SharedOutput output) {}
}
