package io.mortise.persistence;

import static java.util.Objects.requireNonNull;

import io.mortise.persistence.aof.CheckpointFolder;
import io.mortise.persistence.aof.Manifest;
import io.mortise.persistence.aof.Manifest.Part;
import io.mortise.persistence.aof.Timestamp;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The multi-part AOF: its manifest, the log that appends to it, and its rewrites.
 *
 * <p>The AOF is <em>live</em> while the files in the manifest hold every acknowledged write. A rewrite of a live AOF
 * first adds an empty incremental file to the manifest and switches the log to it. Later it replaces all earlier files
 * with the new base file. Both manifests describe the same data. If the AOF is not live, the rewrite creates it: the
 * base file and the incremental file only take effect in the last step. Sequence numbers only go up, so a file that a
 * manifest may list is never overwritten.
 *
 * <p>A database on an engine with checkpoints is left out of the base file. Its checkpoint is taken at the moment that the
 * log switches, and takes effect with the same manifest. So all databases start from one place in the journal, which is
 * the start of the first incremental file.
 *
 * <p>The state changes under the monitor of {@link JobRunner}.
 */
final class AppendOnlyFile implements Job.Factory {
    private final PersistenceContext context;
    private final DataFolder folder;
    private final JobHistory history;
    private final Runnable onSync;
    /** The manifest that ends with the log's file, or null if none does. */
    private volatile @Nullable Manifest manifest;

    private volatile @Nullable AppendLog log;
    private volatile long sizeBeforeLog;
    private volatile long sizeAfterRewrite;
    private volatile long sizeOfBase;
    private volatile Set<Integer> checkpointed = Set.of();
    private long baseSequence;
    private long incrementSequence;
    private volatile boolean ownsPresentFiles;

    AppendOnlyFile(PersistenceContext context, Runnable onSync) {
        this.context = context;
        this.folder = context.folder();
        this.onSync = onSync;
        this.history = new JobHistory("Rewriting the append-only file", context.clock(), onSync);
    }

    @Override
    public JobHistory history() {
        return history;
    }

    @Nullable
    AppendLog log() {
        return log;
    }

    /** The manifest of the live AOF, or null. */
    @Nullable
    Manifest manifest() {
        return isLive() ? manifest : null;
    }

    boolean isLive() {
        AppendLog current = log;
        return manifest != null && current != null && !current.isGivenUp();
    }

    /** Whether the AOF is enabled but not live, so that it needs a first rewrite. */
    boolean needsFirstRewrite() {
        return context.settings().appendOnly.get() && !isLive();
    }

    /** Whether a crash of the machine would keep the journal up to the position. */
    boolean hasSynced(long position) {
        AppendLog current = log;
        return manifest != null && current != null && current.synced() >= position;
    }

    long size() {
        AppendLog current = log;
        return sizeBeforeLog + (current == null ? 0 : current.fileSize());
    }

    long sizeAfterRewrite() {
        return sizeAfterRewrite;
    }

    long sizeOfBase() {
        return sizeOfBase;
    }

    /** The databases that the manifest has checkpoints of. */
    Set<Integer> checkpointed() {
        return checkpointed;
    }

    boolean isRewriteDue() {
        long percent = context.settings().rewriteGrowth.get();
        boolean hasGrown = isLive()
                && percent > 0
                && size() > context.settings().rewriteSize.get()
                && size() - sizeAfterRewrite >= sizeAfterRewrite * (percent / 100.0);
        return (needsFirstRewrite() || hasGrown) && history.mayRetry();
    }

    /** The stamp for a save that begins now. It never claims to supersede an AOF that the server has not loaded. */
    String stampForRdb() throws IOException {
        setAsideForeignFiles();
        return isLive() ? RdbAofPrecedence.within(requireNonNull(manifest)) : RdbAofPrecedence.after(folder);
    }

    /** Writes and syncs whatever the log has been given. */
    void sync() throws IOException {
        AppendLog current = log;
        if (current != null) {
            current.sync();
        }
    }

    /** Continues the AOF that was loaded, after truncating an incomplete last command. Needs the gate. */
    void resume(Manifest loaded, DataLoader.AofTail ending) throws IOException {
        // Another server's file has no checksums, so a damaged length in its middle looks like truncation.
        if (loaded.note().isEmpty() && Files.size(ending.file()) > ending.size()) {
            folder.keepTail(ending.file(), ending.size(), context.clock().millis());
        }
        Manifest next = new Manifest(loaded.parts(), loaded.checkpoint(), RdbAofPrecedence.note(loaded.note(), folder));
        try (OpenFile file = folder.disk.open(ending.file(), ending.size())) {
            file.write(ByteBuffer.wrap(ending.seal()));
            file.sync();
        }
        if (next.last().isBase()) {
            next = next.plus(folder.increment(1));
            folder.disk.open(folder.path(next.last()), 0).close();
        }
        folder.replaceManifest(next); // Also when it is the same: the last server may have died before its sync.
        long size = Files.size(folder.path(next.last()));
        sizeAfterRewrite = folder.sizeOf(next.parts());
        sizeBeforeLog = sizeAfterRewrite - size;
        sizeOfBase = folder.sizeOf(next.parts().stream().filter(Part::isBase).toList());
        CheckpointFolder checkpoints = folder.readCheckpoints(next);
        checkpointed = checkpoints == null ? Set.of() : checkpoints.engines().keySet();
        attach(folder.disk.open(folder.path(next.last()), size), size);
        manifest = next;
        IoAction.runQuietly("delete unlisted append-only files", () -> folder.deleteUnlisted(List.of()));
    }

