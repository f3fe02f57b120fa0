package io.mortise.storage;

import io.mortise.persistence.api.Persistence;
import io.mortise.persistence.api.Persistence.FileLoader;
import io.mortise.persistence.api.Persistence.Origin;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import io.mortise.spi.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides at start-up whether the stores that the last server left are reopened or rebuilt.
 *
 * <p>The RDB file and the AOF are authoritative, and a store is a working copy. A store is trusted only if the stamp
 * still matches every file. Stores that can be rebuilt from the RDB file or the AOF are deleted if there is any doubt.
 * Other stores are never deleted: they are reopened or set aside, or the start fails.
 */
final class StoreRecovery implements Persistence.DataOpener {

    private static final Logger LOG = LoggerFactory.getLogger(StoreRecovery.class);

    private final SystemServer server;
    private final Storage storage;
    private final EngineSettings engineSettings;
    private final StoresFolder folder;
    private final OnlyCopyMarker mark;
    private final List<Path> persistenceFiles;
    private final boolean persistenceEnabled;
    private final List<Path> leftovers;
    private @Nullable ShutdownStamp stamp;

    /** Why the stores cannot be used as they are, or null. */
    private @Nullable String unusableReason;

    /** Examines the locked folder without changing it. Call it before any store is opened there. */
    StoreRecovery(
            SystemServer server,
            EngineSettings engineSettings,
            StoresFolder folder,
            OnlyCopyMarker mark,
            @Nullable Persistence persistence)
            throws IOException {
        this.server = server;
        this.storage = server.storage();
        this.engineSettings = engineSettings;
        this.folder = folder;
        this.mark = mark;
        this.persistenceFiles = persistence == null
                ? List.of()
                : persistence.paths(server.settings().directory());
        this.persistenceEnabled = persistence != null && persistence.isEnabled();
        this.leftovers = folder.stores();
        try {
            stamp = folder.hasStamp() ? ShutdownStamp.decode(folder.readStamp()) : null;
            unusableReason = stamp == null ? "the last server did not shut down cleanly" : examine(stamp);
        } catch (IllegalArgumentException e) {
            unusableReason = "their stamp cannot be read (" + e.getMessage() + ")";
        }
        if (stamp != null && unusableReason == null) {
            storage.restoreSeed(stamp.seed());
        }
    }

    @Override
    public Origin open(FileLoader loading) throws IOException {
        if (stamp == null || unusableReason != null) {
            return rebuild(loading);
        }
        ShutdownStamp kept = stamp;
        if (!kept.saved() && kept.stores().size() < server.databaseCount()) {
            loading.load(); // For the databases that were not on a persistent engine.
        }
        mark.set(!kept.saved());
        folder.removeStamp();
        try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
            worker.exclusively(() -> reopen(kept));
        } catch (RuntimeException e) {
            LOG.error("The kept stores cannot be opened", e);
            if (!kept.saved()) {
                mark.freeRoom();
                folder.writeStamp(kept.renewed(folder.path).encode());
                throw new IOException(
                        "The stores in " + folder.path + " hold the only copy of their data, and cannot be opened: "
                                + e,
                        e);
            }
            unusableReason = "they cannot be opened";
            return rebuild(loading);
        }
        List<Path> inUse = ShutdownStamp.folders(folder.path, kept.stores());
        StoresFolder.delete(
                leftovers.stream().filter(store -> !inUse.contains(store)).toList());
        return kept.saved() ? Origin.EQUAL_STORES : Origin.NEWER_STORES;
    }

    private @Nullable String examine(ShutdownStamp found) throws IOException {
        if (!found.persistence().equals(ShutdownStamp.fingerprint(persistenceFiles, found.saved()))) {
            return "the dump or the append-only file has changed since they were closed";
        }
        if (!found.files()
                .equals(ShutdownStamp.fingerprint(ShutdownStamp.folders(folder.path, found.stores()), found.saved()))) {
            return "their files have changed since they were closed";
        }
        for (Map.Entry<Integer, ShutdownStamp.KeptStore> store : found.stores().entrySet()) {
            String obstacle = store.getValue().hasData()
                    ? obstacle(found, store.getKey(), store.getValue().engine())
                    : null;
            if (obstacle != null && !found.saved()) {
                throw new IOException(
                        "The stores in " + folder.path + " hold the only copy of their data, but " + obstacle);
            }
            if (obstacle != null) {
                return obstacle;
            }
        }
        return null;
    }

    /**
     * Why the store cannot be reopened, or null. A store with the only copy is opened on its old engine, and migrated
     * later.
     */
    private @Nullable String obstacle(ShutdownStamp found, int database, String engine) {
        if (database >= server.databaseCount()) {
            return "there is no database " + database + " now";
        }
        if (storage.engines().stream().map(EngineSettings::nameOf).noneMatch(engine::equals)) {
            return "the engine " + engine + " is not installed";
        }
        boolean isWanted =
                EngineSettings.nameOf(engineSettings.engine(storage, database)).equals(engine);
        return isWanted || !found.saved() ? null : "database " + database + " is no longer to be on " + engine;
    }

    private void reopen(ShutdownStamp kept) {
        List<Integer> opened = new ArrayList<>();
        try {
            kept.stores().forEach((database, store) -> {
                if (store.hasData()) {
                    storage.open(
                            database,
                            EngineSettings.find(storage, store.engine()),
                            folder.path.resolve(store.folder()));
                    opened.add(database);
                } else if (database < server.databaseCount() && storage.size(database) > 0) {
                    storage.open(database, engineSettings.engine(storage, database), null);
                }
            });
        } catch (RuntimeException e) {
            opened.forEach(this::closeReopened);
            throw e;
        }
        server.replaceStates(kept.states());
        LOG.info(
                "Reopened the kept stores, with {} keys",
                opened.stream().mapToLong(storage::size).sum());
    }

    private void closeReopened(int database) {
        try {
            storage.keep(database);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        storage.open(database, engineSettings.engine(storage, database), null);
    }

    private Origin rebuild(FileLoader loading) throws IOException {
        if (leftovers.isEmpty()) {
            loading.load();
            folder.removeStamp();
        } else if (!canRebuild()) {
            setAside();
            mark.set(false);
            loading.load();
        } else {
            LOG.info("Rebuilding the stores from the dump or the append-only file, since {}", unusableReason);
            // Stores with a stamp are complete, so they are deleted only after the files have loaded.
            StoresFolder.delete(folder.hasStamp() ? List.of() : leftovers);
            loading.load();
            folder.removeStamp();
            StoresFolder.delete(leftovers);
        }
        return Origin.FILES;
    }

    private boolean canRebuild() throws IOException {
        boolean filesAreCurrent = stamp == null ? persistenceEnabled && !mark.isThere() : stamp.saved();
        return filesAreCurrent
                && !ShutdownStamp.fingerprint(persistenceFiles, false).isEmpty();
    }

    private void setAside() throws IOException {
        List<Path> names = leftovers.stream().map(folder.path::relativize).toList();
        LOG.warn(
                "The stores {} cannot be used, since {}. Their data is lost, apart from what a dump or an append-only"
                        + " file holds. Their files are set aside in {}; delete them if they are not needed",
                names,
                unusableReason,
                folder.setAside(leftovers));
    }
}
