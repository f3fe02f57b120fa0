package io.mortise.cluster;

import io.mortise.cluster.topology.ClusterException;
import io.mortise.cluster.topology.LeadershipChange;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.Shard;
import io.mortise.coordination.Member;
import io.mortise.replication.service.InSyncSetTracker;
import io.mortise.replication.service.Replication;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes on what a node does for its cluster before it stops, so that no client has to wait for a timeout. A primary has
 * an in-sync replica promoted, a replica leaves the in-sync set, and a voter gives its vote to a follower.
 */
final class ShutdownHandover {

    private static final Logger LOG = LoggerFactory.getLogger(ShutdownHandover.class);

    /** The wait for a step that only spares clients a short delay. */
    private static final Duration BRIEF = Duration.ofSeconds(3);

    private static final Duration OFFER_TIMEOUT = Duration.ofMillis(300);

    private final ClusterSettings settings;
    private final Replication replication;
    private final Member member;
    private final SlotTable table;
    private final ClusterBus bus;
    private final TopologyReconciler reconciler;
    private final TopologyChanges changes;
    private final InSyncBarrier barrier;
    private final NodeTasks tasks;

    ShutdownHandover(
            ClusterSettings settings,
            Replication replication,
            Member member,
            SlotTable table,
            ClusterBus bus,
            TopologyReconciler reconciler,
            TopologyChanges changes,
            InSyncBarrier barrier,
            NodeTasks tasks) {
        this.settings = settings;
        this.replication = replication;
        this.member = member;
        this.table = table;
        this.bus = bus;
        this.reconciler = reconciler;
        this.changes = changes;
        this.barrier = barrier;
        this.tasks = tasks;
    }

    /** Begins the handover. The future completes when that is done or has failed, and at the latest after the limit. */
    CompletableFuture<?> begin(Duration limit) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        if (limit.isZero() || member.leader() == null || !table.view().isTrusted()) {
            return CompletableFuture.completedFuture(false);
        }
        tasks.execute(() -> {
            try {
                if (table.view().leads()) {
                    promoteReplica(limit);
                } else {
                    // Replication tells the primary that this node is stopping.
                    tasks.until(
                            () -> !table.view().isInSync() || table.view().leads(),
                            BRIEF,
                            "ERR The primary has not dropped this replica from the in-sync set");
                }
            } catch (ClusterException e) {
                LOG.warn("The node stops without a handover: {}", e.error());
            } finally {
                CompletableFuture<?> unused =
                        (done.isDone() ? done : member.handOver()).thenRun(() -> done.complete(true));
            }
        });
        return done.completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** On a replica. */
    ClusterMessage answerOffer() {
        boolean accepts = !settings.noFailover.get();
        if (accepts) {
            LOG.info(
                    "The primary {} is stopping, and may have this node take over",
                    table.view().primary());
        }
        return new ClusterMessage.Done(accepts ? 1 : 0);
    }

    /**
     * The primary proposes the promotion itself. That is safe, because it waits for the replica until it has seen the
     * outcome, and it works with replicas of every version.
     */
    private void promoteReplica(Duration limit) {
        Node successor = table.view().inSyncReplicas().stream()
                .filter(this::isOnline)
                .filter(this::accepts)
                .findFirst()
                .orElse(null);
        if (successor == null) {
            return;
        }
        LOG.info("Handing over to {}, because this node is stopping", successor);
        ClusterBus.await(reconciler.pauseWrites(limit), limit, "ERR The primary cannot pause");
        barrier.await();
        Shard shard = table.view().shard();
        changes.commit(new LeadershipChange.Promote(successor.id(), shard.id(), shard.revision(), false));
    }

    private boolean isOnline(Node replica) {
        return InSyncSetTracker.acknowledgements(replication).containsKey(replica.identity());
    }

    /** Only a clear refusal counts: a replica of version 0.1.0 does not know the question. */
    private boolean accepts(Node replica) {
        return bus.ask(bus.addressOf(replica), new ClusterMessage.Offer())
                .handle((answer, failure) -> !new ClusterMessage.Done(0).equals(answer))
                .completeOnTimeout(true, OFFER_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
