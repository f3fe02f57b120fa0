package io.mortise.distribution.benchmark;

import static java.util.Objects.requireNonNull;

import io.mortise.client.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a server saturated: every connection always has one pipeline under way. The client never sleeps, so the server
 * does not spend its time waking it.
 */
final class LoadClient implements AutoCloseable {

    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(60);
    private static final int INPUT_BYTES = 256 << 10;

    private final Selector selector = Selector.open();
    private final List<Link> links = new ArrayList<>();
    private final ByteBuffer input = ByteBuffer.allocate(INPUT_BYTES);
    private final LongStream.Builder roundTrips = LongStream.builder();
    private final RequestTape tape;
    private final int pipeline;
    private int next;
    private long unsent;
    private long unanswered;

    private LoadClient(RequestTape tape, int pipeline, long first) throws IOException {
        this.tape = tape;
        this.pipeline = pipeline;
        this.next = (int) (first % tape.size()) / pipeline * pipeline; // A transaction never straddles two pipelines.
    }

    /**
     * Sends that many requests, going round the tape from the first on. It throws at an error reply.
     *
     * @param cpuTime gives the server's CPU time, which is read once the connections are open and before they are closed
     */
    static Sample run(
            int port, Workload workload, RequestTape tape, long first, long requests, Supplier<Duration> cpuTime) {
        try (LoadClient client = new LoadClient(tape, workload.pipeline(), first)) {
            while (client.links.size() < workload.connections()) {
                client.connect(port, workload.greeting());
            }
            return client.send(requests, cpuTime);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        selector.close();
        for (Link link : links) {
            link.channel.close();
        }
    }

    private void connect(int port, List<Request> greeting) throws IOException {
        SocketChannel channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        Link link = new Link(channel, tape.newView());
        links.add(link);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        for (Request request : greeting.isEmpty() ? List.of(Request.of("PING")) : greeting) {
            channel.write(ByteBuffer.wrap(request.encode()));
            while (read(link) == 0) {
                Thread.onSpinWait();
            }
        }
        link.key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, link);
    }

    private Sample send(long requests, Supplier<Duration> cpuTime) throws IOException {
        Duration cpuBefore = cpuTime.get();
        unsent = requests;
        unanswered = requests;
        long start = System.nanoTime();
        for (Link link : links) {
            sendPipeline(link, start);
        }
        Consumer<SelectionKey> serve = this::serve;
        for (long heard = start; unanswered > 0; ) {
            if (selector.selectNow(serve) > 0) {
                heard = System.nanoTime();
            } else if (System.nanoTime() - heard > PATIENCE_NANOS) {
                throw new IllegalStateException("The server does not answer");
            }
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        long cpuNanos = Math.max(1, cpuTime.get().minus(cpuBefore).toNanos());
        long[] sorted = roundTrips.build().sorted().toArray();
        return new Sample(requests / seconds, requests * 1e9 / cpuNanos, sorted[(int) (sorted.length * 0.99)] / 1e6);
    }

    private void serve(SelectionKey key) {
        Link link = (Link) key.attachment();
        try {
            if (key.isWritable()) {
                write(link);
            }
            int replies = key.isReadable() ? read(link) : 0;
            unanswered -= replies;
            link.awaited -= replies;
            if (replies > 0 && link.awaited == 0) {
                long now = System.nanoTime();
                roundTrips.add(now - link.sentAt);
                sendPipeline(link, now);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int read(Link link) throws IOException {
        int length = link.channel.read(input.clear());
        if (length < 0) {
            throw new IllegalStateException("The server has closed a connection");
        }
        return link.replies.count(input.array(), length);
    }

    private void sendPipeline(Link link, long now) throws IOException {
        if (unsent > 0) {
            next = next == tape.size() ? 0 : next;
            link.awaited = (int) Math.min(Math.min(pipeline, tape.size() - next), unsent);
            link.sentAt = now;
            tape.select(link.output, next, link.awaited);
            next += link.awaited;
            unsent -= link.awaited;
            write(link);
        }
    }

    private static void write(Link link) throws IOException {
        link.channel.write(link.output);
        requireNonNull(link.key)
                .interestOps(SelectionKey.OP_READ | (link.output.hasRemaining() ? SelectionKey.OP_WRITE : 0));
    }

    private static final class Link {
        final SocketChannel channel;
        final ByteBuffer output;
        final ReplyCounter replies = new ReplyCounter();

        @Nullable
        SelectionKey key;

        int awaited;
        long sentAt;

        Link(SocketChannel channel, ByteBuffer output) {
            this.channel = channel;
            this.output = output;
        }
    }
}
