package io.mortise.replication;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.persistence.api.Persistence;
import io.mortise.replication.service.Replication;
import io.mortise.replication.service.Replication.Address;
import io.mortise.replication.service.Replication.Role;
import io.mortise.replication.service.Replication.Status;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds the server's role, which changes only under the gate. It also runs replication's periodic tasks. */
final class RoleManager {

    private static final Logger LOG = LoggerFactory.getLogger(RoleManager.class);
    private static final long TICK_MILLIS = 100;
    private static final int TICKS_PER_SECOND = 10;

    final ReplicationContext context;
    final Replicas replicas;
    final ReplicationStream history;
    final CoordinatedFailover failover;
    final ReplicationGuard guard;
    final SentinelWatch watch;

    private final SystemServer server;
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, task -> new Thread(task, "mortise-replication"));
    private final AtomicBoolean ticking = new AtomicBoolean();
    private final List<PrimaryLink> cancelled = new CopyOnWriteArrayList<>();
    private volatile @Nullable Subscription asReplica;
    private volatile @Nullable PrimaryLink primaryLink;
    private volatile @Nullable Subscription untilSaved;

    private volatile boolean loaded;
    private long ticks;

    RoleManager(ReplicationContext context, Replication service) {
        this.context = context;
        this.server = context.server();
        this.replicas = new Replicas(context);
        this.history = replicas.history;
        this.failover = new CoordinatedFailover(this);
        this.watch = new SentinelWatch(context, service, replicas, this::primaryLink);
        this.guard = new ReplicationGuard(context, replicas, this::role, watch);
    }

    /** Called when the data is loaded. Only then may the link to a primary start. */
    void open(@Nullable String bookmark) {
        loaded = true;
        if (bookmark != null) {
            history.restore(bookmark);
            startTimer();
        }
        Optional.ofNullable(primaryLink).ifPresent(PrimaryLink::start);
        reviewSettings();
    }

    boolean isLoaded() {
        return loaded;
    }

    boolean isReplica() {
        return asReplica != null;
    }

    @Nullable
    PrimaryLink primaryLink() {
        return primaryLink;
    }

    Role role() {
        PrimaryLink link = primaryLink;
        return link != null ? link.state().role : isReplica() ? Role.DISCONNECTED : Role.PRIMARY;
    }

    /** Whether a replica's data is not known to be its primary's. */
    boolean isUnsynced() {
        PrimaryLink link = primaryLink;
        return history.backlog() == null || (link != null && link.awaitsFirstSync());
    }

    /** A replica that has only lost its link stays ready while it serves stale data, as reads then still work. */
    @Nullable
    String notReadyReason() {
        PrimaryLink link = primaryLink;
        Role role = role();
        if (role == Role.PRIMARY || role == Role.CONNECTED) {
            return watch.notReadyReason();
        }
        if (watch.mayBeReplaced()) {
            return "this former primary waits for its sentinels, or for a sync with its successor";
        }
        if (link != null && link.isLoading()) {
            return "loading";
        }
        if (link != null && link.state() == PrimaryLink.State.STOPPED) {
            return "replication has stopped; see master_link_error in INFO";
        }
        if (isUnsynced()) {
            return "the replica has not synced with its primary";
        }
        return context.settings().servesStale.get() ? null : "MASTERDOWN The link with the primary is down";
    }

    Status status() {
        PrimaryLink link = primaryLink;
        ReplicationStream.SyncPoint syncPoint = history.syncPoint();
        return new Status(role(), link == null ? null : link.address, syncPoint.id(), syncPoint.offset());
    }

    /** Becomes a replica of that server, unless this server already is one. */
    void follow(Address address) {
        if (!follows(address)) {
            follow(address, null);
        }
    }

    boolean follows(Address address) {
        PrimaryLink link = primaryLink;
        return link != null && link.address.equals(address) && link.state() != PrimaryLink.State.STOPPED;
    }

    /** With a {@code takeover} callback, also asks that server to become the primary; see {@link PrimaryLink}. */
    void follow(Address address, @Nullable Consumer<Boolean> takeover) {
        LOG.info("Becoming a replica of {}", address);
        stepDown();
        PrimaryLink link = new PrimaryLink(context, replicas, watch, address, takeover);
        replacePrimaryLink(link);
        if (loaded) {
            link.start();
        }
    }

    void detach() {
        stepDown();
        replacePrimaryLink(null);
    }

    void promote() {
        Subscription role = asReplica;
        if (role == null) {
            return;
        }
        LOG.info("Becoming a primary, at offset {}", history.offset());
        history.lead();
        replicas.ackBarrier.lead();
        replicas.dropAll("the stream has a new id");
        replicas.restartBacklogTtl();
        role.close();
        asReplica = null;
        replacePrimaryLink(null);
        pauseWritesUntilLeaseEnds();
        if (loaded) {
            context.persistence().filter(Persistence::isSuspended).ifPresent(Persistence::dataReplaced);
            pauseWritesUntilSaved();
        }
    }

    /** Keeps this server's {@link LeasePromise}: the old primary may go on serving reads until then. */
    private void pauseWritesUntilLeaseEnds() {
        long millis = replicas.promise.remainingMillis();
        if (millis > 0) {
            LOG.info("Writes wait for {} ms, until the old primary's lease has ended", millis);
            Subscription pause = server.pauseClients(Command::mayWrite);

            CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(pause::close);
        }
    }

    /** After a full sync, a crash would restore the old data and lose later writes until the files are rewritten. */
    private void pauseWritesUntilSaved() {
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
        replicas.requestAcknowledgements();
        Subscription lease = replicas.ackBarrier.suspendLease();
        // They end in this order: the request for a new lease needs the stream, and reads need that request.
        List<Subscription> holds = List.of(
                history.pause(),
                lease == null ? () -> {} : lease,
                server.suspendExpiry(),
                server.pauseClients(lease == null ? RoleManager::mayReachReplicas : RoleManager::mayTouchData));
        AtomicBoolean closed = new AtomicBoolean();
        return () -> {
            if (!closed.getAndSet(true)) {
                holds.forEach(Subscription::close);
            }
        };
    }

    /** Completes when the replicas have everything, and this server has left any in-sync set that sentinels keep. */
    CompletableFuture<?> drain() {
        CompletableFuture<?> acknowledged = replicas.drain();
        CompletableFuture<?> drained = CompletableFuture.allOf(acknowledged, watch.drain());
        CompletableFuture<?> unused = drained.exceptionally(aborted -> {
            acknowledged.cancel(false);
            replicas.abortStop();
            watch.abortDrain();
            return null;
        });
        return drained;
    }

    /** Acts on the settings {@code min-replicas-*}. */
    void reviewSettings() {
        guard.review();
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

    /**
     * Stops the threads. The replication id and offset are kept, so that they can be saved. The caller must hold no
     * lock.
     */
    void close() {
        timer.shutdown();
        context.underGate(() -> {
            failover.end();
            replicas.ackBarrier.stepDown();
            watch.close();
            cancelPrimaryLink();
            history.stepDown();
        });
        cancelled.forEach(PrimaryLink::awaitEnd);
        replicas.close();
        try {
            timer.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        context.underGate(() -> {
            history.stopRecording();
            guard.close();
            resumeWrites();
            Optional.ofNullable(asReplica).ifPresent(Subscription::close);
        });
    }

    private void stepDown() {
        if (asReplica == null) {
            replicas.ackBarrier.stepDown();
            history.stepDown();
            asReplica = server.actAsReplica();
            server.sessions().all().forEach(this::unblock);
            resumeWrites();
            startTimer();
        }
    }

    /** Disconnects a blocked client, because the write that it waits for would now happen on another server. */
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

    private void replacePrimaryLink(@Nullable PrimaryLink next) {
        cancelPrimaryLink();
        primaryLink = next;
        if (!context.isSupervised()) {
            context.settings().notePrimary(next == null ? null : next.address);
        }
        guard.review();
        context.notifySupervisor();
    }

    private void cancelPrimaryLink() {
        PrimaryLink link = primaryLink;
        cancelled.removeIf(PrimaryLink::hasEnded);
        if (link != null) {
            link.cancel();
            cancelled.add(link);
        }
    }

    private static boolean mayReachReplicas(Command command, Arguments request) {
        return command.mayWrite(request) || command.name().endsWith("publish");
    }

    private static boolean mayTouchData(Command command, Arguments request) {
        return mayReachReplicas(command, request)
                || command.has(Flag.READ_ONLY)
                || !command.keySpecs().isEmpty();
    }

    private void tick() {
        try {
            if (++ticks % TICKS_PER_SECOND == 0) {
                everySecond(ticks / TICKS_PER_SECOND);
            }
            replicas.wake(); // Expiry, and clients that want no reply, write without asking the journal to secure it.
            replicas.ackBarrier.renewLease();
            watch.tick();
            if (guard.isOutOfDate()) {
                context.underGate(guard::review);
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
        replicas.all().forEach(ReplicaLink::checkLiveness);
        if (!replicas.all().isEmpty() && seconds % context.settings().pingPeriod.get() == 0) {
            history.ping();
        }
        Optional.ofNullable(history.backlog()).ifPresent(ReplicationBacklog::trim);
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
        return history.backlog() != null && !isReplica() && !context.isSupervised() && replicas.isBacklogTtlOver();
    }
}
