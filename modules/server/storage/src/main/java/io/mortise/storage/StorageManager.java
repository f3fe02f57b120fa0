package io.mortise.storage;

import io.mortise.api.Saving;
import io.mortise.api.Subscription;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import io.mortise.persistence.api.Persistence;
import io.mortise.persistence.api.Persistence.Coverage;
import io.mortise.persistence.api.Persistence.Origin;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import io.mortise.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Manages one server's stores from start-up to shutdown. */
final class StorageManager implements Storage.StoreListener {

    private static final Logger LOG = LoggerFactory.getLogger(StorageManager.class);

    private final SystemServer server;
    private final Storage storage;
    private final EngineSettings engineSettings;
    private final @Nullable Persistence persistence;
    private final StoresFolder folder;
    private final OnlyCopyMarker mark;
    private final EngineMigrator migrator;
    private @Nullable Subscription roomGuard;
    private Saving saving = Saving.AS_CONFIGURED;
    private volatile boolean ready;

    /** Where the data came from, or null until it is loaded. */
    private volatile @Nullable Origin origin;

    StorageManager(SystemServer server, EngineSettings engineSettings, @Nullable Persistence persistence) {
        this.server = server;
        this.storage = server.storage();
        this.engineSettings = engineSettings;
        this.persistence = persistence;
        this.folder = new StoresFolder(storage.folder());
        this.mark = new OnlyCopyMarker(folder);
        this.migrator = new EngineMigrator(server, engineSettings);
    }

    /** Opens an empty store for each database on its engine, and decides how the data will be loaded. */
    void start() throws StartupException {
        storage.listen(this);
        for (Setting<?> setting : engineSettings.settings()) {
            try {
                prepareFor(engineSettings.check(setting, server));
            } catch (SettingException e) {
                throw new StartupException(server.settings().originOf(setting) + ": " + e.getMessage(), e);
            } catch (IOException e) {
                throw new StartupException(describe(e), e);
            }
        }
        try {
            Persistence.DataOpener opening = opening();
            for (int database = 0; database < server.databaseCount(); database++) {
                if (!engineSettings.engine(storage, database).equals(storage.engine(database))) {
                    storage.open(database, engineSettings.engine(storage, database), null);
                }
            }
            if (persistence == null) {
                origin = opening.open(() -> {});
                mark.set(true);
            } else {
                persistence.setDataOpener(loading -> origin = opening.open(loading));
                persistence.watch(isCovered -> mark.set(!isCovered));
            }
        } catch (IOException e) {
            throw new StartupException(describe(e), e);
        }
    }

    /** Migrates the stores that were reopened on an engine which the settings no longer name. */
    void ready() {
        if (!server.isStopping()) {
            ready = true;
            try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
                worker.exclusively(migrator::migrateIfNeeded);
            }
        }
    }

    /** Applies a new value of an engine setting, or rejects it. Needs the gate. */
    void applySetting(Setting<?> setting) {
        try {
            prepareFor(engineSettings.check(setting, server));
        } catch (IOException e) {
            throw new SettingException(describe(e));
        }
        migrator.migrateIfNeeded();
    }

    @Override
    public void swapped() {
        migrator.migrateIfNeeded();
    }

    void report(BiConsumer<String, Object> fields) {
        fields.accept("storage_engine", migrator.reportedDefaultEngine());
        Map<String, List<Integer>> byEngine = IntStream.range(0, server.databaseCount())
                .boxed()
                .collect(Collectors.groupingBy(
                        database -> EngineSettings.nameOf(storage.engine(database)),
                        TreeMap::new,
                        Collectors.toList()));
        byEngine.forEach((engine, databases) -> fields.accept(
                "storage_engine_" + engine,
                "databases=" + databases.size()
                        + ",keys=" + databases.stream().mapToLong(storage::size).sum()
                        + ",bytes="
                        + databases.stream().mapToLong(storage::bytesUsed).sum()
                        + ",full=" + (databases.stream().anyMatch(storage::isFull) ? 1 : 0)));
        for (int database = 0; database < server.databaseCount(); database++) {
            String engine = EngineSettings.nameOf(storage.engine(database));
            if (storage.size(database) > 0 || !engine.equals(migrator.reportedDefaultEngine())) {
                fields.accept(
                        "storage_db" + database, "engine=" + engine + ",used_bytes=" + storage.bytesUsed(database));
            }
        }
        fields.accept(
                "storage_installed_engines",
                storage.engines().stream().map(EngineSettings::nameOf).sorted().collect(Collectors.joining(",")));
        fields.accept("storage_reopened", origin == null || origin == Origin.FILES ? 0 : 1);
        migrator.report(fields);
    }

    /**
     * Flushes stores that hold the only copy of their data. A failure keeps the server running, as a failed save does.
     */
    void prepareToStop(Saving asked) throws IOException {
        saving = asked;
        if (asked == Saving.AS_CONFIGURED && origin != null && !isPersistenceEnabled()) {
            for (int database = 0; database < server.databaseCount(); database++) {
                storage.flush(database);
            }
        }
    }

    void stop() {
        migrator.stop();
        if (roomGuard != null) {
            roomGuard.close();
        }
    }

    @Override
    public boolean closing(boolean torn) {
        Coverage coverage = persistence == null ? Coverage.PARTIAL : persistence.coverage();
        boolean saved = coverage == Coverage.WHOLE && !torn;
        try {
            try {
                if (origin != null && isWorthKeeping(coverage, torn)) {
                    mark.freeRoom();
                    CleanShutdown.keep(server, folder, persistenceFiles(), saved);
                    if (saved) {
                        mark.set(false);
                    }
                }
                return true;
            } finally {
                folder.release();
            }
        } catch (IOException | RuntimeException e) {
            LOG.error(
                    "A store could not be kept, so the next start has only what a dump or an append-only file holds of it",
                    e);
            return saved || saving == Saving.NEVER;
        }
    }

    private boolean isWorthKeeping(Coverage coverage, boolean torn) {
        if (coverage == Coverage.UNLOADED) {
            return origin == Origin.NEWER_STORES && !ready;
        }
        if (!isPersistenceEnabled()) {
            if (torn && folder.isClaimed()) {
                LOG.warn("The stores hold the only copy of their data, so they keep the half-done command's changes");
            }
            return true;
        }
        // SHUTDOWN NOSAVE goes back to the last RDB file, on every engine.
        return !torn && (coverage == Coverage.WHOLE || saving != Saving.NEVER);
    }

    private boolean isPersistenceEnabled() {
        return persistence != null && persistence.isEnabled();
    }

    private List<Path> persistenceFiles() {
        return persistence == null
                ? List.of()
                : persistence.paths(server.settings().directory());
    }

    private Persistence.DataOpener opening() throws IOException {
        if (Files.exists(folder.path)) {
            folder.claim();
            return new StoreRecovery(server, engineSettings, folder, mark, persistence);
        }
        return Persistence.DataOpener.FROM_FILES;
    }

    /** A server that has only ever used the heap has no folder, and pays for no guard. */
    private void prepareFor(List<StorageEngine> engines) throws IOException {
        for (StorageEngine engine : engines) {
            if (engine.isPersistent() || engine.waitsForDisk()) {
                folder.claim();
                mark.catchUp();
            }
            if (roomGuard == null && !EngineSettings.nameOf(engine).equals(EngineSettings.HEAP)) {
                roomGuard = server.guard(new StoreFullGuard(storage));
            }
        }
    }

    private static String describe(IOException cause) {
        return cause.getClass() == IOException.class ? String.valueOf(cause.getMessage()) : cause.toString();
    }
}
