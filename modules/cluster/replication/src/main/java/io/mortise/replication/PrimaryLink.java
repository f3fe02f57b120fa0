package io.mortise.replication;

import static java.util.Objects.requireNonNull;

import io.mortise.persistence.api.Persistence;
import io.mortise.rdb.RdbException;
import io.mortise.replication.service.Replication.Address;
import io.mortise.replication.service.Replication.Role;
import io.mortise.spi.session.ClientRole;
import io.mortise.spi.session.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A replica's link to its primary: a thread that connects, syncs and applies the stream, and reconnects after a
 * failure.
 *
 * <p>The thread touches the data only in {@linkplain #step steps} under the gate, and it is cancelled under the gate.
 * So the code that cancels it need not wait for the thread to end.
 */
final class PrimaryLink {

    private static final Logger LOG = LoggerFactory.getLogger(PrimaryLink.class);
    static final Pattern FULL = Pattern.compile("\\+FULLRESYNC (\\p{XDigit}{40}) (\\d{1,18})");
    static final Pattern PARTIAL = Pattern.compile("\\+CONTINUE(?: (\\p{XDigit}{40}))?");
    private static final long FIRST_RETRY_MILLIS = 50;
    private static final long LONGEST_RETRY_MILLIS = 1000;

    /** A full sync costs the primary a snapshot, so one that keeps failing is tried less often. */
    private static final long LONGEST_SYNC_RETRY_MILLIS = 30_000;

    /** How long a replica that is full waits for room before it asks for a full sync. */
    private static final long ROOM_WAIT_MILLIS = 3000;

    final Address address;

    private final ReplicationContext context;
    private final Replicas replicas;
    private final SentinelWatch watch;
    private final ReplicationStream history;
    private final Thread thread = new Thread(this::run, "mortise-replica");
    private volatile boolean cancelled;
    private volatile boolean awaitsFirstSync;
    private volatile State state = State.CONNECT;
    private volatile @Nullable PrimaryConnection connection;
    private volatile @Nullable FullSyncLoader fullSync;
    private volatile @Nullable String lastError;
    private volatile @Nullable Long downSince;
    private @Nullable Consumer<Boolean> takeover;
    private @Nullable StreamApplier applier;
    private ReplicationStream.@Nullable SyncPoint requested;
    private boolean lackedRoom;
    private @Nullable Long outOfRoomSince;
    private long enteredAt;
    private long retryMillis = FIRST_RETRY_MILLIS;

    /**
     * @param takeover if not null, the other server is asked to become the primary. The callback is told, under the
     *     gate, whether it did.
     */
    PrimaryLink(
            ReplicationContext context,
            Replicas replicas,
            SentinelWatch watch,
            Address address,
            @Nullable Consumer<Boolean> takeover) {
        this.context = context;
        this.replicas = replicas;
        this.watch = watch;
        this.history = replicas.history;
        this.address = address;
        this.takeover = takeover;
    }

    void start() {
        thread.start();
    }

    /** Needs the gate. */
    void cancel() {
        cancelled = true;
        reconnect();
        LockSupport.unpark(thread);
    }

    /** What the handshake of the open connection has told. */
    Introduction introduction() {
        PrimaryConnection current = connection;
        return current == null ? Introduction.NONE : current.introduction();
    }

    /** Whether the link applies the primary's stream, even if the data of a full sync is not saved yet. */
    boolean isStreaming() {
        return state == State.CONNECTED;
    }

    /** Closes the connection, so that the link makes a new one. */
    void reconnect() {
        Optional.ofNullable(connection).ifPresent(PrimaryConnection::close);
    }

    boolean hasEnded() {
        return !thread.isAlive();
    }

    void awaitEnd() {
        ReplicationContext.join(thread);
    }

    /**
     * A full sync counts as under way until its data is in the files, so a crash after that brings no old data back.
     */
    State state() {
        State current = state;
        return current == State.CONNECTED && isSaving() ? State.SYNC : current;
    }

    /** Whether the link has never been up, and the primary has said that it cannot continue from this server's data. */
    boolean awaitsFirstSync() {
        return awaitsFirstSync;
    }

    boolean isLoading() {
        FullSyncLoader sync = fullSync;
        return sync != null && sync.isLoading();
    }

    void report(BiConsumer<String, Object> fields) {
        PrimaryConnection current = connection;
        FullSyncLoader sync = fullSync;
        Long since = downSince;
        boolean up = state() == State.CONNECTED;
        fields.accept("master_last_io_seconds_ago", up && current != null ? current.silentSeconds() : -1);
        if (sync != null) {
            sync.report(fields);
        }
        if (!up) {
            fields.accept(
                    "master_link_down_since_seconds", since == null ? -1 : ReplicationContext.secondsSince(since));
            fields.accept("master_link_stopped", state == State.STOPPED ? 1 : 0);
            String saving = state == State.CONNECTED ? "the synced data is not saved yet" : null;
            Optional.ofNullable(saving != null ? saving : lastError)
                    .ifPresent(error -> fields.accept("master_link_error", error));
        }
    }

    private boolean isSaving() {
        return context.persistence().map(Persistence::holdsReplacedData).orElse(false);
    }

    private void run() {
        try (Worker worker = context.server().worker(Worker.Purpose.NEW_WRITES)) {
            while (!cancelled && state != State.STOPPED && !context.server().isStopping()) {
                attempt();
                if (takeover != null) {
                    worker.exclusively(() -> endTakeover(false));
                }
                LockSupport.parkNanos(cancelled ? 0 : TimeUnit.MILLISECONDS.toNanos(retryMillis));
            }
        }
    }

    private void attempt() {
        try (Worker worker = context.server().worker(Worker.Purpose.REPLICATION);
                PrimaryConnection opened = new PrimaryConnection(context, replicas.received)) {
            connection = opened;
            step(worker, () -> requested = psyncPoint());
            state = State.CONNECTING;
            opened.open(address, watch.identity());
            AtomicReference<@Nullable String> refusal = new AtomicReference<>();
            step(worker, () -> refusal.set(watch.refusalToFollow(opened.introduction())));
            if (refusal.get() != null) {
                throw new IOException(refusal.get());
            }
            sync(opened, worker);
            follow(opened, worker);
        } catch (CancellationException e) {
            LOG.debug("No longer following {}", address, e);
        } catch (StreamApplier.DivergenceException e) {
            if (!e.isTemporary) {
                LOG.error("Replication has stopped until the next REPLICAOF: {}", lastError);
            }
        } catch (StreamApplier.OutOfRoomException e) {
            outOfRoomSince = Objects.requireNonNullElse(outOfRoomSince, ReplicationContext.now());
            linkFailed(e, State.CONNECT);
        } catch (IOException | UncheckedIOException e) {
            lackedRoom |= e instanceof FullSyncLoader.NoRoomException;
            linkFailed(e, State.CONNECT);
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.error("The link to {} failed", address, e);
            linkFailed(e, State.CONNECT);
        } finally {
            connection = null;
            fullSync = null;
            applier = null;
        }
    }

    /**
     * The sync point for {@code PSYNC}, or null to ask for a full sync. A replica that stays full needs a full sync,
     * because the deletes that would make room come after writes that it cannot apply.
     */
    private ReplicationStream.@Nullable SyncPoint psyncPoint() {
        ReplicationStream.SyncPoint syncPoint = history.offer();
        if (context.hasRoom()) {
            outOfRoomSince = null;
        }
        return outOfRoomSince != null && ReplicationContext.now() - outOfRoomSince > ROOM_WAIT_MILLIS
                ? null
                : syncPoint;
    }

    private void sync(PrimaryConnection opened, Worker worker) throws IOException {
        ReplicationStream.SyncPoint syncPoint = requested;
        List<Object> from = syncPoint == null ? List.of("?", -1) : List.of(syncPoint.id(), syncPoint.offset() + 1);
        opened.send("PSYNC", from, takeover == null ? List.of() : "FAILOVER");
        String answer = opened.input.line();
        Matcher full = FULL.matcher(answer);
        Matcher partial = PARTIAL.matcher(answer);
        if (full.matches()) {
            LOG.info("Primary {} sends a full sync", address);
            FullSyncLoader sync = new FullSyncLoader(context, replicas, opened, worker, action -> step(worker, action));
            step(worker, () -> {
                fullSync = sync;
                awaitsFirstSync = downSince == null;
                endTakeover(true);
                enter(State.SYNC);
            });
            sync.run(full.group(1), Long.parseLong(full.group(2)), lackedRoom);
            lackedRoom = false;
            outOfRoomSince = null;
        } else if (partial.matches() && syncPoint != null) {
            LOG.info("Primary {} goes on from offset {}", address, syncPoint.offset());
            step(worker, () -> {
                endTakeover(true);
                if (history.continueAs(Objects.requireNonNullElse(partial.group(1), syncPoint.id()))) {
                    replicas.dropAll("the stream has a new id");
                }
            });
        } else {
            throw new IOException("the primary refuses to sync: " + answer.replaceFirst("^-", ""));
        }
    }

    private void follow(PrimaryConnection opened, Worker worker) throws IOException {
        step(worker, () -> {
            applier = new StreamApplier(context, replicas, watch, opened, worker, action -> step(worker, action));
            worker.session().attributes().put("flags", "M");
            worker.session().setRole(ClientRole.PRIMARY);
            worker.registerAsClient(opened.remoteAddress(), opened.localAddress(), opened::close);
            fullSync = null;
            lastError = null;
            awaitsFirstSync = false;
            enter(State.CONNECTED);
            watch.linked(opened.introduction());
        });
        requireNonNull(applier).run();
    }

    /**
     * Runs the action under the gate. Throws if the link is cancelled, or if the server is stopping and may have saved.
     */
    private void step(Worker worker, Runnable action) {
        worker.exclusively(() -> {
            if (cancelled || context.server().isStopping()) {
                throw new CancellationException();
            }
            try {
                action.run();
            } catch (StreamApplier.DivergenceException e) {
                replicas.dropAll("this server cannot follow its primary");
                linkFailed(e, e.isTemporary ? State.CONNECT : State.STOPPED);
                throw e;
            }
        });
    }

    private void endTakeover(boolean accepted) {
        Consumer<Boolean> waiting = takeover;
        takeover = null;
        if (waiting != null && !cancelled) {
            waiting.accept(accepted);
        }
    }

    private void linkFailed(Throwable cause, State next) {
        String error = describe(cause, context);
        if (!cancelled && next != State.STOPPED && !error.equals(lastError)) {
            LOG.warn("No link to primary {}: {}", address, error);
        }
        lastError = error;
        if (state == State.CONNECTED) {
            downSince = ReplicationContext.now();
            retryMillis = ReplicationContext.now() - enteredAt > LONGEST_RETRY_MILLIS ? 0 : retryMillis;
        }
        long longest = state == State.SYNC ? LONGEST_SYNC_RETRY_MILLIS : LONGEST_RETRY_MILLIS;
        retryMillis = Math.max(FIRST_RETRY_MILLIS, Math.min(2 * retryMillis, longest));
        enter(next);
    }

    private void enter(State next) {
        boolean roleChanged = next.role != state.role;
        state = next;
        enteredAt = ReplicationContext.now();
        if (roleChanged && !cancelled) {
            context.notifySupervisor();
        }
    }

    /** One line that is safe for the log and for {@code INFO}. */
    static String describe(Throwable failure, ReplicationContext context) {
        Throwable cause =
                failure instanceof UncheckedIOException wrapped ? requireNonNull(wrapped.getCause()) : failure;
        if (cause instanceof RdbException damage && context.server().settings().hidesUserData()) {
            return "the snapshot cannot be loaded at offset " + damage.offset();
        }
        boolean hasClearMessage = cause.getMessage() != null && !(cause instanceof UnknownHostException);
        return (hasClearMessage ? String.valueOf(cause.getMessage()) : cause.toString()).replaceAll("\\p{C}", "?");
    }

    /** Named as {@code ROLE} shows them. */
    enum State {
        CONNECT(Role.DISCONNECTED),
        CONNECTING(Role.DISCONNECTED),
        SYNC(Role.SYNCING),
        CONNECTED(Role.CONNECTED),
        /** The replica has received a command that it cannot apply, and does not try again. */
        STOPPED(Role.DISCONNECTED);

        final Role role;

        State(Role role) {
            this.role = role;
        }
    }
}
