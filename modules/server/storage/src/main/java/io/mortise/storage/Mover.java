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
 * Brings each database to the engine that the settings name, on a thread that lives for as long as that takes.
 *
 * <p>It works in rounds. A round begins under the gate, by comparing the settings with where the databases are, so
 * swaps, flushes and further changes of the settings need no handling of their own. All databases change over in one
 * step at the end, so a failure leaves every one where it was.
 *
 * <p>Its state changes under the gate.
 */
final class Mover {

    private static final Logger LOG = LoggerFactory.getLogger(Mover.class);

    /** So few keys are copied under the gate, so that frequent flushes cannot keep a move from its end. */
    private static final int FEW_KEYS = 256;

    private static final long LOG_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final SystemServer server;
    private final Storage storage;
    private final Layout layout;
    private final List<Move> moves = new ArrayList<>();
    private Layout.Choice settled;
    private Layout.Choice planned;
    private boolean moving;
    private @Nullable String lastError;
    private long loggedAt;
    private volatile @Nullable Thread thread;
    private volatile boolean settingsChanged;
    private volatile boolean stopping;

    Mover(SystemServer server, Layout layout) {
        this.server = server;
        this.storage = server.storage();
        this.layout = layout;
        this.settled = layout.choice();
        this.planned = settled;
    }

    /** Has the databases brought to where the settings want them. Needs the gate. */
    void review() {
        if (moving || stopping) {
            settingsChanged = !planned.equals(layout.choice());
            return;
        }
        if (isSettled()) {
            settled = layout.choice();
            return;
        }
        moving = true;
        Thread mover = new Thread(this::run, "mortise-mover");
        thread = mover;
        mover.start();
    }

    /** Abandons the move under way. Needs no lock held. */
    void stop() {
        stopping = true;
        Thread mover = thread;
        try {
            if (mover != null) {
                mover.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The value that {@code storage-engine} had when the databases were last where the settings wanted them. */
    String standardEngine() {
        // Reopened stores may still be on the engine of an earlier run.
        return IntStream.range(0, server.databaseCount())
                .filter(database -> !settled.exceptions().containsKey(database))
                .mapToObj(database -> Layout.nameOf(storage.engine(database)))
                .filter(engine -> moving && !engine.equals(settled.standard()))
                .findFirst()
                .orElse(settled.standard());
    }

    void report(BiConsumer<String, Object> fields) {
        fields.accept("storage_move_in_progress", moving ? 1 : 0);
        if (moving) {
            fields.accept("storage_move_keys_total", sum(move -> storage.size(move.handover.database())));
            fields.accept("storage_move_keys_copied", sum(Move::progress));
        }
        fields.accept("storage_move_last_status", lastError == null ? "ok" : "err");
        if (lastError != null) {
            fields.accept("storage_move_last_error", lastError.replaceAll("\\p{C}", " "));
        }
    }

    private boolean isSettled() {
        Layout.Choice wanted = layout.choice();
        return wanted.fittedTo(server).equals(wanted);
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

    /** Plans what is left to do, and tells whether that is nothing. */
    private boolean beginRound() {
        if (stopping) {
            LOG.info("Abandoned the move between engines, since the server is stopping");
            end();
            return true;
        }
        settingsChanged = false;
        planned = layout.choice();
        plan();
        if (sum(move -> move.hasWalked() ? 0 : storage.size(move.handover.database())) <= FEW_KEYS) {
            moves.forEach(Move::hurry);
        }
        if (!moves.stream().allMatch(Move::isDone)) {
            return false;
        }
        long keys = sum(Move::copied);
        moves.forEach(move -> move.handover.complete());
        settled = layout.choice();
        lastError = null;
        end();
        LOG.info("Moved {} keys; each database is on the engine that the settings name", keys);
        return true;
    }

    private void plan() {
        BitSet underWay = new BitSet();
        for (Move move : List.copyOf(moves)) {
            int database = move.handover.database();
            if (database != StoreMigration.GONE && move.engine.equals(layout.engine(storage, database))) {
                underWay.set(database);
            } else {
                moves.remove(move);
                move.close();
            }
        }
        for (int database = 0; database < server.databaseCount(); database++) {
            StorageEngine wanted = layout.engine(storage, database);
            if (!underWay.get(database) && !wanted.equals(storage.engine(database))) {
                moves.add(new Move(storage, database, wanted));
            }
        }
    }

    private void pause(Worker worker) {
        if (stopping || settingsChanged) {
            throw new CancellationException();
        }
        if (System.nanoTime() - loggedAt > LOG_NANOS) {
            loggedAt = System.nanoTime();
            worker.exclusively(() -> LOG.info("Moving data between engines: {} keys so far", sum(Move::copied)));
        }
    }

    private void fallBack(Throwable cause) {
        lastError = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        end();
        settled = settled.fittedTo(server);
        server.settings().change(layout.values(settled));
    }

    private void end() {
        moves.forEach(Move::close);
        moves.clear();
        moving = false;
    }

    private long sum(ToLongFunction<Move> measure) {
        return moves.stream()
                .filter(move -> move.handover.database() != StoreMigration.GONE)
                .mapToLong(measure)
                .sum();
    }
}
