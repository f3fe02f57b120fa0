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

/** Looks after one server's stores, from its start to its stop. */
final class Stewardship implements Storage.StoreListener {

    private static final Logger LOG = LoggerFactory.getLogger(Stewardship.class);

    private final SystemServer server;
    private final Storage storage;
    private final Layout layout;
    private final @Nullable Persistence persistence;
    private final StoresFolder folder;
    private final OnlyCopyMark mark;
    private final Mover mover;
    private @Nullable Subscription fullness;
    private Saving saving = Saving.AS_CONFIGURED;
    private volatile boolean ready;

    /** Where the data came from, or null while it has not. */
    private volatile @Nullable Origin origin;

    Stewardship(SystemServer server, Layout layout, @Nullable Persistence persistence) {
        this.server = server;
        this.storage = server.storage();
        this.layout = layout;
        this.persistence = persistence;
        this.folder = new StoresFolder(storage.folder());
        this.mark = new OnlyCopyMark(folder);
        this.mover = new Mover(server, layout);
    }

    /** Puts each database on its engine, empty, and arranges for the data to come. */
    void start() throws StartupException {
        storage.listen(this);
        for (Setting<?> setting : layout.settings()) {
            try {
                prepareFor(layout.check(setting, server));
            } catch (SettingException e) {
                throw new StartupException(server.settings().originOf(setting) + ": " + e.getMessage(), e);
            } catch (IOException e) {
                throw new StartupException(describe(e), e);
            }
        }
        try {
            Persistence.DataOpener opening = opening();
            for (int database = 0; database < server.databaseCount(); database++) {
                if (!layout.engine(storage, database).equals(storage.engine(database))) {
                    storage.open(database, layout.engine(storage, database), null);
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

    /** Moves what has been reopened on an engine that is no longer wanted. */
    void ready() {
        if (!server.isStopping()) {
            ready = true;
            try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
                worker.exclusively(mover::review);
            }
        }
    }

    /** Acts on a new value of one of the layout's settings, or refuses it. Needs the gate. */
    void follow(Setting<?> setting) {
        try {
            prepareFor(layout.check(setting, server));
        } catch (IOException e) {
            throw new SettingException(describe(e));
        }
        mover.review();
    }

    @Override
    public void swapped() {
        mover.review();
    }

    void report(BiConsumer<String, Object> fields) {
        fields.accept("storage_engine", mover.standardEngine());
        Map<String, List<Integer>> byEngine = IntStream.range(0, server.databaseCount())
                .boxed()
                .collect(Collectors.groupingBy(
                        database -> Layout.nameOf(storage.engine(database)), TreeMap::new, Collectors.toList()));
        byEngine.forEach((engine, databases) -> fields.accept(
                "storage_engine_" + engine,
                "databases=" + databases.size()
                        + ",keys=" + databases.stream().mapToLong(storage::size).sum()
                        + ",bytes="
                        + databases.stream().mapToLong(storage::bytesUsed).sum()
                        + ",full=" + (databases.stream().anyMatch(storage::isFull) ? 1 : 0)));
        fields.accept("storage_reopened", origin == null || origin == Origin.FILES ? 0 : 1);
        mover.report(fields);
    }

    /** As a failed save does, it keeps the server running if the only copy of some data cannot be written out. */
    void prepareToStop(Saving asked) throws IOException {
        saving = asked;
        if (asked == Saving.AS_CONFIGURED && origin != null && !isPersistenceEnabled()) {
            for (int database = 0; database < server.databaseCount(); database++) {
                storage.flush(database);
            }
        }
    }

    void stop() {
        mover.stop();
        if (fullness != null) {
            fullness.close();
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
                    Keeping.keep(server, folder, persistenceFiles(), saved);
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
        // SHUTDOWN NOSAVE goes back to the last dump, on every engine.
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
            return new Reopening(server, layout, folder, mark, persistence);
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
            if (fullness == null && !Layout.nameOf(engine).equals(Layout.HEAP)) {
                fullness = server.guard(new RoomGuard(storage));
            }
        }
    }

    private static String describe(IOException cause) {
        return cause.getClass() == IOException.class ? String.valueOf(cause.getMessage()) : cause.toString();
    }
}
