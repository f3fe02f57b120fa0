package io.mortise.replication;

import io.mortise.api.command.CommandException;
import io.mortise.persistence.api.Persistence;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The replicas of this server, which may itself be a replica, and the clients that wait for their acknowledgements. */
final class Replicas {

    private static final Logger LOG = LoggerFactory.getLogger(Replicas.class);
    private static final long FLUSH_MILLIS = 1000;

    /** How long after its drain a server that is still running is assumed to have given up the stop. */
    private static final long STOP_MILLIS = 2000;

    final ReplicationStream history;
    final AcknowledgementBarrier ackBarrier;
    final LeasePromise promise = new LeasePromise();

    /** The bytes that have come from this server's own primaries. */
    final LongAdder received = new LongAdder();

    private final ReplicationContext context;
    private final FullSyncScheduler scheduler;
    private final List<ReplicaLink> links = new CopyOnWriteArrayList<>();
    private final Set<Runnable> waiters = ConcurrentHashMap.newKeySet();
    private final LongAdder sent = new LongAdder();
    private volatile long lastLeftAt = ReplicationContext.now();
    private volatile long stoppingUntil = ReplicationContext.now();

    // They change under the gate.
    private long fullSyncs;
    private long partialSyncs;
    private long refusedPartialSyncs;

    Replicas(ReplicationContext context) {
        this.context = context;
        this.history = new ReplicationStream(context, this::wake);
        this.ackBarrier = new AcknowledgementBarrier(context.server().journal(), history, links, promise);
        this.scheduler = new FullSyncScheduler(context, history);
    }

    /** A live list, oldest first. */
    List<ReplicaLink> all() {
        return links;
    }

    /**
     * Makes the session a replica: by a partial sync if the backlog has the wanted sync point, else by a full sync.
     * Needs the gate.
     */
    void admit(SystemSession session, boolean acknowledges, ReplicationStream.@Nullable SyncPoint wanted) {
        ReplicaLink link = new ReplicaLink(session, acknowledges, context.settings(), sent, this::remove);
        if (link.wantsStream()) {
            history.record();
        }
        ReplicationBacklog.Reader reader =
                wanted == null || !link.wantsStream() ? null : history.resume(wanted.id(), wanted.offset());
        if (reader == null && !allowsFullSync(link.identity)) {
            throw new CommandException("NOMASTERLINK Can't give this replica a full sync while it counts as in sync");
        }
        links.stream()
                .filter(other -> !link.identity.isEmpty() && other.identity.equals(link.identity))
                .forEach(other -> other.drop("it has connected again"));
        link.open();
        links.add(link);
        if (reader != null) {
            LOG.info("Replica {} goes on from {} bytes behind", link.address, reader.unread());
            partialSyncs++;
            link.resume(reader, history.syncPoint().id());
        } else {
            LOG.info(
                    "Replica {} gets a full sync{}",
                    link.address,
                    wanted == null ? "" : ": its place is not in the backlog");
            fullSyncs++;
            refusedPartialSyncs += wanted == null ? 0 : 1;
            scheduler.serve(link);
        }
        context.notifySupervisor();
    }

    /** A full sync may drop a replica's data, so a server gets none while it, or its last process, could be promoted. */
    private boolean allowsFullSync(String identity) {
        return context.supervisor()
                .map(supervisor -> supervisor.allowsFullSync(identity))
                .orElseGet(() -> ackBarrier.required().stream()
                        .noneMatch(required -> ServerIdentity.isSameServer(required, identity)));
    }

    @Nullable
    ReplicaLink of(SystemSession session) {
        for (ReplicaLink link : links) {
            if (link.session.id() == session.id()) {
                return link;
            }
        }
        return null;
    }

    void acknowledge(ReplicaLink link, long applied, long synced) {
        boolean first = link.acknowledge(Math.min(applied, history.offset()), synced);
        ackBarrier.review();
        waiters.forEach(Runnable::run);
        if (synced >= 0) {
            context.persistence().ifPresent(Persistence::replicasAdvanced);
        }
        if (first) {
            context.notifySupervisor();
        }
    }

    int count(Predicate<ReplicaLink> test) {
        return (int) links.stream().filter(test).count();
    }

