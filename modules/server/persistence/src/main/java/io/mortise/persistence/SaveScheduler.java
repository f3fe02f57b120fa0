package io.mortise.persistence;

import io.mortise.api.Saving;
import io.mortise.api.command.Call;
import io.mortise.api.command.Flag;
import io.mortise.api.setting.SettingException;
import io.mortise.persistence.aof.CheckpointFolder;
import io.mortise.persistence.api.Persistence;
import io.mortise.spi.SystemServer;
import io.mortise.spi.io.FileErrors;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when the RDB file is saved and the AOF is rewritten: by the settings, at a client's request, and at shutdown.
 */
final class SaveScheduler {
    private static final Logger LOG = LoggerFactory.getLogger(SaveScheduler.class);
    private static final long TICK_MILLIS = 100;

    final PersistenceContext context;
    final LoadProgress progress;
    final AppendOnlyFile appendOnly;
    final RdbSaver rdbSaver;
    final Backups backups;
    final FlushHistory flushes;
    final WaitAofClients waits;
    private final JobRunner jobs;
    private final CheckpointPolicy checkpoints;
    private final SwitchableGuard loadingGuard;
    private volatile boolean appendOnlyIsWhole;
    private volatile boolean suspended;
    private volatile boolean covered;
    private volatile long commitsWhenReplaced = -1;
    private long savesWhileOff;
    private final Supplier<Persistence.@Nullable Replicator> replicator;
    private final Set<Job.Factory> scheduled = ConcurrentHashMap.newKeySet();
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, task -> new Thread(task, "mortise-persistence"));

    SaveScheduler(
            SystemServer server,
            PersistenceSettings settings,
            Disk disk,
            InstantSource clock,
            Supplier<Persistence.@Nullable Replicator> replicator) {
        this.replicator = replicator;
        DataFolder folder = new DataFolder(disk, server.settings().directory(), settings);
        this.jobs = new JobRunner(server, settings, clock);
        this.context = new PersistenceContext(server, settings, folder, jobs, clock);
        this.progress = new LoadProgress(clock);
        this.waits = new WaitAofClients(timer);
        this.appendOnly = new AppendOnlyFile(context, waits::recheck);
        this.checkpoints = new CheckpointPolicy(context, appendOnly);
        this.backups = new Backups(context);
        this.flushes = new FlushHistory(context, appendOnly);
        this.rdbSaver = new RdbSaver(context, appendOnly);
        this.loadingGuard = new SwitchableGuard(
                server,
                attempt ->
                        attempt.command().has(Flag.LOADING) ? null : "LOADING Redis is loading the dataset in memory");
        timer.setRemoveOnCancelPolicy(true);
        timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Locks the data folder, and refuses clients with {@code LOADING} until {@link #open}. */
    void claim() throws IOException {
        if (context.settings().hasSaveRules()) {
            context.settings().requireRdbFileName();
        }
        if (context.settings().isEnabled()) {
            context.folder().lock.acquire();
        } else {
            context.folder().lock.requireFree();
        }
        loadingGuard.setActive(true);
        restoreSeed();
    }

    /** Loads the data, and lets clients in. See {@link Persistence#watch} for the watcher. */
    void open(Persistence.DataOpener opening, Consumer<Boolean> watcher) throws IOException {
        new Recovery(context, this).run(opening);
        covered = context.settings().isEnabled();
        watcher.accept(covered);
        LOG.info(context.settings().durabilityNotice());
        context.withGate(() -> {
            flushes.setEnabled(context.settings().timestamps.get());
            progress.end();
            loadingGuard.setActive(false);
        });
        Future<?> unused = timer.scheduleWithFixedDelay(this::tick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
        Future<?> unusedWatch = timer.scheduleWithFixedDelay(
                () -> notifyWatcher(watcher), TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Begins a job in the background, and tells whether it could. See {@link JobRunner#start}. */
    boolean start(Job.Factory kind) throws IOException {
        try {
            if (suspended || !jobs.start(kind)) {
                return false;
            }
        } catch (IOException e) {
            scheduled.remove(kind);
            throw e;
        }
        scheduled.remove(kind);
        return true;
    }

    /** Schedules a job to start as soon as possible, outside the current transaction. */
    void schedule(Job.Factory kind) {
        scheduled.add(kind);
        timer.execute(this::tick);
    }

    /** Takes back a {@link #schedule}, and tells whether the job was still waiting. */
    boolean unschedule(Job.Factory kind) {
        return scheduled.remove(kind);
    }

    boolean isScheduled(Job.Factory kind) {
        return scheduled.contains(kind);
    }

    /** Saves the RDB file while all commands wait. Needs the gate. */
    void saveNow() throws IOException {
        if (suspended) {
            throw new IOException("the files keep the old data until a full sync has been loaded");
        }
        synchronized (jobs) {
            // A rewrite that creates the AOF would claim to supersede this RDB file, but has older data.
            if (!appendOnly.isLive() && jobs.cancel(appendOnly)) {
                schedule(appendOnly);
            }
            jobs.runNow(rdbSaver);
        }
    }

    /** Applies a change of the setting {@code appendonly}. Needs the gate. */
    void setAofEnabled(boolean on) {
        if (progress.isLoading()) {
            throw new SettingException("it can't be changed while the data loads");
        }
        synchronized (jobs) {
            if (on) {
                appendOnly.invalidate();
                schedule(appendOnly);
            } else {
                scheduled.remove(appendOnly);
                closeAppendOnly();
            }
        }
        LOG.info(context.settings().durabilityNotice());
    }

    Optional<Persistence.Replicator> replicator() {
        return Optional.ofNullable(replicator.get());
    }

    /**
     * Schedules new files. The old files stay until the new ones are complete, so a crash never mixes the two. Needs
     * the gate.
     */
    void dataReplaced() {
        synchronized (jobs) {
            suspend();
            suspended = false;
            if (context.settings().appendOnly.get()) {
                schedule(appendOnly);
            } else if (context.settings().hasSaveRules()) {
                schedule(rdbSaver);
            }
        }
    }

    /** Writes nothing more until {@link #dataReplaced()}. Needs the gate. */
    void suspend() {
        synchronized (jobs) {
            suspended = true;
            jobs.cancel(rdbSaver);
            closeAppendOnly();
            appendOnlyIsWhole = false;
            commitsWhenReplaced = commits();
        }
    }

    /** See {@link Persistence#holdsReplacedData()}. */
    boolean holdsReplacedData() {
        return commits() == commitsWhenReplaced && context.settings().isEnabled();
    }

    boolean isSuspended() {
        return suspended;
    }

    /** Keeps the old RDB file from bringing back what {@code FLUSHALL} has deleted. */
    void emptied(Call call) {
        if (isUnloaded() || !context.settings().hasSaveRules()) {
            return;
        }
        try {
            if (call.canBlock()) {
                saveNow();
                return;
            }
        } catch (IOException e) {
            LOG.error("Saving the dump after FLUSHALL failed: {}", FileErrors.describe(e));
        }
        schedule(rdbSaver); // An RDB file from within a transaction would hold half of it.
    }

    /** Leaves files from which a start recovers everything. Data that is not loaded whole is never written. */
    void prepareToStop(Saving saving) throws IOException {
        if (isUnloaded()) {
            return;
        }
        synchronized (jobs) {
            try {
                if (appendOnly.needsFirstRewrite()) {
                    jobs.cancel(rdbSaver);
                    jobs.runNow(appendOnly);
                }
                appendOnly.sync();
            } finally {
                if (saving == Saving.ALWAYS
                        || (saving == Saving.AS_CONFIGURED
                                && context.settings().hasSaveRules()
                                && !checkpointsReplaceSaves())) {
                    saveNow();
                }
            }
        }
    }

    /** Ends the threads, and releases the folder. */
    void close() {
        timer.shutdown();
        try {
            timer.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        jobs.cancel(backups);
        jobs.cancel(rdbSaver);
        IoAction.runQuietly("close the append-only file", () -> context.withGate(this::closeAppendOnly));
        jobs.awaitIdle(0);
        if (coverage() == Persistence.Coverage.WHOLE) {
            replicator()
                    .map(Persistence.Replicator::bookmark)
                    .ifPresent(text -> IoAction.runQuietly(
                            "write the bookmark", () -> ReplicationBookmark.write(context.folder(), text)));
        }
        loadingGuard.setActive(false);
        IoAction.runQuietly("release the data folder", context.folder().lock::close);
    }

    /** How much of the data the files hold, after {@link #close()}. */
    Persistence.Coverage coverage() {
        if (isUnloaded()) {
            return Persistence.Coverage.UNLOADED;
        }
        return appendOnlyIsWhole || rdbSaver.isCurrent() ? Persistence.Coverage.WHOLE : Persistence.Coverage.PARTIAL;
    }

    /** How many saves and rewrites have committed. */
    private long commits() {
        return rdbSaver.saves() + appendOnly.history().successes();
    }

    /** A checkpoint can only be opened with the seed that it was written with, which must be set before any key is hashed. */
    private void restoreSeed() {
        try {
            CheckpointFolder found =
                    context.folder().readCheckpoints(context.folder().readManifest());
            if (found != null) {
                context.server().storage().restoreSeed(found.seed());
            }
        } catch (IOException e) {
            LOG.debug("The checkpoints cannot be read, which loading reports if it needs them", e);
        }
    }

    /** The default save rules would dump data that may be far larger than memory every few minutes. */
    private boolean checkpointsReplaceSaves() {
        return appendOnly.isLive()
                && context.settings().save.text().equals(PersistenceSettings.DEFAULT_SAVE)
                && !checkpoints.databases().isEmpty();
    }

    private boolean isUnloaded() {
        return suspended || progress.isLoading();
    }

    private void closeAppendOnly() {
        synchronized (jobs) {
            try {
                boolean wasLive = appendOnly.isLive();
                appendOnly.close();
                appendOnlyIsWhole = wasLive && context.settings().appendOnly.get();
            } catch (IOException e) {
                LOG.error("The last writes are missing from the append-only file: {}", e.toString());
                jobs.cancel(rdbSaver); // Its stamp says that the AOF holds all that it does.
            }
        }
        waits.recheck();
    }

    private void notifyWatcher(Consumer<Boolean> watcher) {
        if (!context.settings().isEnabled()) {
            savesWhileOff = rdbSaver.saves();
        }
        boolean isCovered =
                context.settings().isEnabled() && (covered || appendOnly.isLive() || rdbSaver.saves() > savesWhileOff);
        if (isCovered != covered) {
            covered = isCovered;
            watcher.accept(isCovered);
        }
    }

    private void tick() {
        try {
            if (dueJob() != null) {
                if (appendOnly.isLive()) {
                    // A rewrite begins with a sync, for which all commands wait. This one leaves it little to do.
                    IoAction.runQuietly("sync the append-only file", appendOnly::sync);
                }
                context.withGate(this::startDue);
            }
        } catch (IOException e) {
            LOG.debug("A job did not begin, as its history has logged", e);
        } catch (RuntimeException e) {
            LOG.error("A save or rewrite could not begin", e);
        }
    }

    private void startDue() throws IOException {
        Job.Factory kind = dueJob();
        if (kind != null) {
            start(kind);
        }
    }

    private Job.@Nullable Factory dueJob() {
        if (suspended || !jobs.isIdle() || context.server().isStopping()) {
            return null;
        }
        if (isScheduled(appendOnly) || (appendOnly.needsFirstRewrite() && appendOnly.isRewriteDue())) {
            return appendOnly;
        }
        if (isScheduled(backups)) {
            return backups;
        }
        boolean rdbIsOutdated =
                holdsReplacedData() && !context.settings().appendOnly.get();
        if (isScheduled(rdbSaver)
                || (rdbSaver.isDue() && (rdbSaver.refusesWrites() || !checkpointsReplaceSaves()))
                || (rdbIsOutdated && rdbSaver.history().mayRetry())) {
            return rdbSaver;
        }
        return appendOnly.isRewriteDue() || checkpoints.isDue() ? appendOnly : null;
    }
}
