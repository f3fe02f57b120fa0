package io.mortise.persistence;

import io.mortise.spi.statistics.Counter;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Saves the RDB file, and knows when a save is due. */
final class RdbSaver implements Job.Factory {
    private static final String MISCONF = "MISCONF Redis is configured to save RDB snapshots, but it's currently unable"
            + " to persist to disk. Commands that may modify the data set are disabled, because this instance is"
            + " configured to report errors during writes if RDB snapshotting fails (stop-writes-on-bgsave-error"
            + " option). Please check the Redis logs for details about the RDB error.";

    private final PersistenceContext context;
    private final AppendOnlyFile appendOnly;
    private final SwitchableGuard writeGuard;
    private final JobHistory history;
    private volatile long savedAt;
    private volatile long savedChanges;

    RdbSaver(PersistenceContext context, AppendOnlyFile appendOnly) {
        this.context = context;
        this.appendOnly = appendOnly;
        this.writeGuard = SwitchableGuard.againstWrites(context.server(), this::refusal);
        this.history = new JobHistory("Saving the dump", context.clock(), this::followOutcome);
        this.savedAt = context.clock().millis();
    }

    @Override
    public JobHistory history() {
        return history;
    }

    /** When the last RDB file was saved, or else the server started, in Unix seconds. */
    long lastSave() {
        return savedAt / 1000;
    }

    /** How many RDB files this server has saved. */
    long saves() {
        return history.successes();
    }

    long unsavedChanges() {
        return context.server().statistics().total(Counter.KEYSPACE_CHANGES) - savedChanges;
    }

    /** Whether this server has saved an RDB file, and nothing has changed since. */
    boolean isCurrent() {
        return saves() > 0 && unsavedChanges() == 0;
    }

    /**
     * Whether a save rule applies. After a failure a save is always due, because writes may be refused until one
     * succeeds.
     */
    boolean isDue() {
        long age = (context.clock().millis() - savedAt) / 1000;
        return history.mayRetry()
                && context.settings().save.get().stream()
                        .anyMatch(rule -> history.failures() > 0
                                || (age >= rule.seconds() && unsavedChanges() >= rule.changes()));
    }

    @Override
    public Job begin(DatasetImage image) throws IOException {
        context.settings().requireRdbFileName();
        DataFolder folder = context.folder();
        folder.lock.acquire();
        return new Save(
                image,
                folder.nextRdbFile(image.isSnapshot()),
                appendOnly.stampForRdb(),
                context.server().statistics().total(Counter.KEYSPACE_CHANGES));
    }

    /** Whether writes are refused because the last save failed. Safe on any thread. */
    boolean refusesWrites() {
        return writeGuard.isActive() && refusal() != null;
    }

    private void followOutcome() {
        writeGuard.setActive(history.failures() > 0);
    }

    private @Nullable String refusal() {
        return context.settings().stopWrites.get() && context.settings().hasSaveRules() ? MISCONF : null;
    }

    private final class Save implements Job {
        private final DatasetImage image;
        private final Path next;
        private final String stamp;
        private final long changes;

        Save(DatasetImage image, Path next, String stamp, long changes) {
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
            context.folder().rdbOwnership.replace(next, context.clock().millis());
            savedAt = context.clock().millis();
            savedChanges = changes;
        }

        @Override
        public void abandon() throws IOException {
            context.folder().disk.delete(next);
        }
    }
}
