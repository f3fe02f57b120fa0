package io.mortise.core;

import io.mortise.api.Extension;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.host.StartupException;
import io.mortise.core.frontend.FrontEnd;
import io.mortise.core.setting.Configuration;
import io.mortise.core.setting.KernelSettings;
import io.mortise.core.setting.SettingRegistry;
import io.mortise.core.store.EngineRegistry;
import java.util.List;

/**
 * A kernel that has read its settings and chosen its extensions. {@link KernelComponent} makes one from OSGi services.
 * Tests and benchmarks make one from plain objects, with {@link #of}.
 */
public final class KernelInstance implements AutoCloseable {

    private final List<InstalledExtension> selected;
    private final RunningServer server;

    KernelInstance(
            String version,
            EngineRegistry engines,
            List<InstalledExtension> installed,
            List<String> arguments,
            Runnable stopRequest)
            throws StartupException {
        KernelSettings own = new KernelSettings();
        SettingRegistry settings = new SettingRegistry(own, Configuration.read(arguments));
        settings.declare(ExtensionRegistry.settingsOf(installed));
        settings.configure();
        selected = ServerModeFilter.select(installed, settings);
        if (settings.isClustered()) {
            own.databases.assign("1");
        }
        server = new RunningServer(version, settings, own.databases.get().intValue(), engines, stopRequest);
    }

    /**
     * Makes a kernel without OSGi. Only {@link #close()} stops it; {@code SHUTDOWN} does not.
     *
     * @param arguments the flags, as {@code redis-server} takes them
     */
    public static KernelInstance of(StorageEngine engine, List<Extension> extensions, List<String> arguments)
            throws StartupException {
        EngineRegistry engines = new EngineRegistry();
        engines.add(engine);
        extensions.stream()
                .filter(extension -> extension instanceof StorageEngine && !extension.equals(engine))
                .forEach(extension -> engines.add((StorageEngine) extension));
        List<InstalledExtension> installed = extensions.stream()
                .map(each -> InstalledExtension.of(each, each.getClass().getName(), 1))
                .toList();
        return new KernelInstance("0.0.0", engines, installed, arguments, () -> {});
    }

    /** Starts the extensions and then the front end. After a failure, the kernel has been stopped. */
    public void start(FrontEnd frontEnd) throws StartupException {
        try {
            server.start(selected, frontEnd);
        } catch (StartupException | RuntimeException e) {
            close();
            throw e;
        }
    }

    RunningServer server() {
        return server;
    }

    @Override
    public void close() {
        server.stop();
    }
}
