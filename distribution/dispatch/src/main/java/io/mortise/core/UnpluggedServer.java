package io.mortise.core;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Server;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.host.StartupException;
import io.mortise.api.net.Tls;
import io.mortise.api.setting.Settings;
import io.mortise.core.front.FrontEnd;
import io.mortise.core.front.Lane;
import io.mortise.core.keyspace.Engines;
import io.mortise.core.setting.Configuration;
import io.mortise.core.setting.KernelSettings;
import io.mortise.core.setting.SettingRegistry;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** A kernel with default settings, wired by hand, whose callers take the place of the front end's threads. */
public final class UnpluggedServer implements FrontEnd {

    private final RunningServer server;
    private @Nullable Lanes lanes;

    public UnpluggedServer(StorageEngine engine, List<Extension> extensions) throws StartupException {
        List<Contribution> contributions = extensions.stream()
                .map(each -> Contribution.of(each, each.getClass().getSimpleName(), 1))
                .toList();
        SettingRegistry settings = new SettingRegistry(new KernelSettings(), Configuration.read(List.of()));
        settings.declare(Extensions.settingsOf(contributions));
        settings.configure();
        Engines engines = new Engines();
        engines.add(engine);
        server = new RunningServer("benchmark", settings, 1, engines, () -> {});
        server.start(contributions, this);
    }

    /** A lane for the thread that runs the executor's tasks. */
    public Lane lane(ScheduledExecutorService thread) {
        return requireNonNull(lanes).open(thread);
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
    public int open(Server unused, Lanes opened) {
        lanes = opened;
        return 0;
    }

    @Override
    public void close() {}
}
