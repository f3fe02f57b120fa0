package io.mortise.coordination.bus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import io.mortise.coordination.Address;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One outgoing connection. One thread connects and writes, and another reads the answers. The connection ends at its
 * first failure or when it is idle, and the bus then opens a new one.
 */
final class OutboundConnection {

    private static final int CONNECT_MILLIS = 2_000;
    private static final long MAX_QUEUED_BYTES = 64 << 20;
    private static final long RECONNECT_NANOS = MILLISECONDS.toNanos(100);
    private static final int FRAME_OVERHEAD = 128;

    private final Bus bus;
    private final Address address;
    private final BlockingQueue<Frame> queue = new LinkedBlockingQueue<>();
    private final AtomicLong queuedBytes = new AtomicLong();
    private final AtomicLong calls = new AtomicLong();
    private final Map<Long, CompletableFuture<Frame>> waiting = new ConcurrentHashMap<>();

    /** Completes with the reason. */
    private final CompletableFuture<IOException> ended = new CompletableFuture<>();

    private final long created = System.nanoTime();
    private volatile long lastAnswer = created;
    private volatile boolean connected;

    OutboundConnection(Bus bus, Address address) {
        this.bus = bus;
        this.address = address;
    }

    void start() {
        Future<?> writer = bus.threads().submit(this::write);
        Future<?> unused = ended.thenRun(() -> writer.cancel(true));
    }

    boolean hasEnded() {
        return ended.isDone();
    }

    /** Whether an attempt to connect has failed a moment ago. */
    boolean wasJustRefused() {
        return hasEnded() && !connected && System.nanoTime() - created < RECONNECT_NANOS;
    }

    void tell(Topic topic, byte[] body) {
        offer(new Frame(topic.ordinal(), Frame.NO_ANSWER, bus.self(), body));
    }

    CompletableFuture<Frame> ask(Topic topic, byte[] body, Duration timeout) {
        long call = calls.incrementAndGet();
        long asked = System.nanoTime();
        CompletableFuture<Frame> answer = new CompletableFuture<>();
        waiting.put(call, answer);
        if (!offer(new Frame(topic.ordinal(), call, bus.self(), body))) {
            answer.completeExceptionally(requireNonNullElse(ended.getNow(null), failure("it is far behind")));
        }
        return answer.orTimeout(timeout.toMillis(), MILLISECONDS).exceptionallyCompose(cause -> {
            waiting.remove(call);
            if (!(cause instanceof TimeoutException)) {
                return CompletableFuture.failedFuture(cause);
            }
            // After a partition a new connection works at once, where TCP would back off for long on this one.
            if (lastAnswer - asked < 0) {
                end("it does not answer");
            }
            return CompletableFuture.failedFuture(failure("it did not answer in time"));
        });
    }

    private boolean offer(Frame frame) {
        if (hasEnded() || queuedBytes.get() > MAX_QUEUED_BYTES) {
            return false;
        }
        queuedBytes.addAndGet((long) frame.body().length + FRAME_OVERHEAD);
        return queue.add(frame);
    }

    private void write() {
        try {
            BusSocket wire = connect();
            bus.threads().execute(() -> read(wire));
            for (Frame frame = next(); frame != null; frame = next()) {
                wire.write(frame, queue.isEmpty());
                queuedBytes.addAndGet(-((long) frame.body().length + FRAME_OVERHEAD));
            }
            end("the connection was idle");
        } catch (IOException | InterruptedException | RuntimeException e) {
            bus.noteFailure("Cannot use the bus at " + address, e);
            end(requireNonNullElse(e.getMessage(), e.toString()));
        }
    }

    private @Nullable Frame next() throws InterruptedException {
        return queue.poll(10, MINUTES);
    }

    private BusSocket connect() throws IOException {
        Socket socket = bus.network().socket();
        Future<?> unused = ended.thenRun(() -> BusSocket.abort(socket));
        socket.connect(new InetSocketAddress(address.host(), address.port()), CONNECT_MILLIS);
        BusSocket wire = new BusSocket(socket, address.host());
        wire.openAsConnector(bus.network().secret());
        bus.noteLocalHost(socket);
        connected = true;
        return wire;
    }

    private void read(BusSocket wire) {
        try {
            while (true) {
                Frame frame = wire.read();
                lastAnswer = System.nanoTime();
                bus.heard(frame.sender());
                CompletableFuture<Frame> answer = waiting.remove(frame.call());
                if (answer != null && frame.code() == Frame.DONE) {
                    answer.complete(frame);
                } else if (answer != null) {
                    answer.completeExceptionally(new IOException(new String(frame.body(), UTF_8)));
                }
            }
        } catch (IOException e) {
            end(requireNonNullElse(e.getMessage(), "the connection was closed"));
        }
    }

    void end(String reason) {
        IOException failure = failure(reason);
        ended.complete(failure);
        queue.clear();
        waiting.values().forEach(answer -> answer.completeExceptionally(failure));
    }

    /** Never an InterruptedIOException, as a socket's timeout is: Ratis takes that as an order to stop. */
    private IOException failure(String reason) {
        return new IOException("Cannot reach " + address + ": " + reason);
    }
}
