package io.mortise.testkit.server;

import io.mortise.access.AccessExtension;
import io.mortise.admin.AdminExtension;
import io.mortise.api.Extension;
import io.mortise.api.host.StartupException;
import io.mortise.bitmaps.BitmapsExtension;
import io.mortise.connection.ConnectionExtension;
import io.mortise.core.KernelInstance;
import io.mortise.engines.heap.HeapEngine;
import io.mortise.geo.GeoExtension;
import io.mortise.hashes.HashesExtension;
import io.mortise.hyperloglog.HyperLogLogExtension;
import io.mortise.json.JsonExtension;
import io.mortise.keys.KeysExtension;
import io.mortise.lists.ListsExtension;
import io.mortise.memory.MemoryExtension;
import io.mortise.monitoring.MonitoringExtension;
import io.mortise.persistence.PersistenceExtension;
import io.mortise.probabilistic.ProbabilisticExtension;
import io.mortise.pubsub.PubSubExtension;
import io.mortise.rdb.commands.RdbExtension;
import io.mortise.replication.ReplicationExtension;
import io.mortise.resp.RespFrontEnd;
import io.mortise.scripting.ScriptingExtension;
import io.mortise.sets.SetsExtension;
import io.mortise.sort.SortExtension;
import io.mortise.sortedsets.SortedSetsExtension;
import io.mortise.streams.StreamsExtension;
import io.mortise.strings.StringsExtension;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestServer;
import io.mortise.tracking.TrackingExtension;
import io.mortise.transactions.TransactionsExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A server in the test's JVM, on the heap engine and a free loopback port. It needs neither Felix nor any jar. */
public final class InProcessServer implements TestServer {
    private final KernelInstance kernel;
    private final int port;

    private InProcessServer(KernelInstance kernel, int port) {
        this.kernel = kernel;
        this.port = port;
    }

    /** Returns new instances of the shipped extensions, except those for clusters, sentinels, metrics and changing engines. */
    private static List<Extension> shippedExtensions() {
        return List.of(
                new AccessExtension(),
                new AdminExtension(),
                new BitmapsExtension(),
                new ConnectionExtension(),
                new GeoExtension(),
                new HashesExtension(),
                new HyperLogLogExtension(),
                new JsonExtension(),
                new KeysExtension(),
                new ListsExtension(),
                new MemoryExtension(),
                new MonitoringExtension(),
                new PersistenceExtension(),
                new ProbabilisticExtension(),
                new PubSubExtension(),
                new RdbExtension(),
                new ReplicationExtension(),
                new ScriptingExtension(),
                new SetsExtension(),
                new SortExtension(),
                new SortedSetsExtension(),
                new StreamsExtension(),
                new StringsExtension(),
                new TrackingExtension(),
                new TransactionsExtension());
    }

    /**
     * Starts a server, and returns once it has loaded its data.
     *
     * @param flags as {@code redis-server} takes them, except {@code --bind} and {@code --port}
     */
    public static InProcessServer start(List<Extension> extensions, List<String> flags)
            throws IOException, StartupException {
        RespFrontEnd frontEnd = new RespFrontEnd();
        HeapEngine engine = new HeapEngine();
        List<Extension> all = new ArrayList<>(List.of(frontEnd, engine));
        all.addAll(extensions);
        int port = ServerProcess.freePort();
        List<String> arguments = new ArrayList<>(flags);
        arguments.addAll(List.of("--bind", "127.0.0.1", "--port", Integer.toString(port)));
        KernelInstance kernel = KernelInstance.of(engine, all, arguments);
        kernel.start(frontEnd);
        return new InProcessServer(kernel, port);
    }

    /** Starts a server with the shipped extensions and these others. It saves nothing. */
    public static InProcessServer startShippedWith(Extension... others) throws IOException, StartupException {
        List<Extension> extensions = new ArrayList<>(shippedExtensions());
        extensions.addAll(List.of(others));
        Path folder = Files.createTempDirectory(Path.of("target"), "server-");
        // Several threads, whatever the number of cores, so that connections meet on different threads.
        return start(
                extensions,
                List.of("--dir", folder.toString(), "--save", "", "--appendonly", "no", "--io-threads", "4"));
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public void close() {
        kernel.close();
    }
}
