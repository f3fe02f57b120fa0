package io.mortise.distribution.benchmark;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.ServerProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A server under measurement. All servers share the same cores and stay up throughout, so each is stopped by a signal
 * while another is measured. Background work that it has left, such as garbage collection, then counts in its own next
 * measurement and in nobody else's.
 */
final class MeasuredServer implements AutoCloseable {
    /** The kernel reports a process's CPU time in steps of this size. */
    private static final Duration CPU_TICK = Duration.ofMillis(10);

    private static final int FILL_BATCH = 1000;
    private static final int SUPPLY_PIPELINE = 200;
    private static final Pattern HEAP_USED = Pattern.compile("used (\\d+)([KM])");
    private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s*(\\d+) kB");
    private static final Pattern PROPORTIONAL = Pattern.compile("\\bPss:\\s*(\\d+) kB");

    /** The memory that a server holds, and the part that its data needs. */
    record Memory(long residentBytes, double liveBytesPerKey) {}

    private final MeasuredProduct product;
    private final ServerProcess server;
    private final String benchmarkProgram;
    private final String title;
    private final Duration startTime;
    private final long liveBytesWhenEmpty;

    MeasuredServer(MeasuredProduct product, BenchmarkOptions options) {
        this(product, options, options.javaOptions, List.of());
    }

    MeasuredServer(MeasuredProduct product, BenchmarkOptions options, String javaOptions, List<String> arguments) {
        this.product = product;
        benchmarkProgram = options.redisProgram("redis-benchmark");
        List<String> command = new ArrayList<>(product.command(options));
        command.addAll(arguments);
        String extras = options.mortiseHome.resolve("extras").toAbsolutePath().toString();
        long start = System.nanoTime();
        server = ServerProcess.start(command, Map.of("JAVA_OPTS", javaOptions, "MORTISE_PLUGINS", extras));
        startTime = Duration.ofNanos(System.nanoTime() - start);
        title = product + " " + server.info("server", product.versionField());
        liveBytesWhenEmpty = liveBytes();
    }

    MeasuredProduct product() {
        return product;
    }

    /** Returns the name and version. */
    String title() {
        return title;
    }

    /** Returns the time from the launch to the first reply. */
    Duration startTime() {
        return startTime;
    }

    ServerProcess server() {
        return server;
    }

    /** Confines every thread of the server to these cores, given as {@code taskset} takes them. */
    void moveTo(String cpus) {
        ExternalProgram.run(List.of("taskset", "-a", "-p", "-c", cpus, Long.toString(server.pid())));
    }

    void pause() {
        ExternalProgram.run(List.of("sh", "-c", "kill -STOP " + server.pid()));
    }

    void resume() {
        ExternalProgram.run(List.of("sh", "-c", "kill -CONT " + server.pid()));
    }

    /** Lets this paused server answer a number of requests, and pauses it again. */
    Sample measure(Workload workload, int keySpace, long requests) {
        resume();
        try {
            if (!workload.supply().isEmpty()) {
                send(new Workload(workload.supply(), SUPPLY_PIPELINE, 0), Integer.MAX_VALUE, requests);
            }
            Duration before = cpuTime();
            RedisBenchmark.Result result = send(workload.on(product), keySpace, requests);
            long cpuNanos = Math.max(cpuTime().minus(before).toNanos(), CPU_TICK.toNanos());
            return new Sample(result.perSecond(), requests * 1e9 / cpuNanos, result.p99Millis());
        } finally {
            pause();
        }
    }

    private RedisBenchmark.Result send(Workload workload, int keySpace, long requests) {
        return TransactionClient.isBlock(workload)
                ? new TransactionClient(workload, keySpace).run(server, requests)
                : RedisBenchmark.run(benchmarkProgram, server.port(), workload, keySpace, requests);
    }

    /** Sends this running server the requests for item 0, item 1 and so on, a batch ahead of their replies. */
    void fill(int items, IntFunction<Request> requests) {
        try (RespClient client = server.connect()) {
            for (int sent = 0, answered = 0; answered < items; ) {
                int due = sent;
                ByteArrayOutputStream batch = new ByteArrayOutputStream();
                for (; sent < Math.min(items, due + FILL_BATCH); sent++) {
                    batch.writeBytes(requests.apply(sent).encode());
                }
                client.sendRaw(batch.toByteArray());
                for (; answered < due; answered++) {
                    Reply reply = client.read();
                    if (reply.isError()) {
                        throw new IllegalStateException(title + " refused the set-up: " + reply);
                    }
                }
            }
        }
    }

    /** Sends this running server a request that has to work. */
    Reply ask(Object... request) {
        try (RespClient client = server.connect()) {
            return client.require(request);
        }
    }

    long residentBytes() {
        return bytesIn(server.pid(), "status", RESIDENT);
    }

    /** Returns the user and system time of all threads, those that have ended included. */
    private Duration cpuTime() {
        return ProcessHandle.of(server.pid())
                .flatMap(process -> process.info().totalCpuDuration())
                .orElseThrow(() -> new IllegalStateException(title + " has ended:\n" + server.log()));
    }

    /** Returns the CPU time of a JVM's compiler threads. */
    Duration compilerTime() {
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + server.pid(), "task"))) {
            long nanos = 0;
            for (Path thread : threads.toList()) {
                if (Files.readString(thread.resolve("comm")).contains("CompilerThre")) {
                    nanos += Long.parseLong(
                            Files.readString(thread.resolve("schedstat")).split(" ")[0]);
                }
            }
            return Duration.ofNanos(nanos);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Measures a running server. Resident memory is read first, because a full collection would flatter it. */
    Memory measureMemory() {
        long resident = residentBytes();
        try (RespClient client = server.connect()) {
            long keys = client.require("DBSIZE").integer();
            return new Memory(resident, (double) (liveBytes() - liveBytesWhenEmpty) / keys);
        }
    }

    /** The memory of the server and its children, in which a page that they share counts once. */
    long proportionalBytes() {
        long total = bytesIn(server.pid(), "smaps_rollup", PROPORTIONAL);
        for (ProcessHandle child : ProcessHandle.of(server.pid()).stream()
                .flatMap(ProcessHandle::children)
                .toList()) {
            try {
                total += bytesIn(child.pid(), "smaps_rollup", PROPORTIONAL);
            } catch (UncheckedIOException childHasEnded) {
                return total;
            }
        }
        return total;
    }

    private static long bytesIn(long pid, String file, Pattern kilobytes) {
        try {
            return kilobytes
                    .matcher(Files.readString(Path.of("/proc/" + pid, file)))
                    .results()
                    .mapToLong(found -> Long.parseLong(found.group(1)) << 10)
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long liveBytes() {
        if (!product.isMortise()) {
            return Long.parseLong(server.info("memory", "used_memory"));
        }
        String pid = Long.toString(server.pid());
        ExternalProgram.run(List.of("jcmd", pid, "GC.run"));
        String generations =
                ExternalProgram.run(List.of("jcmd", pid, "GC.heap_info")).split("Metaspace")[0];
        return HEAP_USED
                .matcher(generations)
                .results()
                .mapToLong(
                        used -> Long.parseLong(used.group(1)) << (used.group(2).equals("K") ? 10 : 20))
                .sum();
    }

    @Override
    public void close() {
        server.close();
    }
}
