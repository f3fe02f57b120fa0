package io.mortise.storage;

import io.mortise.api.Saving;
import io.mortise.api.Server;
import io.mortise.api.Subscription;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Guard;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.host.StartupException;
import io.mortise.api.session.Worker;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import io.mortise.api.storage.Archive;
import io.mortise.api.storage.Archive.Coverage;
import io.mortise.api.storage.Archive.Origin;
import io.mortise.api.storage.Storage;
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
final class Stewardship implements Storage.Steward {

    private static final Logger LOG = LoggerFactory.getLogger(Stewardship.class);

    private final Server server;
    private final Storage storage;
    private final Layout layout;
    private final @Nullable Archive archive;
    private final StoresFolder folder;
    private final Mover mover;
    private @Nullable Subscription fullness;
    private Saving saving = Saving.AS_CONFIGURED;
    private volatile boolean ready;

    /** Where the data came from, or null while it has not. */
    private volatile @Nullable Origin origin;

    Stewardship(Server server, Layout layout, @Nullable Archive archive) {
        this.server = server;
        this.storage = server.storage();
        this.layout = layout;
        this.archive = archive;
        this.folder = new StoresFolder(storage.folder());
        this.mover = new Mover(server, layout);
    }

    /** Puts each database on its engine, empty, and arranges for the data to come. */
    void start() throws StartupException {
        storage.entrustTo(this);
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
            Archive.Opening opening = opening();
            for (int database = 0; database < server.databaseCount(); database++) {
                if (!layout.engine(storage, database).equals(storage.engine(database))) {
                    storage.open(database, layout.engine(storage, database), null);
                }
            }
            if (archive == null) {
                origin = opening.open(() -> {});
            } else {
                archive.openBy(loading -> origin = opening.open(loading));
            }
        } catch (IOException e) {
            throw new StartupException(describe(e), e);
        }
    }

    /** Moves what has been reopened on an engine that is no longer wanted. */
    void ready() {
        if (!server.isStopping()) {
            ready = true;
            try (Worker worker = server.worker(Worker.Purpose.WORK)) {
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

    void noteStop(Saving asked) {
        saving = asked;
    }

    void stop() {
        mover.stop();
        if (fullness != null) {
            fullness.close();
        }
    }

    @Override
    public void closing() {
        try {
            try {
                keepStores();
            } finally {
                folder.release();
            }
        } catch (IOException | RuntimeException e) {
            LOG.error("The stores could not be kept, so the next start has only the dump and the append-only file", e);
        }
    }

    private void keepStores() throws IOException {
        if (origin == null) {
            return;
        }
        Coverage coverage = archive == null ? Coverage.PARTIAL : archive.coverage();
        boolean isWorthKeeping = switch (coverage) {
            case WHOLE -> true;
            // SHUTDOWN NOSAVE goes back to the last dump, on every engine.
            case PARTIAL -> saving != Saving.NEVER || archive == null || !archive.isOn();
            case UNLOADED -> origin == Origin.NEWER_STORES && !ready;
        };
        if (isWorthKeeping) {
            List<Path> files = archive == null
                    ? List.of()
                    : archive.paths(server.settings().directory());
            Keeping.keep(server, folder, files, coverage == Coverage.WHOLE);
        }
    }

    private Archive.Opening opening() throws IOException {
        if (Files.exists(folder.path)) {
            folder.claim();
            return new Reopening(server, layout, folder, archive);
        }
        return Archive.Opening.BY_LOADING;
    }

    /** A server that has only ever used the heap has no folder, and pays for no guard. */
    private void prepareFor(List<StorageEngine> engines) throws IOException {
        for (StorageEngine engine : engines) {
            if (engine.isPersistent() || engine.waitsForDisk()) {
                folder.claim();
            }
            if (fullness == null && !Layout.nameOf(engine).equals(Layout.HEAP)) {
                fullness = server.guard(this::refuseIfFull);
            }
        }
    }

    private @Nullable String refuseIfFull(Guard.Attempt attempt) {
        int database = attempt.session().database();
        return attempt.command().has(Flag.DENY_OOM) && storage.isFull(database)
                ? CommandException.storeFull(database).getMessage()
                : null;
    }

    private static String describe(IOException cause) {
        return cause.getClass() == IOException.class ? String.valueOf(cause.getMessage()) : cause.toString();
    }
}
