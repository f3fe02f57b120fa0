package io.mortise.replication;

import io.mortise.persistence.api.Persistence;
import io.mortise.spi.journal.Journal;
import io.mortise.spi.session.Worker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Applies a primary's stream for the life of one connection. The requests of one socket read are applied in one step
 * under the gate, so the data and the offset change together.
 */
final class StreamApplier {

    private static final long DURABILITY_POLL_NANOS = TimeUnit.MICROSECONDS.toNanos(100);

    private final ReplicationContext context;
    private final Journal journal;
    private final ReplicationStream history;
    private final Replicas replicas;
    private final SentinelWatch watch;
    private final PrimaryConnection connection;
    private final Worker worker;
    private final Consumer<Runnable> step;
    private final ReplicatedBatch batch = new ReplicatedBatch();

    private Checkpoint applied;

    /** An older checkpoint than {@link #applied}, so that fsync can reach it while the stream keeps running. */
    private Checkpoint awaitingSync;

    private long synced = -1;

    /** In a cluster: true until this server's files hold the data of its full sync. Acknowledgements report it. */
    private boolean unsaved;

    private Set<AckFlag> sentFlags = Set.of();

    /**
     * Needs the gate.
     *
     * @param step runs an action under the gate, or throws if the server no longer follows this primary
     */
    StreamApplier(
            ReplicationContext context,
            Replicas replicas,
            SentinelWatch watch,
            PrimaryConnection connection,
            Worker worker,
            Consumer<Runnable> step) {
        this.context = context;
        this.journal = context.server().journal();
        this.replicas = replicas;
        this.history = replicas.history;
        this.watch = watch;
        this.connection = connection;
        this.worker = worker;
        this.step = step;
        this.applied = new Checkpoint(journal.position(), history.offset());
        this.awaitingSync = applied;
        this.unsaved = context.isSupervised();
        worker.session().select(history.syncPoint().database());
    }

    /** Ends only by an exception. */
    void run() throws IOException {
        acknowledge();
        connection.beforeReading(this::catchUp);
        while (true) {
            batch.add(connection.input.request());
        }
    }

    private void catchUp() throws IOException {
        boolean mustAcknowledge = batch.asksForAcknowledgement() || (!batch.isEmpty() && mayBeAwaited());
        if (!batch.isEmpty()) {
            requireRoom(context);
            step.accept(this::apply);
            batch.clear();
            awaitDurability(mustAcknowledge);
        }
        if (updateSyncedOffset() || mustAcknowledge || connection.isKeepAliveDue() || !flags().equals(sentFlags)) {
            acknowledge();
        }
    }

    /** The primary's writes bypass the guards, so the link is dropped instead when they cannot be stored. */
    static void requireRoom(ReplicationContext context) throws IOException {
        if (context.server().journal().isStalled()) {
            throw new IOException("the append-only file cannot be written");
        }
        if (!context.hasRoom()) {
            throw new OutOfRoomException();
        }
    }

    private void apply() {
        try {
            BatchRunner.run(batch, worker, context);
        } catch (DivergenceException e) {
            history.abandon(history.offset());
            throw e;
        }
        history.forward(batch.pieces(), worker.session().database());
        if (batch.leaseMillis() >= 0) {
            replicas.promise.make(batch.leaseMillis());
        }
        applied = new Checkpoint(journal.position(), history.offset());
    }

    /** Makes the applied writes as durable before an acknowledgement as they would be before a reply to a client. */
    private void awaitDurability(boolean waits) {
        while (journal.requestDurability(applied.position) < applied.position && waits && !journal.isStalled()) {
            LockSupport.parkNanos(DURABILITY_POLL_NANOS);
        }
    }

    /** Updates the fsynced offset, and returns whether it has changed. */
    private boolean updateSyncedOffset() {
        Persistence persistence = context.persistence().orElse(null);
        long before = synced;
        if (persistence != null && persistence.hasSynced(awaitingSync.position)) {
            synced = persistence.hasSynced(applied.position) ? applied.offset : awaitingSync.offset;
            awaitingSync = applied;
        }
        return synced != before;
    }

    /** Whether the primary's replies may wait for this replica, so that each batch has to be acknowledged at once. */
    private boolean mayBeAwaited() {
        return context.isSupervised() || watch.isActive() || replicas.promise.remainingMillis() > 0;
    }

    private Set<AckFlag> flags() {
        if (replicas.isStopping() && mayBeAwaited()) {
            // A cluster node of version 0.1.0 knows only the first, and drops the replica a second later.
            return EnumSet.of(AckFlag.UNSAVED, AckFlag.STOPPING);
        }
        unsaved = unsaved
                && context.persistence().map(Persistence::isAofIncomplete).orElse(false);
        if (unsaved) {
            return Set.of(AckFlag.UNSAVED);
        }
        return watch.isEligible(connection.introduction()) ? Set.of(AckFlag.ELIGIBLE) : Set.of();
    }

    private void acknowledge() {
        sentFlags = flags();
        List<Object> rest = new ArrayList<>();
        if (synced >= 0 && !sentFlags.contains(AckFlag.UNSAVED)) {
            rest.addAll(List.of("FACK", synced));
        }
        sentFlags.forEach(flag -> rest.addAll(List.of(flag.name(), 1)));
        connection.send("REPLCONF", "ACK", applied.offset, rest);
    }

    /** The same moment in this server's journal and in the stream. */
    private record Checkpoint(long position, long offset) {}

    /** There is no room for the next writes. None was begun, so the data still matches its offset. */
    static final class OutOfRoomException extends IOException {
        private static final long serialVersionUID = 1L;

        OutOfRoomException() {
            super("the Java heap or the storage engine has no room for the primary's writes");
        }
    }

    /** A write of the primary has failed here, so the data no longer matches the primary's. */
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
