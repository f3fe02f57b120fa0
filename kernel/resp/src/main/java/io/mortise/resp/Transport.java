package io.mortise.resp;

import io.netty.channel.ChannelFactory;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.kqueue.KQueue;
import io.netty.channel.kqueue.KQueueIoHandler;
import io.netty.channel.kqueue.KQueueServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.function.Function;

/** A way to wait for sockets, with the listening channel that goes with it. */
record Transport(String name, IoHandlerFactory handlers, Function<SocketProtocolFamily, ServerChannel> listeners) {

    /** The platform's own, or else the JDK's. */
    static Transport best() {
        if (Epoll.isAvailable()) {
            return new Transport("epoll", EpollIoHandler.newFactory(), EpollServerSocketChannel::new);
        }
        if (KQueue.isAvailable()) {
            return new Transport("kqueue", KQueueIoHandler.newFactory(), family -> new KQueueServerSocketChannel());
        }
        return new Transport(
                "nio",
                NioIoHandler.newFactory(),
                family -> new NioServerSocketChannel(SelectorProvider.provider(), family));
    }

    ChannelFactory<ServerChannel> listenerFor(SocketProtocolFamily family) {
        return () -> listeners.apply(family);
    }
}
