package io.mortise.persistence;

import io.mortise.persistence.aof.AofCopy;
import io.mortise.persistence.aof.Manifest;
import io.mortise.persistence.aof.Manifest.Part;
import io.mortise.spi.io.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes the backups that clients ask for. A backup is an AOF without incremental files, in a folder that is named by its
 * time: a base file, and the checkpoints of the databases that have them.
 *
 * <p>The checkpoints are made in the data folder, where that takes a moment, and are then copied. So a slow backup disk
 * never holds up an engine's writes.
 */
final class Backups implements Job.Factory {

    private static final DateTimeFormatter NAME =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Pattern FINISHED = Pattern.compile("\\d{8}-\\d{6}\\.\\d{3}");

    private final PersistenceContext context;
    private final JobHistory history;
    private CompletableFuture<Path> next = new CompletableFuture<>();

    Backups(PersistenceContext context) {
        this.context = context;
        this.history = new JobHistory("The backup", context.clock(), () -> {});
    }

    /** The folder of the next backup to begin, once it is complete. Needs the gate. */
    CompletableFuture<Path> next() {
        return next;
    }

    @Override
    public JobHistory history() {
        return history;
    }

    @Override
    public Set<Integer> toCheckpoint() {
        return Checkpoints.possible(context.server());
    }

    @Override
    public Job begin(DatasetImage image) throws IOException {
        CompletableFuture<Path> result = next;
        next = new CompletableFuture<>();
        try {
            context.folder().lock.acquire();
            return new Backup(image, result);
        } catch (IOException | RuntimeException e) {
            result.completeExceptionally(e);
            throw e;
        }
    }

    private final class Backup implements Job {

        private final DataFolder folder = context.folder();
        private final Path directory = context.server().settings().directory();
        private final Path staging = directory.resolve("temp-backup");
        private final Path parent =
                directory.resolve(context.settings().backupFolder.get());
        private final Path target = parent.resolve(NAME.format(context.clock().instant()));
        private final Path unfinished = Path.of(target + ".unfinished");
        private final Part base = folder.base(1, true);
        private final Part checkpoint = folder.checkpoint(1);

        private final DatasetImage image;
        private final CompletableFuture<Path> result;
        private final @Nullable Checkpoints checkpoints;
        private IOException failure = new IOException("It was cancelled");

        Backup(DatasetImage image, CompletableFuture<Path> result) throws IOException {
            this.image = image;
            this.result = result;
            folder.disk.deleteFolder(staging);
            this.checkpoints = image.leftOut().isEmpty()
                    ? null
                    : Checkpoints.begin(
                            context.server().storage(),
                            image.leftOut(),
                            folder.disk,
                            staging.resolve(checkpoint.name()));
        }

        @Override
        public void write() throws IOException {
            try {
                folder.disk.createFolder(unfinished);
                try (OpenFile file = folder.disk.open(unfinished.resolve(base.name()), 0)) {
                    image.writeRdb(file, "aof-base", "1");
                }
                if (checkpoints != null) {
                    checkpoints.finish();
                    AofCopy.copyCheckpoints(staging, checkpoint, unfinished, latestBackup());
                    folder.disk.deleteFolder(staging);
                }
                Manifest manifest = new Manifest(List.of(base), checkpoints == null ? null : checkpoint, List.of());
                AofCopy.complete(unfinished.resolve(folder.manifest.getFileName()), manifest);
            } catch (IOException e) {
                failure = e;
                throw e;
            }
        }

        @Override
        public void commit() throws IOException {
            folder.disk.rename(unfinished, target);
            folder.disk.syncFolder(parent);
            result.complete(target);
        }

        @Override
        public void abandon() throws IOException {
            try {
                if (checkpoints != null) {
                    checkpoints.awaitEnd();
                }
                folder.disk.deleteFolder(staging);
                folder.disk.deleteFolder(unfinished);
            } finally {
                result.completeExceptionally(failure);
            }
        }

        private @Nullable Path latestBackup() throws IOException {
            return Folders.list(parent).stream()
                    .filter(entry -> FINISHED.matcher(parent.relativize(entry).toString())
                            .matches())
                    .reduce((earlier, later) -> later)
                    .orElse(null);
        }
    }
}
