package io.mortise.storage;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Saving;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import io.mortise.persistence.api.Persistence;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Publishes the choice of engines: its settings, its part in the server's start and stop, and {@code INFO storage}. */
@Component(service = Extension.class)
public final class StorageExtension implements SystemExtension {

    private final EngineSettings engineSettings = new EngineSettings();
    private volatile @Nullable Persistence persistence;
    private @Nullable StorageManager manager;

    @Override
    public List<Setting<?>> settings() {
        return engineSettings.settings();
    }

    @Override
    public void start(SystemServer server) throws StartupException {
        if (!server.commands().all().isEmpty()) {
            throw new StartupException("Storage cannot be added to a running server, whose stores it would replace");
        }
        StorageManager starting = new StorageManager(server, engineSettings, persistence);
        starting.start();
        engineSettings.settings().forEach(setting -> setting.onChange(value -> starting.applySetting(setting)));
        manager = starting;
    }

    @Override
    public void ready() {
        manager().ready();
    }

    @Override
    public void report(Report report) {
        if (report.wants("storage")) {
            manager().report((field, value) -> report.add("storage", field, value));
        }
    }

    @Override
    public void prepareToStop(Saving saving) throws IOException {
        manager().prepareToStop(saving);
    }

    @Override
    public void stop() {
        manager().stop();
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    void setPersistence(Persistence published) {
        persistence = published;
    }

    void unsetPersistence(Persistence withdrawn) {
        if (withdrawn.equals(persistence)) {
            persistence = null;
        }
    }

    private StorageManager manager() {
        return requireNonNull(manager, "The extension has not started");
    }
}
