package io.mortise.host;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.mortise.api.host.Kernel;
import io.mortise.api.host.StartupException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;

/**
 * A server that runs in this JVM. Each has a framework of its own, so several can run side by side.
 *
 * <pre>{@code
 * try (Mortise server = Mortise.builder(home).arguments("--port", "7000").start()) {
 *     connectTo(server.port());
 * }
 * }</pre>
 */
public final class Mortise implements AutoCloseable {

    private static final long SCAN_INTERVAL_MILLIS = 200;

    private final Container container;
    private final Kernel kernel;
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();

    private Mortise(Container container, Kernel kernel) {
        this.container = container;
        this.kernel = kernel;
    }

    /**
     * Begins to describe a server.
     *
     * @param home an unzipped distribution, which is only read
     */
    public static Builder builder(Path home) {
        return new Builder(home);
    }

    /** The TCP port on which clients are accepted. */
    public int port() {
        return kernel.port();
    }

    /** Completes when the server has stopped and its bundles are unloaded, after {@link #close} or {@code SHUTDOWN}. */
    public CompletionStage<Void> stopped() {
        return stopped.minimalCompletionStage();
    }

    /** Stops the server, and waits for its threads to end. It may be called more than once. */
    @Override
    public void close() {
        kernel.stop();
        stopped.join();
        container.awaitThreads();
    }

    /** Follows the plugins folder for as long as the kernel runs, whoever stops it, and then unloads everything. */
    private void supervise(PluginFolder plugins) {
        CountDownLatch kernelStopped = new CountDownLatch(1);
        kernel.stopped().whenComplete((nothing, failure) -> kernelStopped.countDown());
        try (container) {
            while (!kernelStopped.await(SCAN_INTERVAL_MILLIS, MILLISECONDS)) {
                plugins.scan();
                container.cache().keepFresh(Instant.now());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            stopped.complete(null);
        }
    }

    /** Collects what a server starts with. */
    public static final class Builder {

        private final Path home;
        private Path plugins;
        private List<String> arguments = List.of();
        private CompletableFuture<Void> stopSignal = new CompletableFuture<>();

        private Builder(Path home) {
            this.home = home;
            this.plugins = home.resolve("plugins");
        }

        /** What {@code redis-server} takes: {@code [config-file] [--name value ...]}. */
        public Builder arguments(String... words) {
            return arguments(List.of(words));
        }

        /** See {@link #arguments(String...)}. */
        public Builder arguments(List<String> words) {
            arguments = List.copyOf(words);
            return this;
        }

        /** The folder to watch for bundles, in place of the home's {@code plugins}. It need not exist yet. */
        public Builder plugins(Path folder) {
            plugins = folder;
            return this;
        }

        /** Stops the server when the signal completes, even if it is still loading its data. */
        Builder stopOn(CompletableFuture<Void> signal) {
            stopSignal = signal;
            return this;
        }

        /**
         * Starts a server, and returns once it accepts clients.
         *
         * @throws StartupException after releasing whatever had been started
         */
        public Mortise start() throws StartupException {
            Container container = Container.start();
            try {
                container.startBundles(home.resolve("bundles"));
                PluginFolder folder = PluginFolder.load(plugins, new Plugins(container));
                Kernel kernel = container.kernel();
                CompletableFuture<Void> unused = stopSignal.thenRun(kernel::stop);
                kernel.start(arguments);
                Mortise server = new Mortise(container, kernel);
                new Thread(() -> server.supervise(folder), "mortise-host").start();
                return server;
            } catch (StartupException | RuntimeException | Error e) {
                container.close();
                throw e;
            }
        }
    }
}
