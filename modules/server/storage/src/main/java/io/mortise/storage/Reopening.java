package io.mortise.storage;

import io.mortise.persistence.api.Persistence;
import io.mortise.persistence.api.Persistence.FileLoader;
import io.mortise.persistence.api.Persistence.Origin;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import io.mortise.spi.storage.NamedState;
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
 * A start's dealings with the stores that the last server left.
 *
 * <p>The archive is the truth and a store is a working copy, to be trusted only with a stamp that still describes every
 * file. Stores that the archive can rebuild are deleted at the least doubt. Those that it cannot are never deleted: they
 * are reopened, set aside, or end the start.
 */
final class Reopening implements Persistence.DataOpener {

    private static final Logger LOG = LoggerFactory.getLogger(Reopening.class);

    private final SystemServer server;
    private final Storage storage;
    private final Layout layout;
    private final StoresFolder folder;
    private final OnlyCopyMark mark;
    private final List<Path> persistenceFiles;
    private final boolean persistenceEnabled;
    private final List<Path> left;
    private @Nullable Stamp stamp;

    /** Why the stores cannot be used as they are, or null. */
    private @Nullable String doubt;

    /** Looks at the claimed folder, and changes nothing in it. It comes before any store is opened there. */
    Reopening(
            SystemServer server,
            Layout layout,
            StoresFolder folder,
            OnlyCopyMark mark,
            @Nullable Persistence persistence)
            throws IOException {
        this.server = server;
        this.storage = server.storage();
        this.layout = layout;
        this.folder = folder;
        this.mark = mark;
        this.persistenceFiles = persistence == null
                ? List.of()
                : persistence.paths(server.settings().directory());
        this.persistenceEnabled = persistence != null && persistence.isEnabled();
        this.left = folder.stores();
        try {
            stamp = folder.hasStamp() ? Stamp.decode(folder.readStamp()) : null;
            doubt = stamp == null ? "the last server did not shut down cleanly" : examine(stamp);
        } catch (IllegalArgumentException e) {
            doubt = "their stamp cannot be read (" + e.getMessage() + ")";
        }
        if (stamp != null && doubt == null) {
            storage.restoreSeed(stamp.seed());
        }
    }

    @Override
    public Origin open(FileLoader loading) throws IOException {
        if (stamp == null || doubt != null) {
            return rebuild(loading);
        }
        Stamp kept = stamp;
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
            doubt = "they cannot be opened";
            return rebuild(loading);
        }
        List<Path> inUse = Stamp.folders(folder.path, kept.stores());
        StoresFolder.delete(
                left.stream().filter(store -> !inUse.contains(store)).toList());
        return kept.saved() ? Origin.EQUAL_STORES : Origin.NEWER_STORES;
    }

    private @Nullable String examine(Stamp found) throws IOException {
        if (!found.persistence().equals(Stamp.fingerprint(persistenceFiles, found.saved()))) {
            return "the dump or the append-only file has changed since they were closed";
        }
        if (!found.files().equals(Stamp.fingerprint(Stamp.folders(folder.path, found.stores()), found.saved()))) {
            return "their files have changed since they were closed";
        }
        for (Map.Entry<Integer, Stamp.Kept> store : found.stores().entrySet()) {
            String misfit = store.getValue().hasData()
                    ? misfit(found, store.getKey(), store.getValue().engine())
                    : null;
            if (misfit != null && !found.saved()) {
                throw new IOException(
                        "The stores in " + folder.path + " hold the only copy of their data, but " + misfit);
            }
            if (misfit != null) {
                return misfit;
            }
        }
        return null;
    }

    /** Why the store cannot serve. The only copy of some data is opened on any engine, and moved afterwards. */
    private @Nullable String misfit(Stamp found, int database, String engine) {
        if (database >= server.databaseCount()) {
            return "there is no database " + database + " now";
        }
        if (storage.engines().stream().map(Layout::nameOf).noneMatch(engine::equals)) {
            return "the engine " + engine + " is not installed";
        }
        boolean isWanted = Layout.nameOf(layout.engine(storage, database)).equals(engine);
        return isWanted || !found.saved() ? null : "database " + database + " is no longer to be on " + engine;
    }

    private void reopen(Stamp kept) {
        List<Integer> opened = new ArrayList<>();
        try {
            kept.stores().forEach((database, store) -> {
                if (store.hasData()) {
                    storage.open(database, Layout.find(storage, store.engine()), folder.path.resolve(store.folder()));
                    opened.add(database);
                } else if (database < server.databaseCount() && storage.size(database) > 0) {
                    storage.open(database, layout.engine(storage, database), null);
                }
            });
        } catch (RuntimeException e) {
            opened.forEach(this::putBack);
            throw e;
        }
        server.state(NamedState.FUNCTION_LIBRARIES).replaceAll(kept.libraries());
        LOG.info(
                "Reopened the kept stores, with {} keys",
                opened.stream().mapToLong(storage::size).sum());
    }

    private void putBack(int database) {
        try {
            storage.keep(database);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        storage.open(database, layout.engine(storage, database), null);
    }

    private Origin rebuild(FileLoader loading) throws IOException {
        if (left.isEmpty()) {
            loading.load();
            folder.removeStamp();
        } else if (!canRebuild()) {
            setAside();
            mark.set(false);
            loading.load();
        } else {
            LOG.info("Rebuilding the stores from the dump or the append-only file, since {}", doubt);
            // Stores with a stamp are whole, so they stay until the files have proved to be whole too.
            StoresFolder.delete(folder.hasStamp() ? List.of() : left);
            loading.load();
            folder.removeStamp();
            StoresFolder.delete(left);
        }
        return Origin.FILES;
    }

    private boolean canRebuild() throws IOException {
        boolean filesAreCurrent = stamp == null ? persistenceEnabled && !mark.isThere() : stamp.saved();
        return filesAreCurrent && !Stamp.fingerprint(persistenceFiles, false).isEmpty();
    }

    private void setAside() throws IOException {
        List<Path> names = left.stream().map(folder.path::relativize).toList();
        LOG.warn(
                "The stores {} cannot be used, since {}. Their data is lost, apart from what a dump or an append-only"
                        + " file holds. Their files are set aside in {}; delete them if they are not needed",
                names,
                doubt,
                folder.setAside(left));
    }
}
