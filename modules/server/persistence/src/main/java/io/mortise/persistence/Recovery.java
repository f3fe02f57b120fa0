package io.mortise.persistence;

import io.mortise.api.engine.StoreFullException;
import io.mortise.persistence.RdbAofPrecedence.Verdict;
import io.mortise.persistence.aof.Manifest;
import io.mortise.persistence.api.Persistence;
import io.mortise.rdb.RdbLoader;
import io.mortise.spi.session.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A start: loads the dump or the append-only file, and changes no file before that has worked. */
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

    void run(Persistence.DataOpener opening) throws IOException {
        Persistence.Origin origin;
        bookmark = Bookmark.take(folder);
        // Nothing expires while the worker is open, so no key can go before the journal is there to say so.
        try (Worker worker = context.server().worker(Worker.Purpose.REPLAY)) {
            origin = opening.open(() -> loadIfItFits(new Loader(context, worker, keeper.progress)));
            if (origin == Persistence.Origin.EQUAL_STORES) {
                load(null);
            }
            String place = origin == Persistence.Origin.NEWER_STORES ? null : bookmark;
            keeper.replicator().ifPresent(replicator -> worker.exclusively(() -> replicator.loaded(place)));
        }
        if (origin == Persistence.Origin.NEWER_STORES) {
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
        List<Path> aofFiles = RdbAofPrecedence.aofFiles(folder, manifest);
        boolean hasDump = !Files.notExists(folder.dump);
        if (manifest != null) {
            checkForSingleAof(manifest);
        }
        Verdict verdict = !hasDump
                ? Verdict.AOF_IS_NEWER
                : aofFiles.isEmpty() ? Verdict.DUMP_IS_NEWER : RdbAofPrecedence.judge(folder, manifest);
        Path aof = manifest == null ? folder.singleAof : folder.aofFolder;
        boolean takesAof = !aofFiles.isEmpty() && choosesAof(verdict, aof);
        if (loader != null && hasDump && !aofFiles.isEmpty()) {
            logChoice(verdict, takesAof ? aof : folder.dump, takesAof ? folder.dump : aof);
        }
        if (verdict == Verdict.AOF_IS_NEWER || verdict == Verdict.DUMP_IS_NEWER) {
            folder.dumpOwnership.claim();
        }
        if (manifest != null && (takesAof || verdict == Verdict.DUMP_IS_NEWER)) {
            keeper.appendOnly.claimPresentFiles();
        }
        if (takesAof) {
            Path last = aofFiles.get(aofFiles.size() - 1);
            Loader.Ending ending = loader == null
                    ? new Loader.Ending(last, Files.size(last), new byte[0])
                    : loader.loadAof(aofFiles, manifest);
            if (appends && manifest != null) {
                context.underGate(() -> keeper.appendOnly.resume(manifest, ending));
            }
        } else if (hasDump && loader != null) {
            // A stream of replication that goes on from here may still rescue an expired key, or has to delete it.
            loader.loadDump(bookmark == null ? Set.of(RdbLoader.Option.DROP_EXPIRED) : Set.of());
        }
    }

    /** Throws if either file could be meant. */
    private boolean choosesAof(Verdict verdict, Path aof) throws IOException {
        return switch (verdict) {
            case AOF_IS_NEWER, AOF_IS_NEWER_THAN_UNRECORDED_DUMP -> true;
            case DUMP_IS_NEWER -> false;
            case UNRELATED -> {
                if (appends) {
                    throw new IOException(folder.dump + " is not the RDB file that was last saved beside " + aof
                            + ", so either could be meant. " + howToChoose(aof));
                }
                yield false;
            }
            case BOTH_FOREIGN -> {
                // Redis's default is the opposite of Mortise's, so the default says nothing about such a folder.
                if (!context.server().settings().isConfigured(context.settings().appendOnly)) {
                    throw new IOException("Mortise wrote neither " + folder.dump + " nor " + aof
                            + ", and appendonly is not set, so either could be meant. " + howToChoose(aof)
                            + " or start with --appendonly yes");
                }
                yield appends;
            }
        };
    }

    private String howToChoose(Path aof) {
        return "To load %1$s, move %2$s away or start with --appendonly no. To load %2$s, move %1$s away"
                .formatted(folder.dump.getFileName(), aof.getFileName());
    }

    private static void logChoice(Verdict verdict, Path chosen, Path other) {
        String message = "Loading {}, {} {}. To load that instead, move the former away";
        if (verdict == Verdict.UNRELATED || verdict == Verdict.BOTH_FOREIGN) {
            LOG.warn(message, chosen, "as the setting appendonly says, and not", other);
        } else {
            LOG.info(message, chosen, "which supersedes", other);
        }
    }

    private void checkForSingleAof(Manifest manifest) throws IOException {
        if (RdbAofPrecedence.hasNewSingleAof(folder, manifest)) {
            throw new IOException(folder.singleAof + " has been put beside " + folder.aofFolder
                    + ", so either could be meant. Move away the one that is not");
        }
        if (Files.exists(folder.singleAof)) {
            LOG.warn("{} is not loaded, since {} has taken its place", folder.singleAof, folder.aofFolder);
        }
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
