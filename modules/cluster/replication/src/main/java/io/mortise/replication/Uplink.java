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
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A replica's link to its primary: a thread that connects, syncs and follows, and does so again when the link breaks.
 *
 * <p>It touches the data only in {@linkplain #step steps} under the gate, and is cancelled under the gate, so whoever
 * cancels it need not wait for the thread.
 */
final class Uplink {

    private static final Logger LOG = LoggerFactory.getLogger(Uplink.class);
    private static final Pattern FULL = Pattern.compile("\\+FULLRESYNC (\\p{XDigit}{40}) (\\d{1,18})");
    private static final Pattern PARTIAL = Pattern.compile("\\+CONTINUE(?: (\\p{XDigit}{40}))?");
    private static final long FIRST_RETRY_MILLIS = 50;
    private static final long LONGEST_RETRY_MILLIS = 1000;

    /** A full sync costs the primary a snapshot, so one that keeps failing is tried less often. */
    private static final long LONGEST_SYNC_RETRY_MILLIS = 30_000;

    /** How long a replica that is full waits for room before it asks for a full sync. */
    private static final long ROOM_WAIT_MILLIS = 3000;

    final Address address;

    private final Context context;
    private final Replicas replicas;
    private final History history;
    private final Thread thread = new Thread(this::run, "mortise-replica");
    private volatile boolean cancelled;
    private volatile boolean awaitsFirstSync;
    private volatile State state = State.CONNECT;
    private volatile @Nullable Wire wire;
    private volatile @Nullable FullSync fullSync;
    private volatile @Nullable String lastError;
    private volatile @Nullable Long downSince;
    private @Nullable Consumer<Boolean> takeover;
    private @Nullable Follower follower;
    private History.@Nullable Place offered;
    private boolean lackedRoom;
    private @Nullable Long outOfRoomSince;
    private long enteredAt;
    private long retryMillis = FIRST_RETRY_MILLIS;

    /** With a takeover, the other server is asked to become the primary; the takeover hears, under the gate, whether it did. */
    Uplink(Context context, Replicas replicas, Address address, @Nullable Consumer<Boolean> takeover) {
        this.context = context;
        this.replicas = replicas;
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
        Optional.ofNullable(wire).ifPresent(Wire::close);
        LockSupport.unpark(thread);
    }

    boolean hasEnded() {
        return !thread.isAlive();
    }

    void awaitEnd() {
        Context.join(thread);
    }

    /** A full sync counts as under way until its data is in the files, so a crash after that brings no old data back. */
    State state() {
        State current = state;
        return current == State.CONNECTED && isSaving() ? State.SYNC : current;
    }

    /** Whether the link has never been up, and the primary has said that it cannot go on from this server's data. */
    boolean awaitsFirstSync() {
        return awaitsFirstSync;
    }

    boolean isLoading() {
        FullSync sync = fullSync;
        return sync != null && sync.isLoading();
    }

    void report(BiConsumer<String, Object> fields) {
        Wire current = wire;
        FullSync sync = fullSync;
        Long since = downSince;
        boolean up = state() == State.CONNECTED;
        fields.accept("master_last_io_seconds_ago", up && current != null ? current.silentSeconds() : -1);
        if (sync != null) {
            sync.report(fields);
        }
        if (!up) {
            fields.accept("master_link_down_since_seconds", since == null ? -1 : Context.secondsSince(since));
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
                Wire opened = new Wire(context, replicas.received)) {
            wire = opened;
            step(worker, () -> offered = placeToOffer());
            state = State.CONNECTING;
            opened.open(address);
            sync(opened, worker);
            follow(opened, worker);
        } catch (CancellationException e) {
            LOG.debug("No longer following {}", address, e);
        } catch (Follower.DivergenceException e) {
            if (!e.isTemporary) {
                LOG.error("Replication has stopped until the next REPLICAOF: {}", lastError);
            }
        } catch (Follower.OutOfRoomException e) {
            outOfRoomSince = Objects.requireNonNullElse(outOfRoomSince, Context.now());
            broken(e, State.CONNECT);
        } catch (IOException | UncheckedIOException e) {
            lackedRoom |= e instanceof FullSync.NoRoomException;
            broken(e, State.CONNECT);
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.error("The link to {} failed", address, e);
            broken(e, State.CONNECT);
        } finally {
            wire = null;
            fullSync = null;
            follower = null;
        }
    }

    /**
     * Null asks for a full sync. A replica that stays full needs one: the deletes that would make room come after writes
     * that it cannot apply.
     */
    private History.@Nullable Place placeToOffer() {
        History.Place place = history.offer();
        if (context.hasRoom()) {
            outOfRoomSince = null;
        }
        return outOfRoomSince != null && Context.now() - outOfRoomSince > ROOM_WAIT_MILLIS ? null : place;
    }

    private void sync(Wire opened, Worker worker) throws IOException {
        History.Place place = offered;
        List<Object> from = place == null ? List.of("?", -1) : List.of(place.id(), place.offset() + 1);
        opened.send("PSYNC", from, takeover == null ? List.of() : "FAILOVER");
        String answer = opened.intake.line();
        Matcher full = FULL.matcher(answer);
        Matcher partial = PARTIAL.matcher(answer);
        if (full.matches()) {
            LOG.info("Primary {} sends a full sync", address);
            FullSync sync = new FullSync(context, replicas, opened, worker, action -> step(worker, action));
            step(worker, () -> {
                fullSync = sync;
                awaitsFirstSync = downSince == null;
                endTakeover(true);
                enter(State.SYNC);
            });
            sync.run(full.group(1), Long.parseLong(full.group(2)), lackedRoom);
            lackedRoom = false;
            outOfRoomSince = null;
        } else if (partial.matches() && place != null) {
            LOG.info("Primary {} goes on from offset {}", address, place.offset());
            step(worker, () -> {
                endTakeover(true);
                if (history.continueAs(Objects.requireNonNullElse(partial.group(1), place.id()))) {
                    replicas.dropAll("the stream has a new id");
                }
            });
        } else {
            throw new IOException("the primary refuses to sync: " + answer.replaceFirst("^-", ""));
        }
    }

    private void follow(Wire opened, Worker worker) throws IOException {
        step(worker, () -> {
            follower = new Follower(context, history, opened, worker, action -> step(worker, action));
            worker.session().attributes().put("flags", "M");
            worker.session().setRole(ClientRole.PRIMARY);
            worker.registerAsClient(opened.remoteAddress(), opened.localAddress(), opened::close);
            fullSync = null;
            lastError = null;
            awaitsFirstSync = false;
            enter(State.CONNECTED);
        });
        requireNonNull(follower).run();
    }

    /** A server that has saved for its stop must stay as it is, too. */
    private void step(Worker worker, Runnable action) {
        worker.exclusively(() -> {
            if (cancelled || context.server().isStopping()) {
                throw new CancellationException();
            }
            try {
                action.run();
            } catch (Follower.DivergenceException e) {
                replicas.dropAll("this server cannot follow its primary");
                broken(e, e.isTemporary ? State.CONNECT : State.STOPPED);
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

    private void broken(Throwable cause, State next) {
        String error = describe(cause);
        if (!cancelled && next != State.STOPPED && !error.equals(lastError)) {
            LOG.warn("No link to primary {}: {}", address, error);
        }
        lastError = error;
        if (state == State.CONNECTED) {
            downSince = Context.now();
            retryMillis = Context.now() - enteredAt > LONGEST_RETRY_MILLIS ? 0 : retryMillis;
        }
        long longest = state == State.SYNC ? LONGEST_SYNC_RETRY_MILLIS : LONGEST_RETRY_MILLIS;
        retryMillis = Math.max(FIRST_RETRY_MILLIS, Math.min(2 * retryMillis, longest));
        enter(next);
    }

    private void enter(State next) {
        boolean isNews = next.role != state.role;
        state = next;
        enteredAt = Context.now();
        if (isNews && !cancelled) {
            context.tellSupervisor();
        }
    }

    /** One line that is safe for the log and for {@code INFO}. */
    private String describe(Throwable failure) {
        Throwable cause =
                failure instanceof UncheckedIOException wrapped ? requireNonNull(wrapped.getCause()) : failure;
        if (cause instanceof RdbException damage && context.server().settings().hidesUserData()) {
            return "the snapshot cannot be loaded at offset " + damage.offset();
        }
        boolean speaksForItself = cause.getMessage() != null && !(cause instanceof UnknownHostException);
        return (speaksForItself ? String.valueOf(cause.getMessage()) : cause.toString()).replaceAll("\\p{C}", "?");
    }

    /** Named as {@code ROLE} shows them. */
    enum State {
        CONNECT(Role.DISCONNECTED),
        CONNECTING(Role.DISCONNECTED),
        SYNC(Role.SYNCING),
        CONNECTED(Role.CONNECTED),
        /** It has met a command that it cannot apply, and does not try again. */
        STOPPED(Role.DISCONNECTED);

        final Role role;

        State(Role role) {
            this.role = role;
        }
    }
}
