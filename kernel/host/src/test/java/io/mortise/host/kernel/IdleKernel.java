package io.mortise.host.kernel;

import io.mortise.api.Saving;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.host.StartupException;
import io.mortise.spi.Kernel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** Takes a port as its first argument. With a second one it stops by itself, as after {@code SHUTDOWN}. */
public final class IdleKernel implements BundleActivator, Kernel {

    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private int port;

    @Override
    public void start(BundleContext context) {
        context.registerService(Kernel.class, this, null);
    }

    @Override
    public void start(List<String> arguments) throws StartupException {
        if (arguments.isEmpty()) {
            throw new StartupException("No port");
        }
        port = Integer.parseInt(arguments.get(0));
        if (arguments.size() > 1) {
            stop();
        }
    }

    /** Every engine is in use. */
    @Override
    public boolean withdrawEngines(List<StorageEngine> engines) {
        return false;
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public void stop(BundleContext context) {}

    @Override
    public void stop() {
        stopped.complete(null);
    }

    @Override
    public boolean drainAndShutDown(Saving saving, boolean force) {
        return shutDown(saving, force);
    }

    @Override
    public boolean shutDown(Saving saving, boolean force) {
        stop();
        return true;
    }

    @Override
    public boolean hasFailedToSave() {
        return false;
    }

    @Override
    public @Nullable String takeRefusal(long bundleId) {
        return null;
    }

    @Override
    public CompletionStage<Void> stopped() {
        return stopped;
    }
}
