package io.mortise.console;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ServerChannel;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The console's listening sockets, for addresses in the notation of {@code bind}.
 *
 * <p>Java's socket for all IPv6 addresses accepts IPv4 clients too, and leaves no room for an IPv4 socket on its port.
 * So it stands in for all other addresses, and each connection is checked with {@link #covers}.
 */
final class ConsoleListeners {

    private static final Logger LOG = LoggerFactory.getLogger(ConsoleListeners.class);

    private final ServerBootstrap bootstrap;
    private final List<Channel> sockets = new ArrayList<>();
    private final List<InetAddress> addresses = new CopyOnWriteArrayList<>();
    private List<String> configured = List.of();
    private volatile int port;

    /** For port 0, the system chooses one. */
    ConsoleListeners(ServerBootstrap bootstrap, int port) {
        this.bootstrap = bootstrap;
        this.port = port;
    }

    int port() {
        return port;
    }

    /** The addresses that are being served. */
    List<InetAddress> addresses() {
        return addresses;
    }

    /** Whether a client that has connected to this address of the machine is to be served. */
    boolean covers(InetAddress local) {
        return addresses.stream()
                .anyMatch(address ->
                        address.equals(local) || (address.isAnyLocalAddress() && isIpv6(address) == isIpv6(local)));
    }

    /** Listens on these addresses in place of the former ones. Returns false if they are the same. */
    boolean moveTo(List<String> wanted) throws IOException {
        if (wanted.equals(configured)) {
            return false;
        }
        configured = wanted;
        closeAll();
        List<String> dualStackFirst = new ArrayList<>(wanted);
        dualStackFirst.sort(Comparator.comparing(text -> !text.matches("-?::\\*?")));
        for (String text : dualStackFirst) {
            boolean optional = text.startsWith("-");
            String host = optional ? text.substring(1) : text;
            try {
                listen(InetAddress.getByName(
                        switch (host) {
                            case "*" -> "0.0.0.0";
                            case "::*" -> "::";
                            default -> host;
                        }));
            } catch (IOException e) {
                String message = "cannot listen on " + host + " port " + port + ": " + e.getMessage();
                if (!optional || message.contains("in use")) {
                    throw new IOException(message, e);
                }
                LOG.debug("The console {}; the address is optional", message);
            }
        }
        return true;
    }

    private void closeAll() {
        addresses.clear();
        for (Channel socket : sockets) {
            socket.close().awaitUninterruptibly();
            // The port is free only once the selector has dropped the socket, in its next round.
            socket.eventLoop().schedule(() -> {}, 10, TimeUnit.MILLISECONDS).awaitUninterruptibly();
        }
        sockets.clear();
    }

    private void listen(InetAddress address) throws IOException {
        boolean isServed =
                covers(address) || addresses.stream().anyMatch(other -> other.isAnyLocalAddress() && isIpv6(other));
        addresses.add(address);
        if (isServed) {
            return;
        }
        SocketProtocolFamily family = isIpv6(address) ? SocketProtocolFamily.INET6 : SocketProtocolFamily.INET;
        ChannelFactory<ServerChannel> factory = () -> new NioServerSocketChannel(SelectorProvider.provider(), family);
        ChannelFuture bound =
                bootstrap.clone().channelFactory(factory).bind(address, port).awaitUninterruptibly();
        if (!bound.isSuccess()) {
            addresses.remove(address);
            throw new IOException(bound.cause().getMessage(), bound.cause());
        }
        sockets.add(bound.channel());
        port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    private static boolean isIpv6(InetAddress address) {
        return address instanceof Inet6Address;
    }
}
