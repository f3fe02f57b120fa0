package io.mortise.dispatch;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Server;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.host.StartupException;
import io.mortise.api.net.Tls;
import io.mortise.api.setting.Settings;
import io.mortise.core.KernelInstance;
import io.mortise.core.frontend.FrontEnd;
import io.mortise.core.frontend.IoThread;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** A kernel with default settings, whose clients take the place of the front end's threads. */
final class SocketlessServer implements FrontEnd {

    private final KernelInstance kernel;
    private @Nullable IoThreads threads;

    SocketlessServer(StorageEngine engine, List<Extension> extensions) throws StartupException {
        kernel = KernelInstance.of(engine, extensions, List.of("--databases", "1"));
        kernel.start(this);
    }

    /** The kernel's side of the thread that runs the executor's tasks. */
    IoThread ioThread(ScheduledExecutorService thread) {
        return requireNonNull(threads).open(thread, () -> {});
    }

    void stop() {
        kernel.close();
    }

    @Override
    @SuppressWarnings("NullAway") // Nothing here connects to another server.
    public Tls prepareTls(Settings settings) {
        return null;
    }

    @Override
    public int open(Server unused, IoThreads opened) {
        threads = opened;
        return 0;
    }

    @Override
    public void close() {}
}
