package io.mortise.dispatch;

import io.mortise.access.AccessExtension;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.host.StartupException;
import io.mortise.engines.heap.HeapEngine;
import io.mortise.memory.MemoryExtension;
import io.mortise.monitoring.MonitoringExtension;
import io.mortise.strings.StringsExtension;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Pipelines of {@code GET} or {@code SET}, with every bundle that adds to the cost of a command. */
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@OperationsPerInvocation(DispatchBenchmark.PIPELINE)
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class DispatchBenchmark {

    static final int PIPELINE = 16;

    private static final String KEY = "k".repeat(16);
    private static final String VALUE = "v".repeat(64);
    private static final Bytes GET = Bytes.of("*2\r\n$3\r\nGET\r\n$16\r\n" + KEY + "\r\n");
    private static final Bytes SET = Bytes.of("*3\r\n$3\r\nSET\r\n$16\r\n" + KEY + "\r\n$64\r\n" + VALUE + "\r\n");
    private static final int KEY_OFFSET = GET.indexOf('k', 0);
    private static final int GET_REPLY_BYTES = ("$64\r\n" + VALUE + "\r\n").length();
    private static final int SET_REPLY_BYTES = "+OK\r\n".length();

    /** Requests are spread over this many keys. */
    @Param({"3000000", "1"})
    public int keys;

    /** Whether writes are journalled, to a sink that copies them as the append-only file does, and drops them. */
    @Param({"false", "true"})
    public boolean journal;

    private SocketlessServer server;

    @Setup
    public void fill() throws StartupException {
        server = new SocketlessServer(
                new HeapEngine(),
                List.of(
                        new StringsExtension(),
                        new MemoryExtension(),
                        new MonitoringExtension(),
                        new AccessExtension(),
                        new DroppingSink(journal)));
        DirectClient filler = new DirectClient(server);
        int[] next = {0};
        while (next[0] < keys) {
            filler.call(pipeline(() -> next[0]++, true), PIPELINE * SET_REPLY_BYTES);
        }
        filler.close();
    }

    @TearDown
    public void stop() {
        server.stop();
    }

    @Benchmark
    public void get(Client client) {
        client.connection.call(pipeline(() -> client.random.nextInt(keys), false), PIPELINE * GET_REPLY_BYTES);
    }

    @Benchmark
    public void set(Client client) {
        client.connection.call(pipeline(() -> client.random.nextInt(keys), true), PIPELINE * SET_REPLY_BYTES);
    }

    /** The requests as a client sends them. */
    private static ByteBuffer pipeline(IntSupplier numbers, boolean writes) {
        Bytes request = writes ? SET : GET;
        byte[] wire = new byte[PIPELINE * request.length()];
        for (int start = 0; start < wire.length; start += request.length()) {
            request.copyTo(wire, start);
            int number = numbers.getAsInt();
            for (int digit = 0; digit < Integer.SIZE / 4; digit++) {
                wire[start + KEY_OFFSET + digit] = (byte) ('a' + ((number >>> (4 * digit)) & 0xF));
            }
        }
        return ByteBuffer.wrap(wire);
    }

    /** What each thread has of its own. */
    @State(Scope.Thread)
    @SuppressWarnings("NullAway.Init")
    public static class Client {

        private DirectClient connection;
        private SplittableRandom random;

        @Setup
        public void connect(DispatchBenchmark benchmark) {
            connection = new DirectClient(benchmark.server);
            random = new SplittableRandom();
        }

        @TearDown
        public void close() {
            connection.close();
        }
    }
}
