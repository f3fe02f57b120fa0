package io.mortise.persistence;

import io.mortise.api.engine.StoreFullException;
import io.mortise.api.session.Worker;
import io.mortise.api.storage.Archive;
import io.mortise.persistence.aof.Manifest;
import io.mortise.rdb.RdbLoader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A start: loads the newer of the dump and the append-only file, and changes no file before that has worked. */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);
    private static final long STOP_CHECK_MILLIS = 50;

    private final Context context;
    private final DataFolder folder;
    private final Keeper keeper;
    private final boolean appends;
    private @Nullable String bookmark;

    Recovery(Context context, Keeper keeper) {
        this.context = context;
        this.folder = context.folder();
        this.keeper = keeper;
        this.appends = context.settings().appendOnly.get();
    }

    void run(Archive.Opening opening) throws IOException {
        Archive.Origin origin;
        bookmark = Bookmark.take(folder);
        // Nothing expires while the worker is open, so no key can go before the journal is there to say so.
        try (Worker worker = context.server().worker(Worker.Purpose.REPLAY)) {
            origin = opening.open(() -> loadIfItFits(new Loader(context, worker, keeper.progress)));
            if (origin == Archive.Origin.EQUAL_STORES) {
                load(null);
            }
            String place = origin == Archive.Origin.NEWER_STORES ? null : bookmark;
            keeper.replicator().ifPresent(replicator -> worker.exclusively(() -> replicator.loaded(place)));
        }
        if (origin == Archive.Origin.NEWER_STORES) {
            context.underGate(this::supersedeFiles);
        }
        if (keeper.appendOnly.needsFounding()) {
            found();
        }
        if (appends || context.settings().hasSaveRules()) {
            Action.tidily("delete an unfinished dump", () -> {
                folder.disk.delete(folder.nextDump(true));
                folder.disk.delete(folder.nextDump(false));
            });
        }
    }

    private void supersedeFiles() throws IOException {
        keeper.appendOnly.invalidate();
        if (!appends && context.settings().hasSaveRules()) {
            keeper.saveNow();
        }
    }

    private void loadIfItFits(Loader loader) throws IOException {
        try {
            load(loader);
        } catch (OutOfMemoryError | StoreFullException e) {
            throw new NoRoomException(String.valueOf(e.getMessage()));
        }
    }

    /** Without a loader it only takes the files up, as their data is there already. */
    private void load(@Nullable Loader loader) throws IOException {
        Manifest manifest = folder.readManifest();
        List<Path> aofFiles = Succession.aofFiles(folder, manifest);
        boolean hasDump = !Files.notExists(folder.dump);
        Succession.Verdict verdict = hasDump && !aofFiles.isEmpty()
                ? judge(manifest, loader != null)
                : new Succession.Verdict(!hasDump, true, true);
        if (verdict.aofIsNewer() && !aofFiles.isEmpty()) {
            Path last = aofFiles.get(aofFiles.size() - 1);
            Loader.Ending ending = loader == null
                    ? new Loader.Ending(last, Files.size(last), new byte[0])
                    : loader.loadAof(aofFiles, manifest);
            if (!verdict.mayOverwriteLoser()) {
                keeper.dumps.keepPresentDump();
            }
            if (appends && manifest != null) {
                context.underGate(() -> keeper.appendOnly.resume(manifest, ending));
            }
        } else if (hasDump) {
            if (loader != null) {
                // A stream of replication that goes on from here may still rescue an expired key, or has to delete it.
                loader.loadDump(bookmark == null ? Set.of(RdbLoader.Option.DROP_EXPIRED) : Set.of());
            }
            if (!verdict.mayOverwriteLoser() && manifest != null) {
                keeper.appendOnly.keepPresentFiles();
            }
        }
    }

    private Succession.Verdict judge(@Nullable Manifest manifest, boolean loads) throws IOException {
        Succession.Verdict verdict = Succession.judge(folder, manifest, appends);
        if (!loads) {
            return verdict;
        }
        Path aof = manifest == null ? folder.singleAof : folder.aofFolder;
        Path newer = verdict.aofIsNewer() ? aof : folder.dump;
        Path older = verdict.aofIsNewer() ? folder.dump : aof;
        String message = "Loading {}, which {} {}. To load that instead, move the former away";
        if (verdict.isCertain()) {
            LOG.info(message, newer, "supersedes", older);
        } else {
            LOG.warn(message, newer, "by the files' times is no older than", older);
        }
        return verdict;
    }

    /** No write is accepted before there is an append-only file to hold it. */
    private void found() throws IOException {
        context.underGate(() -> context.jobs().start(keeper.appendOnly));
        while (!context.jobs().isIdle() && !context.server().isStopping()) {
            context.jobs().awaitIdle(STOP_CHECK_MILLIS);
        }
        if (!keeper.appendOnly.isLive()) {
            throw new IOException("The append-only file cannot be written in " + folder.aofFolder + "; see the log");
        }
    }
}
