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

/** Loads the RDB file or the AOF at start-up. It changes no file until loading has succeeded. */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);
    private static final long STOP_CHECK_MILLIS = 50;

    private final PersistenceContext context;
    private final DataFolder folder;
    private final SaveScheduler scheduler;
    private final boolean appends;
    private @Nullable String bookmark;

    Recovery(PersistenceContext context, SaveScheduler scheduler) {
        this.context = context;
        this.folder = context.folder();
        this.scheduler = scheduler;
        this.appends = context.settings().appendOnly.get();
    }

    void run(Persistence.DataOpener opening) throws IOException {
        Persistence.Origin origin;
        bookmark = ReplicationBookmark.take(folder);
        // No key expires while the worker is open, so no deletion happens before the AOF can record it.
        try (Worker worker = context.server().worker(Worker.Purpose.REPLAY)) {
            origin = opening.open(() -> loadIfItFits(new DataLoader(context, worker, scheduler.progress)));
            if (origin == Persistence.Origin.EQUAL_STORES) {
                load(null);
            }
            String place = origin == Persistence.Origin.NEWER_STORES ? null : bookmark;
            scheduler.replicator().ifPresent(replicator -> worker.exclusively(() -> replicator.loaded(place)));
        }
        if (origin == Persistence.Origin.NEWER_STORES) {
            context.withGate(this::supersedeFiles);
        }
        if (scheduler.appendOnly.needsFirstRewrite()) {
            createAof();
        }
        if (appends || context.settings().hasSaveRules()) {
            IoAction.runQuietly("delete an unfinished dump", () -> {
                folder.disk.delete(folder.nextRdbFile(true));
                folder.disk.delete(folder.nextRdbFile(false));
            });
        }
    }

    private void supersedeFiles() throws IOException {
        scheduler.appendOnly.invalidate();
        if (!appends && context.settings().hasSaveRules()) {
            scheduler.saveNow();
        }
    }

    private void loadIfItFits(DataLoader loader) throws IOException {
        try {
            load(loader);
        } catch (OutOfMemoryError | StoreFullException e) {
            throw new NoRoomException(String.valueOf(e.getMessage()));
        }
    }

    /** With a null loader it only resumes the files, because the stores already hold their data. */
    private void load(@Nullable DataLoader loader) throws IOException {
        Manifest manifest = folder.readManifest();
        List<Path> aofFiles = RdbAofPrecedence.aofFiles(folder, manifest);
        boolean hasRdbFile = !Files.notExists(folder.rdbFile);
        if (manifest != null) {
            checkForSingleAof(manifest);
        }
        Verdict verdict = !hasRdbFile
                ? Verdict.AOF_IS_NEWER
                : aofFiles.isEmpty() ? Verdict.DUMP_IS_NEWER : RdbAofPrecedence.compare(folder, manifest);
        Path aof = manifest == null ? folder.singleAof : folder.aofFolder;
        boolean takesAof = !aofFiles.isEmpty() && choosesAof(verdict, aof);
        if (loader != null && hasRdbFile && !aofFiles.isEmpty()) {
            logChoice(verdict, takesAof ? aof : folder.rdbFile, takesAof ? folder.rdbFile : aof);
        }
        if (verdict == Verdict.AOF_IS_NEWER || verdict == Verdict.DUMP_IS_NEWER) {
            folder.rdbOwnership.claim();
        }
        if (manifest != null && (takesAof || verdict == Verdict.DUMP_IS_NEWER)) {
            scheduler.appendOnly.claimPresentFiles();
        }
        if (takesAof) {
            Path last = aofFiles.get(aofFiles.size() - 1);
            DataLoader.AofTail ending = loader == null
                    ? new DataLoader.AofTail(last, Files.size(last), new byte[0])
                    : loader.loadAof(aofFiles, manifest);
            if (appends && manifest != null) {
                context.withGate(() -> scheduler.appendOnly.resume(manifest, ending));
            }
        } else if (hasRdbFile && loader != null) {
            // Keep expired keys if replication may continue from here: the primary may still extend or delete them.
            loader.loadRdbFile(bookmark == null ? Set.of(RdbLoader.Option.DROP_EXPIRED) : Set.of());
        }
    }

    /** Whether to load the AOF. Throws if it is ambiguous which file holds the current data. */
    private boolean choosesAof(Verdict verdict, Path aof) throws IOException {
        return switch (verdict) {
            case AOF_IS_NEWER, AOF_IS_NEWER_THAN_UNRECORDED_DUMP -> true;
            case DUMP_IS_NEWER -> false;
            case UNRELATED -> {
                if (appends) {
                    throw new IOException(folder.rdbFile + " is not the RDB file that was last saved beside " + aof
                            + ", so either could be meant. " + howToChoose(aof));
                }
                yield false;
            }
            case BOTH_FOREIGN -> {
                // Redis's default is the opposite of Mortise's, so the default says nothing about such a folder.
                if (!context.server().settings().isConfigured(context.settings().appendOnly)) {
                    throw new IOException("Mortise wrote neither " + folder.rdbFile + " nor " + aof
                            + ", and appendonly is not set, so either could be meant. " + howToChoose(aof)
                            + " or start with --appendonly yes");
                }
                yield appends;
            }
        };
    }

    private String howToChoose(Path aof) {
        return "To load %1$s, move %2$s away or start with --appendonly no. To load %2$s, move %1$s away"
                .formatted(folder.rdbFile.getFileName(), aof.getFileName());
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

    /** No write is accepted before there is an AOF to hold it. */
    private void createAof() throws IOException {
        context.withGate(() -> context.jobs().start(scheduler.appendOnly));
        while (!context.jobs().isIdle() && !context.server().isStopping()) {
            context.jobs().awaitIdle(STOP_CHECK_MILLIS);
        }
        if (!scheduler.appendOnly.isLive()) {
            throw new IOException("The append-only file cannot be written in " + folder.aofFolder + "; see the log");
        }
    }
}
