package io.mortise.persistence;

import io.mortise.api.Saving;
import io.mortise.api.command.Call;
import io.mortise.api.command.Flag;
import io.mortise.api.setting.SettingException;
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

/** Decides when the files are written: by the rules, at a client's request, and before a stop. */
final class Keeper {
    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);
    private static final long TICK_MILLIS = 100;

    final Context context;
    final Progress progress;
    final AppendOnlyFile appendOnly;
    final Dumps dumps;
    final SyncWaits waits;
    private final Jobs jobs;
    private final Barrier loadingBarrier;
    private volatile boolean appendOnlyIsWhole;
    private volatile boolean held;
    private volatile boolean covered;
    private volatile long commitsWhenReplaced = -1;
    private long savesWhileOff;
    private final Supplier<Persistence.@Nullable Replicator> replicator;
    private final Set<Job.Kind> scheduled = ConcurrentHashMap.newKeySet();
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, task -> new Thread(task, "mortise-persistence"));

    Keeper(
            SystemServer server,
            PersistenceSettings settings,
            Disk disk,
            InstantSource clock,
            Supplier<Persistence.@Nullable Replicator> replicator) {
        this.replicator = replicator;
        DataFolder folder = new DataFolder(disk, server.settings().directory(), settings);
        this.jobs = new Jobs(server, settings, clock);
        this.context = new Context(server, settings, folder, jobs, clock);
        this.progress = new Progress(clock);
        this.waits = new SyncWaits(timer);
        this.appendOnly = new AppendOnlyFile(context, waits::review);
        this.dumps = new Dumps(context, appendOnly);
        this.loadingBarrier = new Barrier(
                server,
                attempt ->
                        attempt.command().has(Flag.LOADING) ? null : "LOADING Redis is loading the dataset in memory");
        timer.setRemoveOnCancelPolicy(true);
        timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Claims the folder, and keeps clients out until {@link #open}. */
    void claim() throws IOException {
        if (context.settings().hasSaveRules()) {
            context.settings().requireDumpName();
        }
        if (context.settings().isOn()) {
            context.folder().lock.acquire();
        } else {
            context.folder().lock.requireFree();
        }
        loadingBarrier.setRaised(true);
    }

    /** Loads the data, and lets clients in. See {@link Persistence#watch} for the watcher. */
    void open(Persistence.DataOpener opening, Consumer<Boolean> watcher) throws IOException {
        new Recovery(context, this).run(opening);
        covered = context.settings().isOn();
        watcher.accept(covered);
        LOG.info(context.settings().whatACrashLoses());
        context.underGate(() -> {
            progress.end();
            loadingBarrier.setRaised(false);
        });
        Future<?> unused = timer.scheduleWithFixedDelay(this::tick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
        Future<?> unusedWatch =
                timer.scheduleWithFixedDelay(() -> tell(watcher), TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Begins a job in the background, and tells whether it could. See {@link Jobs#start}. */
    boolean start(Job.Kind kind) throws IOException {
        try {
            if (held || !jobs.start(kind)) {
                return false;
            }
        } catch (IOException e) {
            scheduled.remove(kind);
            throw e;
        }
        scheduled.remove(kind);
        return true;
    }

    /** Has a job begin as soon as it can, in a step of its own. */
    void schedule(Job.Kind kind) {
        scheduled.add(kind);
        timer.execute(this::tick);
    }

    boolean isScheduled(Job.Kind kind) {
        return scheduled.contains(kind);
    }

    /** Saves the dump while all commands wait. Needs the gate. */
    void saveNow() throws IOException {
        if (held) {
            throw new IOException("the files keep the old data until a full sync has been loaded");
        }
        synchronized (jobs) {
            // A rewrite that founds the append-only file would claim to supersede this dump, but is older.
            if (!appendOnly.isLive() && jobs.cancel(appendOnly)) {
                schedule(appendOnly);
            }
            jobs.runNow(dumps);
        }
    }

    /** Follows a change of the setting {@code appendonly}. Needs the gate. */
    void switchAppending(boolean on) {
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
        LOG.info(context.settings().whatACrashLoses());
    }

    Optional<Persistence.Replicator> replicator() {
        return Optional.ofNullable(replicator.get());
    }

    /** Leaves the files to the old data until new ones are whole, so that a crash never mixes the two. Needs the gate. */
    void replaced() {
        synchronized (jobs) {
            hold();
            held = false;
            if (context.settings().appendOnly.get()) {
                schedule(appendOnly);
            } else if (context.settings().hasSaveRules()) {
                schedule(dumps);
            }
        }
    }

    /** Writes nothing more until {@link #replaced()}. Needs the gate. */
    void hold() {
        synchronized (jobs) {
            held = true;
            jobs.cancel(dumps);
            closeAppendOnly();
            appendOnlyIsWhole = false;
            commitsWhenReplaced = commits();
        }
    }

    /** See {@link Persistence#holdsReplacedData()}. */
    boolean holdsReplacedData() {
        return commits() == commitsWhenReplaced && context.settings().isOn();
    }

    boolean isHeld() {
        return held;
    }

    /** Keeps the old dump from bringing back what {@code FLUSHALL} has deleted. */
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
        schedule(dumps); // A dump from within a transaction would hold half of it.
    }

    /** Leaves files from which a start recovers everything. Data that is not loaded whole is never written. */
    void prepareToStop(Saving saving) throws IOException {
        if (isUnloaded()) {
            return;
        }
        synchronized (jobs) {
            try {
                if (appendOnly.needsFounding()) {
                    jobs.cancel(dumps);
                    jobs.runNow(appendOnly);
                }
                appendOnly.sync();
            } finally {
                if (saving == Saving.ALWAYS
                        || (saving == Saving.AS_CONFIGURED && context.settings().hasSaveRules())) {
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
        jobs.cancel(dumps);
        Action.tidily("close the append-only file", () -> context.underGate(this::closeAppendOnly));
        jobs.awaitIdle(0);
        if (coverage() == Persistence.Coverage.WHOLE) {
            replicator()
                    .map(Persistence.Replicator::bookmark)
                    .ifPresent(
                            text -> Action.tidily("write the bookmark", () -> Bookmark.write(context.folder(), text)));
        }
        loadingBarrier.setRaised(false);
        Action.tidily("release the data folder", context.folder().lock::close);
    }

    /** How the files stand to the data, after {@link #close()}. */
    Persistence.Coverage coverage() {
        if (isUnloaded()) {
            return Persistence.Coverage.UNLOADED;
        }
        return appendOnlyIsWhole || dumps.isCurrent() ? Persistence.Coverage.WHOLE : Persistence.Coverage.PARTIAL;
    }

    /** How many saves and rewrites have put their files in force. */
    private long commits() {
        return dumps.saves() + appendOnly.history().successes();
    }

    private boolean isUnloaded() {
        return held || progress.isLoading();
    }

    private void closeAppendOnly() {
        synchronized (jobs) {
            try {
                boolean wasLive = appendOnly.isLive();
                appendOnly.close();
                appendOnlyIsWhole = wasLive && context.settings().appendOnly.get();
            } catch (IOException e) {
                LOG.error("The last writes are missing from the append-only file: {}", e.toString());
                jobs.cancel(dumps); // Its stamp says that the append-only file holds all that it does.
            }
        }
        waits.review();
    }

    private void tell(Consumer<Boolean> watcher) {
        if (!context.settings().isOn()) {
            savesWhileOff = dumps.saves();
        }
        boolean isCovered =
                context.settings().isOn() && (covered || appendOnly.isLive() || dumps.saves() > savesWhileOff);
        if (isCovered != covered) {
            covered = isCovered;
            watcher.accept(isCovered);
        }
    }

    private void tick() {
        try {
            if (due() != null) {
                if (appendOnly.isLive()) {
                    // A rewrite begins with a sync, for which all commands wait. This one leaves it little to do.
                    Action.tidily("sync the append-only file", appendOnly::sync);
                }
                context.underGate(this::startDue);
            }
        } catch (IOException e) {
            LOG.debug("A job did not begin, as its history has logged", e);
        } catch (RuntimeException e) {
            LOG.error("A save or rewrite could not begin", e);
        }
    }

    private void startDue() throws IOException {
        Job.Kind kind = due();
        if (kind != null) {
            start(kind);
        }
    }

    private Job.@Nullable Kind due() {
        if (held || !jobs.isIdle() || context.server().isStopping()) {
            return null;
        }
        if (isScheduled(appendOnly) || (appendOnly.needsFounding() && appendOnly.isRewriteDue())) {
            return appendOnly;
        }
        boolean dumpIsOutdated =
                holdsReplacedData() && !context.settings().appendOnly.get();
        if (isScheduled(dumps)
                || dumps.isDue()
                || (dumpIsOutdated && dumps.history().mayRetry())) {
            return dumps;
        }
        return appendOnly.isRewriteDue() ? appendOnly : null;
    }
}
