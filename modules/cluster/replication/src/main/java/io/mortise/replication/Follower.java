package io.mortise.replication;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.StoreFullException;
import io.mortise.persistence.api.Persistence;
import io.mortise.spi.journal.Journal;
import io.mortise.spi.session.Worker;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Applies a primary's stream for as long as one connection lasts. All that one read has brought is one step under the
 * gate, in which the data and the offset move together.
 */
final class Follower {

    private static final long SECURING_NANOS = TimeUnit.MICROSECONDS.toNanos(100);
    private static final int LONGEST_QUOTE = 200;
    private static final String OUT_OF_MEMORY = "OOM ";

    private final Context context;
    private final Journal journal;
    private final History history;
    private final Wire wire;
    private final Worker worker;
    private final Consumer<Runnable> step;
    private final Batch batch = new Batch();
    private int accepted;
    private @Nullable String fault;
    private Mark applied;

    /** An older mark than the last, which a sync can reach while the stream keeps running. */
    private Mark awaitingSync;

    private long synced = -1;

    /** Whether a cluster's primary has yet to be told that this server's files have caught up with a full sync. */
    private boolean unsaved;

    /** Needs the gate. The step runs an action under it, or throws if the server no longer follows this primary. */
    Follower(Context context, History history, Wire wire, Worker worker, Consumer<Runnable> step) {
        this.context = context;
        this.journal = context.server().journal();
        this.history = history;
        this.wire = wire;
        this.worker = worker;
        this.step = step;
        this.applied = new Mark(journal.position(), history.offset());
        this.awaitingSync = applied;
        this.unsaved = context.isSupervised();
        worker.session().select(history.place().database());
    }

    /** Ends only by an exception. */
    void run() throws IOException {
        acknowledge();
        wire.beforeReading(this::catchUp);
        while (true) {
            batch.add(wire.intake.request());
        }
    }

    private void catchUp() throws IOException {
        boolean isAsked = batch.asksForAcknowledgement() || (!batch.isEmpty() && context.isSupervised());
        if (!batch.isEmpty()) {
            requireRoom();
            step.accept(this::apply);
            batch.clear();
            secure(isAsked);
        }
        if (noteSync() || isAsked || wire.isTimeToSpeak()) {
            acknowledge();
        }
    }

    /** No guard stops the primary's writes, so it is the link that waits. */
    private void requireRoom() throws IOException {
        if (journal.isStalled()) {
            throw new IOException("the append-only file cannot be written");
        }
        if (!context.hasRoom()) {
            throw new OutOfRoomException();
        }
    }

    private void apply() {
        accepted = 0;
        try {
            worker.runAll(batch.requests(), this::accepts);
        } catch (StoreFullException | OutOfMemoryError e) {
            fault = OUT_OF_MEMORY + e;
        } catch (RuntimeException e) {
            fault = e.toString();
        }
        if (fault != null) {
            history.abandon(history.offset());
            throw new DivergenceException(
                    "cannot apply the primary's '"
                            + shorten(batch.requests().get(accepted).get(0)) + "': "
                            + context.server().settings().forLog(fault),
                    fault.startsWith(OUT_OF_MEMORY));
        }
        history.forward(batch.pieces(), worker.session().database());
        applied = new Mark(journal.position(), history.offset());
    }

    /** A primary sends only what has worked there, so any error means that the two differ. */
    private boolean accepts(Bytes reply) {
        Bytes error = Batch.errorIn(reply);
        if (error != null) {
            fault = shorten(error).replaceFirst(", with args.*", "");
            return false;
        }
        accepted++;
        return true;
    }

    /** What is acknowledged is as safe here as a reply to a client would be. */
    private void secure(boolean waits) {
        while (journal.requestDurability(applied.position) < applied.position && waits && !journal.isStalled()) {
            LockSupport.parkNanos(SECURING_NANOS);
        }
    }

    /** Tells whether more of the stream is synced than the primary knows. */
    private boolean noteSync() {
        Persistence persistence = context.persistence().orElse(null);
        long before = synced;
        if (persistence != null && persistence.hasSynced(awaitingSync.position)) {
            synced = persistence.hasSynced(applied.position) ? applied.offset : awaitingSync.offset;
            awaitingSync = applied;
        }
        return synced != before;
    }

    private void acknowledge() {
        unsaved = unsaved
                && context.persistence().map(Persistence::isAofIncomplete).orElse(false);
        List<Object> rest = unsaved ? List.of("UNSAVED", 1) : synced < 0 ? List.of() : List.of("FACK", synced);
        wire.send("REPLCONF", "ACK", applied.offset, rest);
    }

    private static String shorten(Bytes text) {
        return text.slice(0, Math.min(text.length(), LONGEST_QUOTE)).toString();
    }

    /** The same moment in this server's journal and in the stream. */
    private record Mark(long position, long offset) {}

    /** The next writes were not begun, so the data still has its place in the stream. */
    static final class OutOfRoomException extends IOException {
        private static final long serialVersionUID = 1L;

        OutOfRoomException() {
            super("the Java heap or the storage engine has no room for the primary's writes");
        }
    }

    /** The data can no longer follow the primary's. */
    static final class DivergenceException extends RuntimeException {

        private static final long serialVersionUID = 1L;

        /** Whether the cause is a lack of memory, which a later full sync need not meet again. */
        final boolean isTemporary;

        DivergenceException(String reason, boolean isTemporary) {
            super(reason);
            this.isTemporary = isTemporary;
        }
    }
}
