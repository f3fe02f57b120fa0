package io.mortise.console;

import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import io.mortise.spi.SystemServer;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The console's HTTP server. One thread serves all its sockets, and runs no command. */
final class ConsoleServer {

    private static final Logger LOG = LoggerFactory.getLogger(ConsoleServer.class);

    /** Browsers send the cookies of every other program on the same host, which can be large. */
    private static final int MAX_HEADERS = 32 << 10;

    private static final WriteBufferWaterMark UNREAD_OUTPUT = new WriteBufferWaterMark(512 << 10, 1 << 20);

    private final SystemServer server;
    private final OriginPolicy policy;
    private final ConsoleTls tls;
    private final StaticFiles files = new StaticFiles();
    private final HttpConnections connections = new HttpConnections();
    private final EventLoopGroup thread =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("mortise-console"), NioIoHandler.newFactory());

    /** Follows {@code CONFIG SET bind}. Resolving a name and opening a socket both wait, which Netty's thread must not. */
    private final ScheduledExecutorService bindWatcher =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "mortise-console-bind"));

    private final ConsoleListeners listeners;

    private ConsoleServer(SystemServer server, ConsoleSettings settings) {
        this.server = server;
        this.policy = new OriginPolicy(settings.hostNames::get);
        this.tls = new ConsoleTls(server);
        this.listeners = new ConsoleListeners(bootstrap(), (int) Math.max(0, settings.port.get()));
    }

    static ConsoleServer start(SystemServer server, ConsoleSettings settings) throws StartupException {
        Setting<?> bind = settings.bind.get().isEmpty() ? server.settings().find("bind") : settings.bind;
        ConsoleServer console = new ConsoleServer(server, settings);
        try {
            console.listen(() -> bind != null && bind.get() instanceof List<?> addresses
                    ? addresses.stream().map(Object::toString).toList()
                    : List.of());
            return console;
        } catch (IOException e) {
            console.stop();
            throw new StartupException("Cannot serve the console: " + e.getMessage(), e);
        }
    }

    int port() {
        return listeners.port();
    }

    void stop() {
        bindWatcher.shutdownNow();
        thread.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
    }

    private void listen(Supplier<List<String>> addresses) throws IOException {
        listeners.moveTo(addresses.get());
        if (listeners.addresses().isEmpty()) {
            throw new IOException("there is no address to listen on; set 'console-bind'");
        }
        logAddress();
        Future<?> unused = bindWatcher.scheduleWithFixedDelay(() -> follow(addresses.get()), 1, 1, TimeUnit.SECONDS);
    }

    private void follow(List<String> addresses) {
        try {
            if (listeners.moveTo(addresses)) {
                logAddress();
            }
        } catch (IOException e) {
            LOG.warn("The console cannot follow 'bind': {}", e.getMessage());
        }
    }

    private void logAddress() {
        listeners.addresses().stream()
                .findFirst()
                .map(address -> address.isAnyLocalAddress()
                        ? "localhost:" + port()
                        : NetUtil.toSocketAddressString(new InetSocketAddress(address, port())))
                .ifPresent(address -> LOG.info("The console is at {}://{}/", tls.isOn() ? "https" : "http", address));
    }

    private ServerBootstrap bootstrap() {
        return new ServerBootstrap()
                .group(thread)
                .childOption(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNREAD_OUTPUT)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) throws IOException, GeneralSecurityException {
                        accept(channel);
                    }
                });
    }

    private void accept(SocketChannel channel) throws IOException, GeneralSecurityException {
        if (!listeners.covers(channel.localAddress().getAddress())) {
            Future<?> unused = channel.close();
            return;
        }
        boolean encrypted = tls.isOn();
        if (encrypted) {
            channel.pipeline().addLast(tls.newHandler());
        }
        connections.renew(channel);
        channel.pipeline()
                .addLast(
                        new HttpServerCodec(new HttpDecoderConfig().setMaxHeaderSize(MAX_HEADERS)),
                        new HttpObjectAggregator(0, true), // No request has a body.
                        new HttpHandler(server, policy, files, connections, encrypted));
    }
}
