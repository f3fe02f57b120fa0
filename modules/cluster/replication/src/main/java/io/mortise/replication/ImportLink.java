package io.mortise.replication;

import io.mortise.api.bytes.Bytes;
import io.mortise.persistence.api.Persistence;
import io.mortise.replication.service.Replication.Address;
import io.mortise.replication.service.Replication.Role;
import io.mortise.spi.journal.Journal;
import io.mortise.spi.session.Worker;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread with which a shard's primary follows the source of a {@link ShardImport}. To the source it is a replica. On
 * a node that is not the primary, it waits.
 *
 * <p>The position in the source's stream is kept only in memory, and only while this node has been the primary without a
 * break. Otherwise the data may be ahead of or behind that position, and the link asks for a full sync.
 */
final class ImportLink {

    private static final Logger LOG = LoggerFactory.getLogger(ImportLink.class);
    private static final long FIRST_RETRY_MILLIS = 100;
    private static final long LONGEST_RETRY_MILLIS = 1000;

    /** A full sync costs the source a snapshot, so one that keeps failing is tried less often. */
    private static final long LONGEST_SYNC_RETRY_MILLIS = 30_000;

    private final RoleManager roles;
    private final ReplicationContext context;
    private final Thread thread = new Thread(this::run, "mortise-import");

    private volatile Address source;
    private volatile State state = State.CONNECTING;
    private volatile boolean cancelled;
    private volatile String lastError = "";
    private volatile @Nullable Position position;
    private volatile @Nullable PrimaryConnection connection;
    private volatile @Nullable FullSyncLoader fullSync;
    private long retryMillis = FIRST_RETRY_MILLIS;

    ImportLink(RoleManager roles, Address source) {
        this.roles = roles;
        this.source = source;
        ReplicationContext own = roles.context;
        // The source is in no cluster with this node, so the link has no supervisor whose identity it would announce.
        this.context = new ReplicationContext(own.server(), own.settings(), own.persistenceLookup(), Optional::empty);
    }

    void start() {
        thread.start();
    }

    Address source() {
        return source;
    }

    /** Keeps the position, from which a promoted replica of the old source can go on. Needs the gate. */
    void setSource(Address next) {
        if (!next.equals(source)) {
            source = next;
            interrupt();
        }
    }

    /** Needs the gate. */
    void cancel() {
        cancelled = true;
        interrupt();
    }

    boolean hasStopped() {
        return state == State.STOPPED;
    }

    boolean hasEnded() {
        return !thread.isAlive();
    }

    void awaitEnd() {
        ReplicationContext.join(thread);
    }

    /** Whether the data has all of that stream up to the offset, and this node's files have its full sync. */
    boolean hasReached(String id, long offset) {
        Position reached = validPosition();
        return reached != null && reached.id.equals(id) && reached.offset >= offset && !isSaving();
    }

    void report(BiConsumer<String, Object> fields) {
        Position reached = validPosition();
        FullSyncLoader sync = fullSync;
        State current = state == State.FOLLOWING && isSaving() ? State.SAVING : state;
        fields.accept("import_source", source.toString());
        fields.accept("import_state", current.name().toLowerCase(Locale.ROOT));
        fields.accept("import_replid", reached == null ? "" : reached.id);
        fields.accept("import_offset", reached == null ? -1 : reached.offset);
        fields.accept("import_sync_read_bytes", sync == null ? 0 : sync.readBytes());
        fields.accept("import_error", lastError);
    }

    private boolean isSaving() {
        return context.persistence().map(Persistence::holdsReplacedData).orElse(false);
    }

    /** A promotion gives this node's own stream a new id. */
    private @Nullable Position validPosition() {
        Position reached = position;
        return reached != null && isPrimary() && reached.ownId.equals(ownId()) ? reached : null;
    }

    private String ownId() {
        return roles.history.syncPoint().id();
    }

    private boolean isPrimary() {
        return roles.isLoaded() && roles.role() == Role.PRIMARY;
    }

    private void interrupt() {
        Optional.ofNullable(connection).ifPresent(PrimaryConnection::close);
        LockSupport.unpark(thread);
    }

    private void run() {
        while (!cancelled && state != State.STOPPED && !context.server().isStopping()) {
            if (isPrimary()) {
                attempt();
            } else {
                state = State.STANDBY;
                retryMillis = FIRST_RETRY_MILLIS;
            }
            LockSupport.parkNanos(cancelled ? 0 : TimeUnit.MILLISECONDS.toNanos(retryMillis));
        }
    }

    private void attempt() {
        state = State.CONNECTING;
        try (Worker worker = context.server().worker(Worker.Purpose.REPLICATION);
                PrimaryConnection opened = new PrimaryConnection(context, roles.replicas.received)) {
            connection = opened;
            step(worker, () -> {});
            opened.open(source, ServerIdentity.random().toString());
            sync(opened, worker);
            follow(opened, worker);
        } catch (CancellationException e) {
            LOG.debug("No longer importing from {}", source, e);
        } catch (StreamApplier.DivergenceException e) {
            stop(String.valueOf(e.getMessage()));
        } catch (FullSyncLoader.NoRoomException e) {
            stop(String.valueOf(e.getMessage()));
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            failed(PrimaryLink.describe(e, context));
        } finally {
            connection = null;
        }
    }

