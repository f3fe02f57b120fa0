package io.mortise.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.host.StartupException;
import io.mortise.client.Request;
import io.mortise.engines.rocksdb.RocksDbEngine;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** With {@code appendfsync always}, through a first start, a rewrite, saves, and switching off and on. Each
 * transaction spans a database on the heap and one on the given engine. */
@ParameterizedClass
@EnumSource(names = {"HEAP", "ROCKSDB"})
final class PowerCutTest {
    private static final List<String> STEPS =
            List.of("BGREWRITEAOF", "BGSAVE", "CONFIG SET appendonly no", "SAVE", "CONFIG SET appendonly yes", "SAVE");
    private static final Path MANIFEST = Path.of("appendonlydir", "appendonly.aof.manifest");

    @TempDir
    Path root;

    @Parameter
    Engine engine;

    @Test
    void aCutBeforeAnyOperationKeepsEveryAcknowledgedTransactionWhole() throws Exception {
        Trial trial = new Trial(-1);
        trial.run();

        assertThat(trial.crashes).hasSizeGreaterThan(20);
        for (Crash crash : trial.crashes) {
            verify(crash);
        }
    }

    @Test
    void aFailureOfAnyOperationLosesNoAcknowledgedTransaction() throws Exception {
        Trial sound = new Trial(-1);
        sound.run();
        List<Future<Trial>> trials = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(8); // They mostly wait for retries.
        try {
            IntStream.range(0, sound.operations)
                    .forEach(failing -> trials.add(threads.submit(() -> new Trial(failing).run())));
            for (Future<Trial> trial : trials) {
                for (Crash crash : trial.get().crashes) {
                    verifyManifest(crash);
                }
                for (Crash crash : trial.get().worstCrashes()) {
                    verify(crash);
                }
            }
        } finally {
            threads.shutdown();
        }
    }

    /** This needs no server, so it is quick enough for every crash after every failure. */
    private static void verifyManifest(Crash crash) {
        List<Path> listed = crash.files
                .getOrDefault(MANIFEST, Bytes.EMPTY)
                .toString()
                .lines()
                .filter(line -> line.startsWith("file "))
                .map(line -> MANIFEST.resolveSibling(line.split(" ", -1)[1]))
                .map(file -> file.toString().endsWith(".checkpoint") ? file.resolve("contents") : file)
                .toList();
        assertThat(listed).as("failing %s", crash.failed).isSubsetOf(crash.files.keySet());
    }

    private void verify(Crash crash) throws IOException, StartupException {
        Path folder = Files.createTempDirectory(root, "crashed");
        for (Map.Entry<Path, Bytes> file : crash.files.entrySet()) {
            Path copy = folder.resolve(file.getKey());
            Files.createDirectories(copy.getParent());
            Files.write(copy, file.getValue().toArray());
            if (copy.getParent().endsWith(MANIFEST.getParent())) {
                Files.setLastModifiedTime(copy, FileTime.fromMillis(0)); // It must not win by its time alone.
            }
        }
        try (Node node = start(folder, new FaultyDisk(), "--appendonly no")) {
            long first = node.number("first");
            node.call("SELECT 1");
            assertThat(first)
                    .as("failing %s, with %s", crash.failed, crash.files.keySet())
                    .isBetween(crash.acknowledged, crash.acknowledged + 1)
                    .isEqualTo(node.number("second"));
        }
    }

    private Node start(Path folder, Disk disk, String flags) throws IOException, StartupException {
        if (engine == Engine.HEAP) {
            return Node.start(folder, disk, flags);
        }
        RocksDbEngine rocksDb = new RocksDbEngine();
        return Node.start(folder, disk, flags, rocksDb, new SystemExtension() {
            @Override
            public void start(SystemServer server) {
                server.storage().open(1, rocksDb, null);
            }
        });
    }

    private record Crash(Map<Path, Bytes> files, long acknowledged, String failed) {}

    /** One run, in which the operation with that number fails. */
    private final class Trial {
        final Set<Crash> crashes = Collections.synchronizedSet(new LinkedHashSet<>());
        private final FaultyDisk disk = new FaultyDisk();
        private final Path folder;
        private final int failing;
        private volatile String failed = "nothing";
        private final AtomicLong acknowledged = new AtomicLong();
        int operations;

        Trial(int failing) throws IOException {
            this.folder = Files.createTempDirectory(root, "running");
            this.failing = failing;
            disk.before(this::operate);
        }

        Trial run() throws IOException {
            try (Node node = start(folder, disk, "--appendfsync always")) {
                transact(node);
                for (String step : STEPS) {
                    node.call(step);
                    if (step.startsWith("BG")) {
                        transact(node);
                    }
                    node.settle();
                    if (step.equals("BGREWRITEAOF") && node.reports("aof_last_bgrewrite_status:err")) {
                        node.call(step);
                        node.settle();
                    }
                    if (node.reports("aof_enabled:1")) {
                        transact(node);
                    }
                }
            } catch (StartupException e) {
                assertThat(failed).as(e.getMessage()).isNotEqualTo("nothing");
            }
            noteCrashes();
            return this;
        }

        /** The crash just after the first acknowledgement that follows the failure, and the one at the end. */
        List<Crash> worstCrashes() {
            List<Crash> all = List.copyOf(crashes);
            List<Crash> later =
                    all.stream().filter(crash -> crash.failed.equals(failed)).toList();
            return Stream.concat(
                            later.stream()
                                    .filter(crash -> crash.acknowledged > later.get(0).acknowledged)
                                    .limit(1),
                            Stream.of(all.get(all.size() - 1)))
                    .toList();
        }

        private void transact(Node node) {
            Await.until("a transaction is acknowledged", Node.PATIENCE, () -> {
                List<Request> requests = List.of(
                        Request.of("MULTI"),
                        Request.of("INCR", "first"),
                        Request.of("SELECT", 1),
                        Request.of("INCR", "second"),
                        Request.of("SELECT", 0),
                        Request.of("EXEC"));
                return !node.client().pipeline(requests).get(5).isError();
            });
            acknowledged.incrementAndGet();
            noteCrashes();
        }

        private void operate(String operation, Path file) throws IOException {
            noteCrashes();
            if (operations++ == failing) {
                failed = operation + " " + failing + " of " + file.getFileName();
                throw new IOException("Input/output error");
            }
        }

        private void noteCrashes() {
            synchronized (disk) {
                for (boolean keepsNames : List.of(false, true)) {
                    Map<Path, Bytes> files = new HashMap<>();
                    disk.afterCrash(keepsNames).forEach((file, bytes) -> files.put(folder.relativize(file), bytes));
                    crashes.add(new Crash(files, acknowledged.get(), failed));
                }
            }
        }
    }
}
