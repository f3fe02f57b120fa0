package io.mortise.host;

import io.mortise.api.Extension;
import io.mortise.api.host.StartupException;
import io.mortise.host.launch.LaunchOptions;
import io.mortise.host.launch.LaunchedServer;
import io.mortise.spi.Kernel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A server that runs in this JVM. Several servers can run side by side, because each has its own OSGi framework.
 *
 * <pre>{@code
 * try (Mortise server = Mortise.builder().start()) {
 *     connectTo(server.port());
 * }
 * }</pre>
 */
public final class Mortise implements AutoCloseable {

    private final LaunchedServer server;

    private Mortise(LaunchedServer server) {
        this.server = server;
    }

    /**
     * Returns a builder for a server made of the bundles in {@code io.mortise:mortise-embedded}. The server takes a
     * free port, and saves no data unless {@code --dir} names a folder. If a config file is given, the stand-alone
     * server's defaults apply instead.
     */
    public static Builder builder() {
        return new Builder(null);
    }

    /**
     * Returns a builder for a server like the one that {@code bin/mortise-server} starts.
     *
     * @param home an unzipped distribution, which is only read
     */
    public static Builder builder(Path home) {
        return new Builder(home);
    }

    /** Returns the TCP port that the server opened at its start. If it has only a TLS port, that port is returned. */
    public int port() {
        return kernel().port();
    }

    /** Completes when the server has stopped and its bundles are unloaded, after {@link #close} or {@code SHUTDOWN}. */
    public CompletionStage<Void> stopped() {
        return server.stopped();
    }

    /** Stops the server, and waits for its threads to end. It may be called more than once. */
    @Override
    public void close() {
        server.close();
    }

    Kernel kernel() {
        return server.kernel();
    }

    /** Collects the options of a server. */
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

        /** Sets the arguments, which are those of {@code redis-server}: {@code [config-file] [--name value ...]}. */
        public Builder arguments(String... arguments) {
            return arguments(List.of(arguments));
        }

        /** See {@link #arguments(String...)}. */
        public Builder arguments(List<String> arguments) {
            this.arguments = List.copyOf(arguments);
            return this;
        }

        /** Sets the folder to watch for plug-ins, in place of {@code plugins} in the home. It need not exist yet. */
        public Builder plugins(Path folder) {
            plugins = folder;
            return this;
        }

        /** Adds a plug-in. The start fails if the plug-in is refused. */
        public Builder plugin(Path jar) {
            required.add(jar.toAbsolutePath().normalize());
            return this;
        }

        /**
         * Sets the extension that implements {@code logfile}, {@code pidfile} and the like. By default they have no
         * effect.
         */
        Builder process(Extension owner) {
            process = owner;
            return this;
        }

        /** If the JVM's temporary folder is not writable, the action gets a writable one before any bundle starts. */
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
            LaunchOptions options = new LaunchOptions(
                    home,
                    arguments,
                    plugins,
                    List.copyOf(required),
                    process != null ? process : ProcessSettings.ignored(),
                    replaceTemporaryFolder,
                    stopSignal);
            return new Mortise(FrameworkClassLoader.newLauncher().launch(options));
        }
    }
}
