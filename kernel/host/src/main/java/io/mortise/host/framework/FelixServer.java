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
    private static final long THREAD_END_MILLIS = 1_000;

    private final FelixContainer container;
    private final Kernel kernel;
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final Thread supervisor;

    FelixServer(FelixContainer container, Kernel kernel, PluginFolder plugins) {
        this.container = container;
        this.kernel = kernel;
        this.supervisor = new Thread(() -> supervise(plugins), "mortise-host");
    }

    void start() {
        supervisor.start();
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
        try {
            // The program's own actions on stopped() run on that thread. They may call this method, or wait for its
            // caller.
            if (!supervisor.equals(Thread.currentThread())) {
                supervisor.join(THREAD_END_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Scans the plugins folder until the kernel stops, and then unloads all bundles. */
    private void supervise(PluginFolder plugins) {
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
