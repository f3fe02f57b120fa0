package io.mortise.replication;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.persistence.api.Persistence;
import io.mortise.replication.service.Replication.Address;
import io.mortise.replication.service.Replication.Role;
import io.mortise.replication.service.Replication.Status;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's role, which changes under the gate, and the timer that runs once it takes part in replication. */
final class Node {

    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    private static final long TICK_MILLIS = 100;
    private static final int TICKS_PER_SECOND = 10;

    final Context context;
    final Replicas replicas;
    final History history;
    final Failover failover;
    final Refusals refusals;

    private final SystemServer server;
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, task -> new Thread(task, "mortise-replication"));
    private final AtomicBoolean ticking = new AtomicBoolean();
    private final List<Uplink> cancelled = new CopyOnWriteArrayList<>();
    private volatile @Nullable Subscription asReplica;
    private volatile @Nullable Uplink uplink;
    private volatile @Nullable Subscription untilSaved;
    private volatile boolean loaded;
    private long ticks;

    Node(Context context) {
        this.context = context;
        this.server = context.server();
        this.replicas = new Replicas(context);
        this.history = replicas.history;
        this.failover = new Failover(this);
        this.refusals = new Refusals(context, replicas, this::role);
    }

    /** The data is there, so a link can begin. */
    void open(@Nullable String bookmark) {
        loaded = true;
        if (bookmark != null) {
            history.restore(bookmark);
            startTimer();
        }
        Optional.ofNullable(uplink).ifPresent(Uplink::start);
        reviewSettings();
    }

    boolean isLoaded() {
        return loaded;
    }

    boolean isReplica() {
        return asReplica != null;
    }

    @Nullable
    Uplink uplink() {
        return uplink;
    }

    Role role() {
        Uplink link = uplink;
        return link != null ? link.state().role : isReplica() ? Role.DISCONNECTED : Role.PRIMARY;
    }

    /** Whether a replica's data is not known to be its primary's. */
    boolean isUnsynced() {
        Uplink link = uplink;
        return history.backlog() == null || (link != null && link.awaitsFirstSync());
    }

    /** A replica that has only lost its link stays ready while it serves stale data, as reads then still work. */
    @Nullable
    String notReadyReason() {
        Uplink link = uplink;
        Role role = role();
        if (role == Role.PRIMARY || role == Role.CONNECTED) {
            return null;
        }
        if (link != null && link.isLoading()) {
            return "loading";
        }
        if (link != null && link.state() == Uplink.State.STOPPED) {
            return "replication has stopped; see master_link_error in INFO";
        }
        if (isUnsynced()) {
            return "the replica has not synced with its primary";
        }
        return context.settings().servesStale.get() ? null : "MASTERDOWN The link with the primary is down";
    }

    Status status() {
        Uplink link = uplink;
        History.Place place = history.place();
        return new Status(role(), link == null ? null : link.address, place.id(), place.offset());
    }

    /** Follows the server, and tells whether that is news. */
    boolean follow(Address address) {
        Uplink link = uplink;
        if (link != null && link.address.equals(address) && link.state() != Uplink.State.STOPPED) {
            return false;
        }
        follow(address, null);
        return true;
    }

    /** See {@link Uplink} for the takeover. */
    void follow(Address address, @Nullable Consumer<Boolean> takeover) {
        LOG.info("Becoming a replica of {}", address);
        stepDown();
        Uplink link = new Uplink(context, replicas, address, takeover);
        replaceUplink(link);
        if (loaded) {
            link.start();
        }
    }

    void detach() {
        stepDown();
        replaceUplink(null);
    }

    void promote() {
        Subscription role = asReplica;
        if (role == null) {
            return;
        }
        LOG.info("Becoming a primary, at offset {}", history.offset());
        history.lead();
        replicas.quorum.lead();
        replicas.dropAll("the stream has a new id");
        replicas.expect();
        role.close();
        asReplica = null;
        replaceUplink(null);
        if (loaded) {
            context.persistence().filter(Persistence::isSuspended).ifPresent(Persistence::dataReplaced);
            parkWritesUntilSaved();
        }
    }

    /** After a full sync a crash brings back the old data, and none of the later writes, until the files are rewritten. */
    private void parkWritesUntilSaved() {
        if (isAofIncomplete()) {
            LOG.info("Writes wait until the append-only file has been rewritten");
            untilSaved = server.pauseClients(Command::mayWrite);
        }
    }

    private void resumeWrites() {
        Optional.ofNullable(untilSaved).ifPresent(Subscription::close);
        untilSaved = null;
    }

    private boolean mayResumeWrites() {
        return untilSaved != null && !isAofIncomplete();
    }

    private boolean isAofIncomplete() {
        return context.persistence().map(Persistence::isAofIncomplete).orElse(false);
    }

    Subscription pauseWrites() {
        replicas.ask();
        List<Subscription> holds =
                List.of(history.pause(), server.suspendExpiry(), server.pauseClients(Node::mayReachReplicas));
        AtomicBoolean closed = new AtomicBoolean();
        return () -> {
            if (!closed.getAndSet(true)) {
                holds.forEach(Subscription::close);
            }
        };
    }

    /** Acts on the settings {@code min-replicas-*}. */
    void reviewSettings() {
        refusals.review();
        if (context.settings().needsReplicas()) {
            startTimer();
        }
    }

    void startTimer() {
        if (!ticking.getAndSet(true)) {
            Future<?> unused =
                    timer.scheduleWithFixedDelay(this::tick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** Ends the threads. The history keeps its place, for the bookmark. Needs no lock held. */
    void close() {
        timer.shutdown();
        context.underGate(() -> {
            failover.end();
            replicas.quorum.stepDown();
            cancelUplink();
            history.stepDown();
        });
        cancelled.forEach(Uplink::awaitEnd);
        replicas.close();
        try {
            timer.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        context.underGate(() -> {
            history.stopRecording();
            refusals.close();
            resumeWrites();
            Optional.ofNullable(asReplica).ifPresent(Subscription::close);
        });
    }

    private void stepDown() {
        if (asReplica == null) {
            replicas.quorum.stepDown();
            history.stepDown();
            asReplica = server.actAsReplica();
            server.sessions().all().forEach(this::unblock);
            resumeWrites();
            startTimer();
        }
    }

    /** What a client waits for here would now happen on another server. */
    private void unblock(SystemSession session) {
        String name = session.lastCommand();
        Command command = name == null ? null : server.commands().declared().named(Bytes.of(name));
        if (command != null
                && command.has(Flag.BLOCKING)
                && session.unblock(
                        "UNBLOCKED force unblock from blocking operation, instance state changed (master -> replica?)")) {
            session.close();
        }
    }

    private void replaceUplink(@Nullable Uplink next) {
        cancelUplink();
        uplink = next;
        if (!context.isSupervised()) {
            context.settings().notePrimary(next == null ? null : next.address);
        }
        refusals.review();
        context.tellSupervisor();
    }

    private void cancelUplink() {
        Uplink link = uplink;
        cancelled.removeIf(Uplink::hasEnded);
        if (link != null) {
            link.cancel();
            cancelled.add(link);
        }
    }

    private static boolean mayReachReplicas(Command command, Arguments request) {
        return command.mayWrite(request) || command.name().endsWith("publish");
    }

    private void tick() {
        try {
            if (++ticks % TICKS_PER_SECOND == 0) {
                everySecond(ticks / TICKS_PER_SECOND);
            }
            replicas.wake(); // Expiry, and clients that want no reply, write without asking the journal to secure it.
            if (refusals.isOutOfDate()) {
                context.underGate(refusals::review);
            }
            if (mayResumeWrites()) {
                context.underGate(() -> {
                    if (mayResumeWrites()) {
                        resumeWrites();
                    }
                });
            }
            if (failover.isDue()) {
                context.underGate(failover::proceed);
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.error("Replication's timer failed", e);
        }
    }

    private void everySecond(long seconds) {
        replicas.all().forEach(Downlink::patrol);
        if (!replicas.all().isEmpty() && seconds % context.settings().pingPeriod.get() == 0) {
            history.ping();
        }
        Optional.ofNullable(history.backlog()).ifPresent(Backlog::trim);
        if (isBacklogUseless()) {
            context.underGate(() -> {
                if (isBacklogUseless()) {
                    LOG.info("Dropping the backlog, as no replica has come within repl-backlog-ttl");
                    history.abandon(history.offset());
                }
            });
        }
    }

    private boolean isBacklogUseless() {
        return history.backlog() != null && !isReplica() && !context.isSupervised() && replicas.haveLeftForGood();
    }
}
