package io.mortise.resp;

import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelOption;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.kqueue.KQueue;
import io.netty.channel.kqueue.KQueueIoHandler;
import io.netty.channel.kqueue.KQueueServerDomainSocketChannel;
import io.netty.channel.kqueue.KQueueServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.unix.IntegerUnixChannelOption;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Path;
import java.util.function.Function;

/** One of Netty's transports (epoll, kqueue or NIO), with its listening channels. */
record Transport(String name, IoHandlerFactory handlers, Function<SocketProtocolFamily, ServerChannel> listeners) {

    private static final String EPOLL = "epoll";
    private static final String NIO = "nio";

    // Linux's numbers for the socket option that keeps IPv4 clients off an IPv6 socket.
    private static final int IPPROTO_IPV6 = 41;
    private static final int IPV6_V6ONLY = 26;

    /** The platform's native transport, or else the JDK's NIO. */
    static Transport best() {
        if (Epoll.isAvailable()) {
            return new Transport(
                    EPOLL,
                    EpollIoHandler.newFactory(),
                    family -> family == SocketProtocolFamily.UNIX
                            ? new EpollServerDomainSocketChannel()
                            : new EpollServerSocketChannel(family));
        }
        if (KQueue.isAvailable()) {
            return new Transport(
                    "kqueue",
                    KQueueIoHandler.newFactory(),
                    family -> family == SocketProtocolFamily.UNIX
                            ? new KQueueServerDomainSocketChannel()
                            : new KQueueServerSocketChannel());
        }
        return new Transport(
                NIO,
                NioIoHandler.newFactory(),
                family -> family == SocketProtocolFamily.UNIX
                        ? new NioServerDomainSocketChannel()
                        : new NioServerSocketChannel(SelectorProvider.provider(), family));
    }

    ChannelFactory<ServerChannel> listenerFor(SocketProtocolFamily family) {
        return () -> listeners.apply(family);
    }

    /** Whether a socket on every IPv6 address can exclude IPv4 clients. Only epoll has that option. */
    boolean separatesFamilies() {
        return name.equals(EPOLL);
    }

    /** The option that excludes IPv4 clients, where the transport {@linkplain #separatesFamilies has it}. */
    static ChannelOption<Integer> ipv6Only() {
        return new IntegerUnixChannelOption("IPV6_V6ONLY", IPPROTO_IPV6, IPV6_V6ONLY);
    }

    /** Whether this is epoll or kqueue. NIO frees a closed socket's address only in its thread's next select. */
    boolean isNative() {
        return !name.equals(NIO);
    }

    SocketAddress unixAddress(Path path) {
        return isNative() ? new DomainSocketAddress(path.toString()) : UnixDomainSocketAddress.of(path);
    }
}
