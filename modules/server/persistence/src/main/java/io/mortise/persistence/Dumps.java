package io.mortise.persistence;

import io.mortise.spi.statistics.Counter;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Saves the dump, and knows when that is due. */
final class Dumps implements Job.Kind {
    private static final String MISCONF = "MISCONF Redis is configured to save RDB snapshots, but it's currently unable"
            + " to persist to disk. Commands that may modify the data set are disabled, because this instance is"
            + " configured to report errors during writes if RDB snapshotting fails (stop-writes-on-bgsave-error"
            + " option). Please check the Redis logs for details about the RDB error.";

    private final Context context;
    private final AppendOnlyFile appendOnly;
    private final Barrier barrier;
    private final History history;
    private volatile long savedAt;
    private volatile long savedChanges;

    Dumps(Context context, AppendOnlyFile appendOnly) {
        this.context = context;
        this.appendOnly = appendOnly;
        this.barrier = Barrier.againstWrites(context.server(), this::refusal);
        this.history = new History("Saving the dump", context.clock(), this::followOutcome);
        this.savedAt = context.clock().millis();
    }

    @Override
    public History history() {
        return history;
    }

    /** When the last dump was saved, or else the server started, in Unix seconds. */
    long lastSave() {
        return savedAt / 1000;
    }

    /** How many dumps this server has saved. */
    long saves() {
        return history.successes();
    }

    long unsavedChanges() {
        return context.server().statistics().total(Counter.KEYSPACE_CHANGES) - savedChanges;
    }

    /** Whether this server has saved a dump, and nothing has changed since. */
    boolean isCurrent() {
        return saves() > 0 && unsavedChanges() == 0;
    }

    /** Whether a rule asks for a dump. After a failure one is due anyway, since writes may be refused until it works. */
    boolean isDue() {
        long age = (context.clock().millis() - savedAt) / 1000;
        return history.mayRetry()
                && context.settings().save.get().stream()
                        .anyMatch(rule -> history.failures() > 0
                                || (age >= rule.seconds() && unsavedChanges() >= rule.changes()));
    }

    @Override
    public Job begin(Image image) throws IOException {
        context.settings().requireDumpName();
        DataFolder folder = context.folder();
        folder.lock.acquire();
        return new Save(
                image,
                folder.nextDump(image.isSnapshot()),
                appendOnly.stampForDump(),
                context.server().statistics().total(Counter.KEYSPACE_CHANGES));
    }

    /** Whether writes are refused because the last save failed. Safe from anywhere. */
    boolean refusesWrites() {
        return barrier.isRaised() && refusal() != null;
    }

    private void followOutcome() {
        barrier.setRaised(history.failures() > 0);
    }

    private @Nullable String refusal() {
        return context.settings().stopWrites.get() && context.settings().hasSaveRules() ? MISCONF : null;
    }

    private final class Save implements Job {
        private final Image image;
        private final Path next;
        private final String stamp;
        private final long changes;

        Save(Image image, Path next, String stamp, long changes) {
            this.image = image;
            this.next = next;
            this.stamp = stamp;
            this.changes = changes;
        }

        @Override
        public void write() throws IOException {
            try (OpenFile file = context.folder().disk.open(next, 0)) {
                image.writeRdb(file, RdbAofPrecedence.AUX_FIELD, stamp);
            }
        }

        @Override
        public void commit() throws IOException {
            if (RdbAofPrecedence.defersToAof(stamp)) {
                appendOnly.sync();
            }
            context.folder().dumpOwnership.replace(next, context.clock().millis());
            savedAt = context.clock().millis();
            savedChanges = changes;
        }

        @Override
        public void abandon() throws IOException {
            context.folder().disk.delete(next);
        }
    }
}
