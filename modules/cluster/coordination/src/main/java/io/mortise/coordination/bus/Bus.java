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

    private static final long WARNING_GAP_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** The member behind the bus. */
    public interface Endpoint {

        /** How it presents itself now. */
        Peer self();

        /** Learns that a frame has come from the peer. */
        void heard(Peer peer);

        /** Serves a request. Until it returns, no other is read from that connection. */
        CompletableFuture<byte[]> serve(Peer sender, Topic topic, byte[] body) throws IOException;
    }

    /** An answer, and who gave it. */
    public record Answer(Peer sender, byte[] body) {}

    private record Route(Address address, Topic.Lane lane) {}

    private final Network network;
    private final Endpoint endpoint;
    private final ExecutorService threads;
    private final Listener listener = new Listener(this);
    private final Map<Route, Link> links = new HashMap<>();
    private final AtomicLong lastWarning = new AtomicLong(System.nanoTime() - WARNING_GAP_NANOS);
    private volatile String localHost = "";
    private boolean closed;

    public Bus(Network network, Endpoint endpoint, ExecutorService threads) {
        this.network = network;
        this.endpoint = endpoint;
        this.threads = threads;
    }

    /** Takes the port. Nobody is served until {@link #start}. */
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

    public CompletableFuture<Answer> ask(Address address, Topic topic, byte[] body, Duration patience) {
        return link(address, topic, true)
                .ask(topic, body, patience)
                .thenApply(it -> new Answer(it.sender(), it.body()));
    }

    public void tell(Address address, Topic topic, byte[] body) {
        link(address, topic, false).tell(topic, body);
    }

    /** Waits for a future, which is sure to end. */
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

    static String reason(Throwable failure) {
        boolean wrapper = failure instanceof CompletionException || failure instanceof ExecutionException;
        Throwable cause = wrapper ? requireNonNullElse(failure.getCause(), failure) : failure;
        return requireNonNullElse(cause.getMessage(), cause.toString());
    }

    /** @param insistent false for a stream of messages, each of which would otherwise call a dead member again */
    private synchronized Link link(Address address, Topic topic, boolean insistent) {
        Route route = new Route(address, topic.lane);
        Link link = links.get(route);
        if (link != null && (!link.hasEnded() || (!insistent && link.wasJustRefused()))) {
            return link;
        }
        links.values().removeIf(old -> old.hasEnded() && !old.wasJustRefused());
        link = new Link(this, address);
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
                throw new IOException("This version of Mortise does not know the request");
            }
            return endpoint.serve(request.sender(), topics[request.code()], request.body());
        } catch (IOException | RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Members come and go, so only what needs an operator is a warning, and not for every attempt. */
    void noteFailure(String what, Exception failure) {
        long now = System.nanoTime();
        long last = lastWarning.get();
        boolean lasting = failure instanceof Wire.RefusalException || failure instanceof SSLException;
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
        List<Link> open;
        synchronized (this) {
            closed = true;
            open = List.copyOf(links.values());
        }
        open.forEach(link -> link.end("this member has stopped"));
        listener.close();
    }
}
