package io.mortise.core;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Server;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.host.StartupException;
import io.mortise.api.net.Tls;
import io.mortise.api.setting.Settings;
import io.mortise.core.frontend.FrontEnd;
import io.mortise.core.frontend.IoThread;
import io.mortise.core.setting.Configuration;
import io.mortise.core.setting.KernelSettings;
import io.mortise.core.setting.SettingRegistry;
import io.mortise.core.store.EngineRegistry;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** A kernel with default settings, wired by hand, whose callers take the place of the front end's threads. */
public final class UnpluggedServer implements FrontEnd {

    private final RunningServer server;
    private @Nullable IoThreads threads;

    public UnpluggedServer(StorageEngine engine, List<Extension> extensions) throws StartupException {
        List<InstalledExtension> contributions = extensions.stream()
                .map(each -> InstalledExtension.of(each, each.getClass().getSimpleName(), 1))
                .toList();
        SettingRegistry settings = new SettingRegistry(new KernelSettings(), Configuration.read(List.of()));
        settings.declare(ExtensionRegistry.settingsOf(contributions));
        settings.configure();
        EngineRegistry engines = new EngineRegistry();
        engines.add(engine);
        server = new RunningServer("benchmark", settings, 1, engines, () -> {});
        server.start(contributions, this);
    }

    /** The kernel's side of the thread that runs the executor's tasks. */
    public IoThread ioThread(ScheduledExecutorService thread) {
        return requireNonNull(threads).open(thread);
    }

    public void stop() {
        server.stop();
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