    private void stop(String reason) {
        lastError = reason.replaceAll("\\p{C}", "?");
        state = State.STOPPED;
        LOG.error("The import from {} has stopped until the next CLUSTER IMPORT FROM: {}", source, lastError);
    }

    private void failed(String error) {
        if (!cancelled && !error.equals(lastError)) {
            LOG.warn("No link to {}, the source of the import: {}", source, error);
        }
        lastError = error;
        retryMillis =
                Math.min(2 * retryMillis, state == State.SYNCING ? LONGEST_SYNC_RETRY_MILLIS : LONGEST_RETRY_MILLIS);
        state = State.CONNECTING;
    }

    private void sync(PrimaryConnection opened, Worker worker) throws IOException {
        Position known = validPosition();
        opened.send("PSYNC", known == null ? List.of("?", -1) : List.of(known.id, known.offset + 1));
        String answer = opened.input.line();
        Matcher full = PrimaryLink.FULL.matcher(answer);
        Matcher partial = PrimaryLink.PARTIAL.matcher(answer);
        if (full.matches()) {
            LOG.info("Importing a full copy from {}", source);
            FullSyncLoader sync = new FullSyncLoader(
                    context, roles.replicas, opened, worker, action -> step(worker, action), new ImportedData());
            position = null;
            fullSync = sync;
            state = State.SYNCING;
            sync.run(full.group(1), Long.parseLong(full.group(2)), false);
        } else if (partial.matches() && known != null) {
            LOG.info("The import from {} goes on from offset {}", source, known.offset);
            position = new Position(Objects.requireNonNullElse(partial.group(1), known.id), known.offset, known.ownId);
        } else {
            throw new IOException("the source refuses to sync: " + answer.replaceFirst("^-", ""));
        }
    }

    /** Ends only by an exception. */
    private void follow(PrimaryConnection opened, Worker worker) throws IOException {
        ReplicatedBatch batch = new ReplicatedBatch();
        state = State.FOLLOWING;
        lastError = "";
        retryMillis = FIRST_RETRY_MILLIS;
        acknowledge(opened);
        opened.beforeReading(() -> {
            boolean asked = batch.asksForAcknowledgement();
            if (!batch.isEmpty()) {
                StreamApplier.requireRoom(context);
                step(worker, () -> apply(batch, worker));
                batch.clear();
                Journal journal = context.server().journal();
                journal.requestDurability(journal.position());
            }
            if (asked || opened.isKeepAliveDue()) {
                acknowledge(opened);
            }
        });
        while (true) {
            batch.add(opened.input.request());
        }
    }

    private void acknowledge(PrimaryConnection opened) {
        opened.send("REPLCONF", "ACK", requirePosition().offset);
    }

    private void apply(ReplicatedBatch batch, Worker worker) {
        Position before = requirePosition();
        position = null; // If the batch fails half way, the data is at no position of the stream.
        BatchRunner.run(batch, worker, context);
        position = new Position(
                before.id,
                before.offset + batch.pieces().stream().mapToLong(Bytes::length).sum(),
                before.ownId);
    }

    private Position requirePosition() {
        Position reached = validPosition();
        if (reached == null) {
            throw new CancellationException();
        }
        return reached;
    }

    /** Runs the action under the gate. Throws if the link is cancelled, or if this node may no longer write. */
    private void step(Worker worker, Runnable action) {
        worker.exclusively(() -> {
            if (cancelled || !isPrimary() || context.server().isStopping()) {
                throw new CancellationException();
            }
            action.run();
        });
    }

    /** A full sync is not journalled, so this node's stream gets a new id, and its replicas take full syncs too. */
    private final class ImportedData implements FullSyncLoader.Destination {

        @Override
        public Map<String, Map<String, Bytes>> states(Map<String, Map<String, Bytes>> loaded) {
            Map<String, Map<String, Bytes>> states = new HashMap<>(loaded);
            states.put(
                    ShardImport.STATE, context.server().state(ShardImport.STATE).all());
            return states;
        }

        @Override
        public void dropped() {
            roles.history.changeId();
        }

        @Override
        public void loaded(ReplicationStream.SyncPoint syncPoint) {
            roles.history.changeId();
            position = new Position(syncPoint.id(), syncPoint.offset(), ownId());
        }
    }

    /** A place in the source's stream, and the id that this node's own stream had when it got there. */
    private record Position(String id, long offset, String ownId) {}

    /** Named as {@code INFO} shows them. */
    private enum State {
        /** This node is not its shard's primary. */
        STANDBY,
        CONNECTING,
        SYNCING,
        /** The link follows the stream, but this node's files do not hold the full sync yet. */
        SAVING,
        FOLLOWING,
        /** A command could not be applied, or the data does not fit. */
        STOPPED
    }
}