    /** Notes that the files in the AOF's folder were loaded, or that the loaded RDB file is known to supersede them. */
    void claimPresentFiles() {
        ownsPresentFiles = true;
    }

    /** Marks the AOF as outdated, because the data was replaced without being journalled. Needs the gate. */
    void invalidate() {
        context.jobs().cancel(this);
        manifest = null;
    }

    /** Stops following the journal, even if the last sync fails. Needs the gate. */
    void close() throws IOException {
        invalidate();
        try (AppendLog closing = log) {
            if (closing != null) {
                log = null;
            }
        }
    }

    @Override
    public Set<Integer> toCheckpoint() {
        // With the AOF off, a rewrite is an export, which should hold all data in a form that Redis reads.
        return context.settings().appendOnly.get() ? Checkpoints.possible(context.server()) : Set.of();
    }

    @Override
    public Job begin(DatasetImage image) throws IOException {
        folder.lock.acquire();
        setAsideForeignFiles();
        claimPresentFiles();
        folder.prepareAofFolder();
        Manifest present = folder.readManifest();
        for (Part part : present == null ? List.<Part>of() : present.parts()) {
            baseSequence = Math.max(baseSequence, part.isBase() ? part.sequence() : 0);
            incrementSequence = Math.max(incrementSequence, part.isBase() ? 0 : part.sequence());
        }
        // Only an RDB can hold function libraries for a server that has no command to load them.
        boolean asRdb = context.settings().rdbBase.get() || image.hasNamedStates();
        List<Part> parts = new ArrayList<>(List.of(folder.base(++baseSequence, asRdb)));
        List<String> note = isLive() ? requireNonNull(manifest).note() : List.of();
        if (context.settings().appendOnly.get()) {
            parts.add(folder.increment(++incrementSequence));
            switchTo(parts.get(1));
        }
        Checkpoints checkpoints = image.leftOut().isEmpty()
                ? null
                : Checkpoints.begin(
                        context.server().storage(),
                        image.leftOut(),
                        folder.disk,
                        folder.path(folder.checkpoint(baseSequence)));
        return new Rewrite(image, checkpoints, asRdb, parts, note);
    }

    private void setAsideForeignFiles() throws IOException {
        if (!ownsPresentFiles && Files.exists(folder.manifest)) {
            folder.setAside(folder.aofFolder, context.clock().millis());
        }
    }

    private void switchTo(Part increment) throws IOException {
        Manifest extended = isLive() ? requireNonNull(manifest).plus(increment) : null;
        if (extended != null) {
            sync();
        }
        OpenFile file = folder.disk.open(folder.path(increment), 0);
        try {
            if (extended != null) {
                folder.replaceManifest(extended);
            }
        } catch (IOException e) {
            file.close();
            throw e;
        }
        manifest = extended;
        sizeBeforeLog = extended == null ? 0 : size();
        AppendLog current = log;
        if (current == null) {
            attach(file, 0);
        } else {
            current.switchTo(file);
        }
    }

    private void attach(OpenFile file, long size) {
        AppendLog attached = new AppendLog(context.server(), file, size, this::policy, this::timestamp, onSync);
        attached.attach();
        log = attached;
    }

    private long timestamp() {
        return context.settings().timestamps.get() ? context.clock().millis() / 1000 : Timestamp.NONE;
    }

    private SyncPolicy policy() {
        boolean suspended =
                context.settings().noSyncOnRewrite.get() && !context.jobs().isIdle();
        return suspended ? SyncPolicy.NO : context.settings().syncPolicy.get();
    }

    private final class Rewrite implements Job {
        private final DatasetImage image;
        private final @Nullable Checkpoints checkpoints;
        private final boolean asRdb;
        private final List<Part> parts;
        private final List<String> note;
        private final Path base;

        Rewrite(
                DatasetImage image,
                @Nullable Checkpoints checkpoints,
                boolean asRdb,
                List<Part> parts,
                List<String> note) {
            this.image = image;
            this.checkpoints = checkpoints;
            this.asRdb = asRdb;
            this.parts = parts;
            this.note = note;
            this.base = folder.path(parts.get(0));
        }

        @Override
        public void write() throws IOException {
            try (OpenFile file = folder.disk.open(base, 0)) {
                if (asRdb) {
                    image.writeRdb(file, "aof-base", "1");
                } else {
                    image.writeCommands(file);
                }
            }
            if (checkpoints != null) {
                checkpoints.finish();
            }
        }

        @Override
        public void commit() throws IOException {
            Part checkpoint =
                    checkpoints == null ? null : folder.checkpoint(parts.get(0).sequence());
            Manifest next = new Manifest(parts, checkpoint, RdbAofPrecedence.note(note, folder));
            long baseSize = Files.size(base);
            folder.replaceManifest(next);
            sizeBeforeLog = baseSize;
            sizeOfBase = baseSize;
            checkpointed = image.leftOut();
            sizeAfterRewrite = size();
            AppendLog current = log;
            if (current != null && parts.size() > 1) {
                manifest = next;
                current.replaced();
            }
            IoAction.runQuietly("delete the replaced append-only files", () -> folder.deleteUnlisted(List.of()));
        }

        /** A commit that failed may have put its manifest on the disk, but the next rewrite extends the one before. */
        @Override
        public void abandon() throws IOException {
            if (checkpoints != null) {
                checkpoints.awaitEnd();
            }
            Manifest current = manifest;
            List<Part> spared = new ArrayList<>(current == null ? List.of() : current.entries());
            if (log != null) {
                spared.add(folder.increment(incrementSequence)); // The log's file is the newest, whoever made it.
            }
            folder.deleteUnlisted(spared);
        }
    }
}
