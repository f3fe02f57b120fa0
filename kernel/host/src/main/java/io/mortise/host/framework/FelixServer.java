package io.mortise.host.framework;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.mortise.host.launch.LaunchedServer;
import io.mortise.spi.Kernel;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;

/** A server that has started. One thread watches its plugins folder, and closes the framework when the kernel stops. */
final class FelixServer implements LaunchedServer {

    private static final long SCAN_INTERVAL_MILLIS = 200;

    private final FelixContainer container;
    private final Kernel kernel;
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();

    FelixServer(FelixContainer container, Kernel kernel) {
        this.container = container;
        this.kernel = kernel;
    }

    @Override
    public Kernel kernel() {
        return kernel;
    }

    @Override
    public CompletionStage<Void> stopped() {
        return stopped.minimalCompletionStage();
    }

    @Override
    public void close() {
        kernel.stop();
        stopped.join();
        container.awaitThreads();
    }

    /** Scans the plugins folder until the kernel stops, and then unloads all bundles. */
    void supervise(PluginFolder plugins) {
        CountDownLatch kernelStopped = new CountDownLatch(1);
        kernel.stopped().whenComplete((nothing, failure) -> kernelStopped.countDown());
        try (container) {
            while (!kernelStopped.await(SCAN_INTERVAL_MILLIS, MILLISECONDS)) {
                plugins.scan();
                container.cache().touchFiles(Instant.now());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            stopped.complete(null);
        }
    }
}
