package io.mortise.storage;

import io.mortise.api.engine.StorageEngine;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import io.mortise.spi.storage.Storage;
import io.mortise.spi.storage.StoreMigration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Migrates each database to the engine that the settings name, on a thread that exists only during the migration.
 *
 * <p>It works in rounds. Each round starts with the gate held, and compares the settings with the engines in use. So
 * swaps, flushes and further changes to the settings need no special handling. All databases switch in one step at the
 * end, so after a failure each is still on its old engine.
 *
 * <p>Its state changes only while the gate is held.
 */
final class EngineMigrator {

    private static final Logger LOG = LoggerFactory.getLogger(EngineMigrator.class);

    /**
     * Up to this many keys are copied with the gate held, so that frequent flushes cannot keep a migration from ending.
     */
    private static final int FEW_KEYS = 256;

    private static final long LOG_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final SystemServer server;
    private final Storage storage;
    private final EngineSettings engineSettings;
    private final List<StoreCopy> moves = new ArrayList<>();
    private EngineSettings.Assignment settled;
    private EngineSettings.Assignment planned;
    private boolean moving;
    private @Nullable String lastError;
    private long loggedAt;
    private volatile @Nullable Thread thread;
    private volatile boolean settingsChanged;
    private volatile boolean stopping;

    EngineMigrator(SystemServer server, EngineSettings engineSettings) {
        this.server = server;
        this.storage = server.storage();
        this.engineSettings = engineSettings;
        this.settled = engineSettings.assignment();
        this.planned = settled;
    }

    /** Starts a migration if a database is not on the engine that the settings name. Needs the gate. */
    void migrateIfNeeded() {
        if (moving || stopping) {
            settingsChanged = !planned.equals(engineSettings.assignment());
            return;
        }
        if (isSettled()) {
            settled = engineSettings.assignment();
            return;
        }
        moving = true;
        Thread migrator = new Thread(this::run, "mortise-mover");
        thread = migrator;
        migrator.start();
    }

    /** Abandons the running migration. The caller must hold no lock. */
    void stop() {
        stopping = true;
        Thread migrator = thread;
        try {
            if (migrator != null) {
                migrator.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The value of {@code storage-engine} when the last migration ended. */
    String reportedDefaultEngine() {
        // Reopened stores may still be on the engine of an earlier run.
        return IntStream.range(0, server.databaseCount())
                .filter(database -> !settled.overrides().containsKey(database))
                .mapToObj(database -> EngineSettings.nameOf(storage.engine(database)))
                .filter(engine -> moving && !engine.equals(settled.defaultEngine()))
                .findFirst()
                .orElse(settled.defaultEngine());
    }

    void report(BiConsumer<String, Object> fields) {
        fields.accept("storage_move_in_progress", moving ? 1 : 0);
        if (moving) {
            fields.accept("storage_move_keys_total", sum(move -> storage.size(move.migration.database())));
            fields.accept("storage_move_keys_copied", sum(StoreCopy::progress));
        }
        fields.accept("storage_move_last_status", lastError == null ? "ok" : "err");
        if (lastError != null) {
            fields.accept("storage_move_last_error", lastError.replaceAll("\\p{C}", " "));
        }
    }

    private boolean isSettled() {
        EngineSettings.Assignment wanted = engineSettings.assignment();
        return wanted.adjustedTo(server).equals(wanted);
    }

    private void run() {
        LOG.info("Moving data between engines");
        loggedAt = System.nanoTime();
        try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
            try {
                moveAll(worker);
            } catch (RuntimeException | Error e) {
                LOG.error("The move between engines failed, so the data stays where it is", e);
                worker.exclusively(() -> fallBack(e));
            }
        }
    }

    private void moveAll(Worker worker) {
        AtomicBoolean ended = new AtomicBoolean();
        while (true) {
            worker.exclusively(() -> ended.set(beginRound()));
            if (ended.get()) {
                return;
            }
            try {
                moves.forEach(move -> move.run(() -> pause(worker)));
            } catch (CancellationException e) {
                LOG.debug("Cut a round short, to look at the settings again", e);
            }
        }
    }

    /** Plans the remaining work, and returns true if the migration has ended. */
    private boolean beginRound() {
        if (stopping) {
            LOG.info("Abandoned the move between engines, since the server is stopping");
            end();
            return true;
        }
        settingsChanged = false;
        planned = engineSettings.assignment();
        plan();
        if (sum(move -> move.isScanned() ? 0 : storage.size(move.migration.database())) <= FEW_KEYS) {
            moves.forEach(StoreCopy::finishScan);
        }
        if (!moves.stream().allMatch(StoreCopy::isDone)) {
            return false;
        }
        long keys = sum(StoreCopy::copied);
        moves.forEach(move -> move.migration.complete());
        settled = engineSettings.assignment();
        lastError = null;
        end();
        LOG.info("Moved {} keys; each database is on the engine that the settings name", keys);
        return true;
    }

    private void plan() {
        BitSet running = new BitSet();
        for (StoreCopy move : List.copyOf(moves)) {
            int database = move.migration.database();
            if (database != StoreMigration.GONE && move.engine.equals(engineSettings.engine(storage, database))) {
                running.set(database);
            } else {
                moves.remove(move);
                move.close();
            }
        }
        for (int database = 0; database < server.databaseCount(); database++) {
            StorageEngine wanted = engineSettings.engine(storage, database);
            if (!running.get(database) && !wanted.equals(storage.engine(database))) {
                moves.add(new StoreCopy(storage, database, wanted));
            }
        }
    }

    private void pause(Worker worker) {
        if (stopping || settingsChanged) {
            throw new CancellationException();
        }
        if (System.nanoTime() - loggedAt > LOG_NANOS) {
            loggedAt = System.nanoTime();
            worker.exclusively(() -> LOG.info("Moving data between engines: {} keys so far", sum(StoreCopy::copied)));
        }
    }

    private void fallBack(Throwable cause) {
        lastError = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        end();
        settled = settled.adjustedTo(server);
        server.settings().change(engineSettings.values(settled));
    }

    private void end() {
        moves.forEach(StoreCopy::close);
        moves.clear();
        moving = false;
    }

    private long sum(ToLongFunction<StoreCopy> measure) {
        return moves.stream()
                .filter(move -> move.migration.database() != StoreMigration.GONE)
                .mapToLong(measure)
                .sum();
    }
}
