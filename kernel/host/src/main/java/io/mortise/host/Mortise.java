package io.mortise.host;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.mortise.api.Extension;
import io.mortise.api.host.StartupException;
import io.mortise.spi.Kernel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A server that runs in this JVM. Each has a framework of its own, so several can run side by side.
 *
 * <pre>{@code
 * try (Mortise server = Mortise.builder().start()) {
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
     * Begins to describe a server made of the bundles in {@code io.mortise:mortise-embedded}. It takes a free port, and
     * keeps its data in memory alone unless {@code --dir} names a folder. With a config file it has the stand-alone
     * server's defaults instead.
     */
    public static Builder builder() {
        return new Builder(null);
    }

    /**
     * Begins to describe a server like the one that {@code bin/mortise-server} starts.
     *
     * @param home an unzipped distribution, which is only read
     */
    public static Builder builder(Path home) {
        return new Builder(home);
    }

    /** The TCP port on which it began to accept clients: the one for TLS, if there is no other. */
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

    Kernel kernel() {
        return kernel;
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

        private final @Nullable Path home;
        private final List<Path> required = new ArrayList<>();
        private @Nullable Path plugins;
        private List<String> arguments = List.of();
        private @Nullable Extension process;
        private Consumer<Path> replaceTemporaryFolder = folder -> {};
        private CompletableFuture<Void> stopSignal = new CompletableFuture<>();

        private Builder(@Nullable Path home) {
            this.home = home;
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

        /** Adds a plug-in that the server does not start without. */
        public Builder plugin(Path jar) {
            required.add(jar.toAbsolutePath().normalize());
            return this;
        }

        /** Gives the settings of the process an effect. */
        Builder process(Extension owner) {
            process = owner;
            return this;
        }

        /** If the JVM's temporary folder cannot be written, gives the action one that can, before any bundle starts. */
        Builder replaceTemporaryFolderBy(Consumer<Path> action) {
            replaceTemporaryFolder = action;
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
            Container container = Container.start(arguments);
            try {
                if (!container.cache().isInTemporaryFolder()) {
                    replaceTemporaryFolder.accept(container.cache().path());
                }
                Path root = home != null ? home : container.cache().path();
                Path bundles = root.resolve("bundles");
                container.startBundles(home != null ? bundles : ClassPathBundles.copyTo(bundles));
                container
                        .context()
                        .registerService(Extension.class, process != null ? process : ProcessSettings.ignored(), null);
                Plugins loaded = new Plugins(container);
                container.context().registerService(Extension.class, new ModuleCommands(container, loaded), null);
                loadRequired(loaded);
                Path watched = plugins != null ? plugins : root.resolve("plugins");
                PluginFolder folder = PluginFolder.load(watched.toAbsolutePath().normalize(), loaded);
                Kernel kernel = container.kernel();
                CompletableFuture<Void> unused = stopSignal.thenRun(kernel::stop);
                kernel.start(home != null ? arguments : withEmbeddedDefaults(root));
                requireNoneOf(loaded.unloadRefused());
                Mortise server = new Mortise(container, kernel);
                new Thread(() -> server.supervise(folder), "mortise-host").start();
                return server;
            } catch (StartupException | RuntimeException | Error e) {
                container.close();
                throw e;
            }
        }

        private List<String> withEmbeddedDefaults(Path temporary) {
            if (!arguments.isEmpty() && !arguments.get(0).startsWith("--")) {
                return arguments;
            }
            List<String> words = new ArrayList<>(List.of("--port", "any"));
            if (arguments.stream().noneMatch(word -> word.matches("(?is)--dir(\\s.*)?"))) {
                words.addAll(List.of("--dir", temporary.toString(), "--save", "", "--appendonly", "no"));
            }
            words.addAll(arguments);
            return words;
        }

        private void loadRequired(Plugins loaded) throws StartupException {
            for (Path jar : required) {
                try {
                    loaded.loadNow(jar);
                } catch (PluginRefusal refusal) {
                    requireNoneOf(Map.of(jar, String.valueOf(refusal.getMessage())));
                }
            }
        }

        private void requireNoneOf(Map<Path, String> refusals) throws StartupException {
            for (Path jar : required) {
                if (refusals.containsKey(jar)) {
                    throw new StartupException("Refused plug-in " + jar + ": " + refusals.get(jar));
                }
            }
        }
    }
}
