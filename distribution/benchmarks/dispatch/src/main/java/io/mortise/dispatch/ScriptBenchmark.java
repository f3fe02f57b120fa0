package io.mortise.dispatch;

import io.mortise.access.AccessExtension;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.host.StartupException;
import io.mortise.engines.heap.HeapEngine;
import io.mortise.memory.MemoryExtension;
import io.mortise.monitoring.MonitoringExtension;
import io.mortise.scripting.ScriptingExtension;
import io.mortise.strings.StringsExtension;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Pipelines of a rate limiter in Lua, on random keys. The script locks only its key, so threads run it side by side. */
@Fork(1)
@Warmup(iterations = 20, time = 1)
@Measurement(iterations = 5, time = 1)
@OperationsPerInvocation(DispatchBenchmark.PIPELINE)
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class ScriptBenchmark {
    private static final int PIPELINES = 4096;
    private static final int KEYS = 100_000;
    private static final int REPLY_BYTES = ":1\r\n".length();
    private static final String LIMITER = """
            local count = redis.call('INCR', KEYS[1])
            if count == 1 then redis.call('SET', KEYS[1], 1, 'PX', ARGV[2]) end
            return count <= tonumber(ARGV[1]) and 1 or 0""";

    private SocketlessServer server;

    @Setup
    public void start() throws StartupException {
        server = new SocketlessServer(
                new HeapEngine(),
                List.of(
                        new StringsExtension(),
                        new MemoryExtension(),
                        new MonitoringExtension(),
                        new AccessExtension(),
                        new ScriptingExtension()));
    }

    @TearDown
    public void stop() {
        server.stop();
    }

    @Benchmark
    public void limiter(Client client) {
        client.connection.call(
                ByteBuffer.wrap(client.pipelines[client.sent++ & (PIPELINES - 1)]),
                DispatchBenchmark.PIPELINE * REPLY_BYTES);
    }

    /** What each thread has of its own. */
    @State(Scope.Thread)
    @SuppressWarnings("NullAway.Init")
    public static class Client {
        private final byte[][] pipelines = new byte[PIPELINES][];
        private DirectClient connection;
        private int sent;

        @Setup
        public void connect(ScriptBenchmark benchmark) {
            SplittableRandom random = new SplittableRandom();
            connection = new DirectClient(benchmark.server);
            Arrays.setAll(
                    pipelines,
                    unused -> Bytes.of(random.ints(DispatchBenchmark.PIPELINE, 0, KEYS)
                                    .mapToObj(Client::request)
                                    .collect(Collectors.joining()))
                            .toArray());
        }

        @TearDown
        public void close() {
            connection.close();
        }

        private static String request(int key) {
            return Stream.of("EVAL", LIMITER, "1", "user:" + key, "100", "3600000")
                    .map(argument -> "$" + argument.length() + "\r\n" + argument + "\r\n")
                    .collect(Collectors.joining("", "*6\r\n", ""));
        }
    }
}
