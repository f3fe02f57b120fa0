package io.mortise.coordination.bus;

import static java.util.Objects.requireNonNullElse;

import io.mortise.coordination.Address;
import io.mortise.coordination.Network;
import io.mortise.coordination.Peer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One member's end of the bus. Connections are made when they are needed, and requests on one are served in order. */
public final class Bus implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Bus.class);

    /** Every version refuses an unknown topic in these words. */
    private static final String UNKNOWN_TOPIC = "This version of Mortise does not know the request";

    private static final long WARNING_GAP_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** The member behind the bus. */
    public interface Handler {

        /** The member's current id, address and group. */
        Peer self();

        /** Called for each frame that arrives from the peer. */
        void heard(Peer peer);

        /** Serves a request. Until it returns, no other is read from that connection. */
        CompletableFuture<byte[]> serve(Peer sender, Topic topic, byte[] body) throws IOException;
    }

    /** An answer, and who gave it. */
    public record Answer(Peer sender, byte[] body) {}

    private record Route(Address address, Topic.Lane lane) {}

    private final Network network;
    private final Handler endpoint;
    private final ExecutorService threads;
    private final BusListener listener = new BusListener(this);
    private final Map<Route, OutboundConnection> links = new HashMap<>();
    private final AtomicLong lastWarning = new AtomicLong(System.nanoTime() - WARNING_GAP_NANOS);
    private volatile String localHost = "";
    private boolean closed;

    public Bus(Network network, Handler endpoint, ExecutorService threads) {
        this.network = network;
        this.endpoint = endpoint;
        this.threads = threads;
    }

    /** Binds the port. No connection is served until {@link #start}. */
    public void bind(int port) throws IOException {
        listener.bind(port);
    }

    public void start() {
        listener.start();
    }

    /** This machine's address in a connection with another member, or empty before the first. */
    public String localHost() {
        return localHost;
    }

    public CompletableFuture<Answer> ask(Address address, Topic topic, byte[] body, Duration timeout) {
        return link(address, topic, true).ask(topic, body, timeout).thenApply(it -> new Answer(it.sender(), it.body()));
    }

    public void tell(Address address, Topic topic, byte[] body) {
        link(address, topic, false).tell(topic, body);
    }

    /** Waits for a future that has a timeout of its own. */
    public static <T> T await(Future<T> future) throws IOException {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw new IOException(reason(e), e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted");
        }
    }

    /** Whether a request has failed because the other member runs a version from before its topic. */
    public static boolean isFromOlderVersion(Throwable failure) {
        return reason(failure).equals(UNKNOWN_TOPIC);
    }

    static String reason(Throwable failure) {
        boolean wrapper = failure instanceof CompletionException || failure instanceof ExecutionException;
        Throwable cause = wrapper ? requireNonNullElse(failure.getCause(), failure) : failure;
        return requireNonNullElse(cause.getMessage(), cause.toString());
    }

    /**
     * @param alwaysReconnect false to skip reconnecting just after a failure, so that a stream of messages stays cheap
     */
    private synchronized OutboundConnection link(Address address, Topic topic, boolean alwaysReconnect) {
        Route route = new Route(address, topic.lane);
        OutboundConnection link = links.get(route);
        if (link != null && (!link.hasEnded() || (!alwaysReconnect && link.wasJustRefused()))) {
            return link;
        }
        links.values().removeIf(old -> old.hasEnded() && !old.wasJustRefused());
        link = new OutboundConnection(this, address);
        if (closed) {
            link.end("this member has stopped");
        } else {
            links.put(route, link);
            link.start();
        }
        return link;
    }

    CompletableFuture<byte[]> handle(Frame request) {
        heard(request.sender());
        try {
            Topic[] topics = Topic.values();
            if (request.code() >= topics.length) {
                throw new IOException(UNKNOWN_TOPIC);
            }
            return endpoint.serve(request.sender(), topics[request.code()], request.body());
        } catch (IOException | RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Warns only of failures that need an operator, and at most every 30 seconds. Members going down is normal. */
    void noteFailure(String what, Exception failure) {
        long now = System.nanoTime();
        long last = lastWarning.get();
        boolean lasting = failure instanceof BusSocket.HandshakeException || failure instanceof SSLException;
        if (lasting && now - last >= WARNING_GAP_NANOS && lastWarning.compareAndSet(last, now)) {
            LOG.warn("{}: {}", what, failure.getMessage());
        }
    }

    void noteLocalHost(Socket socket) {
        if (localHost.isEmpty()) {
            localHost = socket.getLocalAddress().getHostAddress();
        }
    }

    void heard(Peer peer) {
        endpoint.heard(peer);
    }

    Peer self() {
        return endpoint.self();
    }

    Network network() {
        return network;
    }

    ExecutorService threads() {
        return threads;
    }

    @Override
    public void close() {
        List<OutboundConnection> open;
        synchronized (this) {
            closed = true;
            open = List.copyOf(links.values());
        }
        open.forEach(link -> link.end("this member has stopped"));
        listener.close();
    }
}