    int countGoodReplicas() {
        return count(link -> link.acknowledged() >= 0
                && link.lagSeconds() <= context.settings().maxLag.get());
    }

    /** Runs the check now, after each acknowledgement and when a replica goes, until the future is done. */
    void watch(Runnable check, CompletableFuture<?> until) {
        waiters.add(check);
        CompletableFuture<?> unused = until.whenComplete((result, failure) -> waiters.remove(check));
        check.run();
        requestAcknowledgements();
    }

    void requestAcknowledgements() {
        if (!links.isEmpty()) {
            history.askForAcknowledgement();
        }
    }

    void wake() {
        for (ReplicaLink link : links) {
            link.wake();
        }
    }

    void dropAll(String reason) {
        links.forEach(link -> link.drop(reason));
    }

    /** Whether no replica has been connected for longer than {@code repl-backlog-ttl}. */
    boolean isBacklogTtlOver() {
        long life = context.settings().backlogTtl.get();
        return links.isEmpty() && life > 0 && ReplicationContext.secondsSince(lastLeftAt) > life;
    }

    /** Whether this server has lately begun to shut down. */
    boolean isStopping() {
        return ReplicationContext.now() < stoppingUntil;
    }

    void abortStop() {
        stoppingUntil = ReplicationContext.now();
    }

    /** Restarts the {@code repl-backlog-ttl} period. */
    void restartBacklogTtl() {
        lastLeftAt = ReplicationContext.now();
    }

    /**
     * Completes once every replica has acknowledged the stream so far or has gone, or after {@code shutdown-timeout}.
     */
    CompletableFuture<?> drain() {
        long end = history.offset();
        long seconds = context.settings().shutdownTimeout.get();
        stoppingUntil = ReplicationContext.now() + TimeUnit.SECONDS.toMillis(seconds) + STOP_MILLIS;
        Predicate<ReplicaLink> lags = link -> link.hasYetToAcknowledge(end);
        if (seconds == 0 || count(lags) == 0) {
            return CompletableFuture.completedFuture(null);
        }
        LOG.info("Waiting up to {} s for {} replicas to acknowledge every write", seconds, count(lags));
        CompletableFuture<Boolean> caughtUp = new CompletableFuture<>();
        watch(
                () -> {
                    if (count(lags) == 0) {
                        caughtUp.complete(true);
                    }
                },
                caughtUp);
        CompletableFuture<?> unused = caughtUp.completeOnTimeout(false, seconds, TimeUnit.SECONDS)
                .thenRun(() -> links.stream()
                        .filter(lags)
                        .forEach(link -> LOG.warn(
                                "Replica {} has not acknowledged every write within shutdown-timeout", link.address)));
        return caughtUp;
    }

    /**
     * Gives the end of the stream a moment to go out, such as a last ping, which spares a full sync after a restart.
     */
    void flush() {
        long began = ReplicationContext.now();
        while (unsent() > 0 && ReplicationContext.now() - began < FLUSH_MILLIS) {
            wake();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
    }

    void reportStatistics(BiConsumer<String, Object> fields) {
        fields.accept("sync_full", fullSyncs);
        fields.accept("sync_partial_ok", partialSyncs);
        fields.accept("sync_partial_err", refusedPartialSyncs);
        fields.accept("total_net_repl_input_bytes", received.sum());
        fields.accept("total_net_repl_output_bytes", sent.sum());
    }

    void resetStatistics() {
        fullSyncs = 0;
        partialSyncs = 0;
        refusedPartialSyncs = 0;
        received.reset();
        sent.reset();
    }

    /** The caller must hold no lock. */
    void close() {
        dropAll("replication is stopping");
        scheduler.close();
    }

    private long unsent() {
        return links.stream()
                .filter(ReplicaLink::isStreaming)
                .mapToLong(link -> link.unread() + link.session.pendingOutput())
                .sum();
    }

    private void remove(ReplicaLink link) {
        LOG.info("Replica {} has gone", link.address);
        restartBacklogTtl();
        links.remove(link);
        waiters.forEach(Runnable::run);
        context.notifySupervisor();
    }
}
