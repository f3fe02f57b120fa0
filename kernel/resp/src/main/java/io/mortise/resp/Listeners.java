package io.mortise.resp;

import static io.netty.channel.socket.SocketProtocolFamily.INET;
import static io.netty.channel.socket.SocketProtocolFamily.INET6;
import static java.util.Objects.requireNonNull;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listening TCP sockets, which match the settings {@code bind}, {@code port} and {@code tls-port}. */
final class Listeners {

    private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

    /** The value of {@code any}, for which the operating system chooses a free port. */
    private static final long ANY_PORT = -1;

    private static final String OPENS_IPV4_TOO =
            "on this platform that would open every IPv4 address too; add * to 'bind', or name the IPv6 addresses";

    static final Format<Long> PORT = Format.of(
            text -> text.equalsIgnoreCase("any")
                    ? Long.valueOf(ANY_PORT)
                    : Format.integer(0, 65535).parse(text),
            value -> value == ANY_PORT ? "any" : value.toString());

    private final Acceptors acceptors;
    private final Setting<List<String>> bind;
    private final Setting<Long> plainPort;
    private final Setting<Long> tlsPort;
    private final Map<Endpoint, Channel> open = new HashMap<>();
    private List<Endpoint> applied = List.of();

    Listeners(Acceptors acceptors, Setting<List<String>> bind, Setting<Long> plainPort, Setting<Long> tlsPort) {
        this.acceptors = acceptors;
        this.bind = bind;
        this.plainPort = plainPort;
        this.tlsPort = tlsPort;
    }

    /** Opens and closes sockets as the settings now say. After a failure, the previous sockets are restored. */
    synchronized void applySettings() throws IOException {
        try {
            List<Endpoint> wanted = wanted();
            moveTo(wanted);
            applied = wanted.stream().map(this::withChosenPort).toList();
        } catch (IOException e) {
            moveTo(applied);
            throw e;
        }
    }

    synchronized boolean isEmpty() {
        return open.isEmpty();
    }

    private List<Endpoint> wanted() {
        List<Endpoint> wanted = new ArrayList<>();
        for (String address : bind.get()) {
            wanted.add(new Endpoint(ListenAddress.parse(address), plainPort.get(), false));
            wanted.add(new Endpoint(ListenAddress.parse(address), tlsPort.get(), true));
        }
        wanted.removeIf(endpoint -> endpoint.port == 0);
        // A dual-stack socket comes first, because the IPv4 socket is skipped only if the dual-stack one has opened.
        wanted.sort(Comparator.comparing(endpoint -> !isDualStack(endpoint)));
        return wanted;
    }

    /**
     * Old sockets stay open until the new ones are open. An old socket on a new socket's port is closed first, if the
     * transport could reopen it after a failure.
     */
    private void moveTo(List<Endpoint> wanted) throws IOException {
        if (acceptors.canReopenAtOnce()) {
            close(old -> !wanted.contains(old) && wanted.stream().anyMatch(next -> next.port == old.port));
        }
        List<Endpoint> kept = new ArrayList<>();
        for (Endpoint endpoint : wanted) {
            Endpoint next = withChosenPort(endpoint);
            if (isDualStack(next) && wanted.stream().noneMatch(other -> other.address.isWildcard(INET))) {
                skipIfOptional(next, new IOException(OPENS_IPV4_TOO));
            } else if (!isServedByDualStack(next, kept)) {
                kept.add(open.containsKey(next) ? next : listen(next));
            }
        }
        close(old -> !kept.contains(old));
    }

    /** Once the system has chosen a port for the first address, the other addresses use the same port. */
    private Endpoint withChosenPort(Endpoint endpoint) {
        return endpoint.port == ANY_PORT ? endpoint.withPort(portFor(endpoint).get()) : endpoint;
    }

    /** Whether the endpoint's IPv6 socket also accepts clients on every IPv4 address, which only epoll can prevent. */
    private boolean isDualStack(Endpoint endpoint) {
        return !acceptors.separatesFamilies() && endpoint.address.isWildcard(INET6);
    }

    private boolean isServedByDualStack(Endpoint endpoint, List<Endpoint> kept) {
        return kept.stream()
                        .anyMatch(other ->
                                open.containsKey(other) && isDualStack(other) && other.encrypted == endpoint.encrypted)
                && endpoint.address.isWildcard(INET);
    }

    /** Returns the endpoint with the port that it got. */
    private Endpoint listen(Endpoint endpoint) throws IOException {
        try {
            InetSocketAddress address =
                    new InetSocketAddress(endpoint.address.resolve(), (int) Math.max(0, endpoint.port));
            Channel channel = acceptors.listen(address, endpoint.encrypted);
            Endpoint bound = endpoint.withPort(((InetSocketAddress) channel.localAddress()).getPort());
            open.put(bound, channel);
            if (endpoint.port == ANY_PORT) {
                portFor(endpoint).assign(String.valueOf(bound.port));
            }
            return bound;
        } catch (IOException e) {
            skipIfOptional(endpoint, e);
            return endpoint;
        }
    }

    /** An optional address may be missing, but not in use. */
    private static void skipIfOptional(Endpoint endpoint, IOException failure) throws IOException {
        String message = "Cannot listen on " + endpoint.address.host() + " port " + PORT.print(endpoint.port) + ": "
                + failure.getMessage();
        if (!endpoint.address.optional() || message.contains("in use")) {
            throw new IOException(message, failure);
        }
        LOG.info("{}; the address is optional", message);
    }

    private void close(Predicate<Endpoint> unwanted) {
        for (Endpoint endpoint : open.keySet().stream().filter(unwanted).toList()) {
            requireNonNull(open.remove(endpoint)).close().awaitUninterruptibly();
        }
    }

    private Setting<Long> portFor(Endpoint endpoint) {
        return endpoint.encrypted ? tlsPort : plainPort;
    }

    private record Endpoint(ListenAddress address, long port, boolean encrypted) {

        Endpoint withPort(long otherPort) {
            return new Endpoint(address, otherPort, encrypted);
        }
    }
}
