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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A server under measurement. All servers share the same cores and stay up throughout, so each is stopped by a signal
 * while another is measured. Background work that it has left, such as garbage collection, then counts in its own next
 * measurement and in nobody else's.
 */
final class MeasuredServer implements AutoCloseable {

    private static final int FILL_BATCH = 1000;
    private static final int SUPPLY_PIPELINE = 200;

    private static final Pattern HEAP_USED = Pattern.compile("used (\\d+)([KM])");
    private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s*(\\d+) kB");
    private static final Pattern PROPORTIONAL = Pattern.compile("\\bPss:\\s*(\\d+) kB");

    /** The memory that a server holds, and the part that its data needs. */
    record Memory(long residentBytes, double liveBytesPerKey) {}

    private record ThreadTime(String name, long nanos) {}

    private final MeasuredProduct product;
    private final ServerProcess server;

    private final String title;
    private final Duration startTime;
    private final long liveBytesWhenEmpty;
    private final Map<Path, ThreadTime> threadTimes = new HashMap<>();
    private long sent;

    MeasuredServer(MeasuredProduct product, BenchmarkOptions options) {
        this(product, options, options.javaOptions, List.of());
    }

    MeasuredServer(MeasuredProduct product, BenchmarkOptions options, String javaOptions, List<String> arguments) {
        this.product = product;

        List<String> command = new ArrayList<>(product.command(options));
        command.addAll(arguments);
        String extras = options.mortiseHome.resolve("extras").toAbsolutePath().toString();
        long start = System.nanoTime();
        server = ServerProcess.start(command, Map.of("JAVA_OPTS", javaOptions, "MORTISE_PLUGINS", extras));
        startTime = Duration.ofNanos(System.nanoTime() - start);
        title = product + " " + server.info("server", product.versionField());
        liveBytesWhenEmpty = product == MeasuredProduct.KVROCKS ? 0 : liveBytes(); // Its INFO has no such figure.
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
    Sample measure(Workload workload, RequestTape tape, @Nullable RequestTape supply, long requests) {
        resume();
        try {
            if (supply != null) {
                LoadClient.run(
                        server.port(), workload.inPipelinesOf(SUPPLY_PIPELINE), supply, 0, requests, this::cpuTime);
            }
            return send(workload, tape, requests);
        } catch (IllegalStateException e) {
            throw new IllegalStateException(title + ": " + e.getMessage(), e);
        } finally {
            pause();
        }
    }

    /** Sends this running server the next requests of the tape. */
    Sample send(Workload workload, RequestTape tape, long requests) {
        sent += requests;
        return LoadClient.run(server.port(), workload, tape, sent - requests, requests, this::cpuTime);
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

    /** Like {@link #fill}, and returns the rates. */
    Sample timeFill(int items, IntFunction<Request> requests) {
        Duration cpuBefore = cpuTime();
        long start = System.nanoTime();
        fill(items, requests);
        return new Sample(
                items * 1e9 / (System.nanoTime() - start),
                items * 1e9 / cpuTime().minus(cpuBefore).toNanos(),
                Double.NaN);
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

    /** Returns the CPU time of the threads, to the nanosecond. The total of a process is known only to 10 ms. */
    private Duration cpuTime() {
        return cpuTimeOf(name -> true);
    }

    /** Returns the CPU time of a JVM's compiler threads. */
    Duration compilerTime() {
        return cpuTimeOf(name -> name.contains("CompilerThre"));
    }

    /** A thread that has ended counts with the time at which it was last seen. */
    private Duration cpuTimeOf(Predicate<String> threadNames) {
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + server.pid(), "task"))) {
            threads.forEach(this::readThreadTime);
        } catch (IOException e) {
            throw new IllegalStateException(title + " has ended:\n" + server.log(), e);
        }
        return Duration.ofNanos(threadTimes.values().stream()
                .filter(time -> threadNames.test(time.name()))
                .mapToLong(ThreadTime::nanos)
                .sum());
    }

    private void readThreadTime(Path thread) {
        try {
            long nanos =
                    Long.parseLong(Files.readString(thread.resolve("schedstat")).split(" ", 2)[0]);
            threadTimes.put(thread, new ThreadTime(Files.readString(thread.resolve("comm")), nanos));
        } catch (IOException threadHasEnded) {
            // Its last reading stays.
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
