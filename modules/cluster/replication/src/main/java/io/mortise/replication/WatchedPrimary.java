package io.mortise.replication;

import io.mortise.api.Subscription;
import io.mortise.replication.service.InSyncSetTracker;
import io.mortise.replication.service.Replication;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One term of a primary under Sentinel. It runs the {@link InSyncSetTracker} whenever a sentinel polls, and pauses its
 * clients for a planned failover.
 */
final class WatchedPrimary {

    private static final Logger LOG = LoggerFactory.getLogger(WatchedPrimary.class);

    /** Sentinels poll ten times a second. After a longer gap than this, the primary itself may have been held up. */
    private static final long STALL_MILLIS = 400;

    /** How long replies may wait before the log says why. A dead replica is usually dropped sooner. */
    private static final long WARN_AFTER_MILLIS = 1500;

    private final Replication replication;
    private final AcknowledgementBarrier barrier;
    private final InSyncSetTracker tracker;
    private AgreedSet agreed;
    private long timeoutMillis = Long.MAX_VALUE;
    private long polledAt = ReplicationContext.now();
    private long leasedAt = polledAt;
    private boolean warned;
    private boolean ended;
    private @Nullable Subscription pause;
    private long pausedUntil;

    WatchedPrimary(Replication replication, AcknowledgementBarrier barrier, AgreedSet agreed) {
        this.replication = replication;
        this.barrier = barrier;
        this.agreed = agreed;
        this.tracker = new InSyncSetTracker(replication, ReplicationContext::now, this::await);
        tracker.resume(agreement());
    }

    /**
     * The members that the primary wants.
     *
     * @param revision that of the set which they are to replace
     */
    record Proposal(long revision, Set<String> replicas) {}

    synchronized void update(AgreedSet next) {
        if (!next.replicas().equals(agreed.replicas())) {
            LOG.info(
                    "The replicas in sync are now {}",
                    replication.replicas().stream()
                            .filter(replica -> next.replicas().contains(replica.identity()))
                            .map(Replication.Replica::address)
                            .toList());
        }
        agreed = next;
        await(tracker.awaited(agreement()));
    }

    /** @param downAfterMillis the silence after which the polling sentinel holds a primary to be down */
    synchronized @Nullable Proposal poll(long downAfterMillis) {
        long now = ReplicationContext.now();
        boolean stalled = now - polledAt > STALL_MILLIS;
        polledAt = now;
        timeoutMillis = downAfterMillis;
        Set<String> wanted = tracker.review(agreement(), downAfterMillis, stalled);
        return wanted == null ? null : new Proposal(agreed.revision(), wanted);
    }

    /** Pauses the clients for at most that long, or until the term ends. Needs the gate. */
    synchronized void pause(Supplier<Subscription> pauseClients, long millis) {
        pausedUntil = ReplicationContext.now() + millis;
        if (pause == null) {
            pause = pauseClients.get();
        }
    }

    synchronized boolean isPaused() {
        return pause != null;
    }

    synchronized void resume() {
        Optional.ofNullable(pause).ifPresent(Subscription::close);
        pause = null;
    }

    synchronized void tick() {
        long now = ReplicationContext.now();
        if (now >= pausedUntil) {
            resume();
        }
        if (!barrier.lacksLease()) {
            if (warned && replication.status().role() == Replication.Role.PRIMARY) {
                LOG.info("Replies no longer wait");
            }
            leasedAt = now;
            warned = false;
        } else if (!warned && now - leasedAt > WARN_AFTER_MILLIS) {
            warned = true;
            LOG.warn(
                    "Replies wait, because an in-sync replica does not answer and the sentinels have not agreed to drop it."
                            + " The last sentinel was heard {} ms ago. If the sentinels are down and will promote no replica, INSYNC RELEASE lets writes go on",
                    now - polledAt);
        }
    }

    /** From now on the term leaves the required replicas as they are. */
    synchronized void end() {
        ended = true;
        resume();
    }

    private void await(Set<String> identities) {
        if (!ended) {
            barrier.require(identities, timeoutMillis);
        }
    }

    private InSyncSetTracker.Agreement agreement() {
        Set<String> eligible = replication.replicas().stream()
                .filter(Replication.Replica::online)
                .map(Replication.Replica::identity)
                .collect(Collectors.toSet());
        return new InSyncSetTracker.Agreement(agreed.revision(), agreed.replicas(), eligible, Set.of());
    }
}
