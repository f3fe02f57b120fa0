package io.mortise.cluster;

import io.mortise.cluster.topology.LeadershipChange;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.TopologyChange;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a replica proposes its own promotion. After proposing, the replica must acknowledge nothing until the
 * shard's revision has changed, because the proposal may still reach the log. If the promotion is no longer needed, the
 * replica proposes a withdrawal, which changes the revision.
 */
final class FailoverCandidacy {

    private static final Logger LOG = LoggerFactory.getLogger(FailoverCandidacy.class);

    /** How long a {@code CLUSTER FAILOVER} stays in force. */
    private static final long REQUEST_MILLIS = 5000;

    /** The head start of a replica with a higher offset. Promoting that replica spares it a full sync. */
    private static final long HEAD_START_MILLIS = 250;

    private final ClusterSettings settings;
    private final NodeHealth health;

    private volatile @Nullable ManualRequest requested;

    /** The shard as it was when the promotion was proposed, or null if no proposal is open. */
    private @Nullable Shard proposedOn;

    private String watched = "";
    private long watchedSince;
    private long ledUntil;

    FailoverCandidacy(ClusterSettings settings, NodeHealth health) {
        this.settings = settings;
        this.health = health;
    }

    /** Requests a promotion, for {@code CLUSTER FAILOVER}. Any thread may call this. */
    void request(boolean allowDataLoss, String client) {
        requested = new ManualRequest(allowDataLoss, client, health.now() + REQUEST_MILLIS);
    }

    /** Forgets the candidacy, because this node is now the primary. */
    void end() {
        requested = null;
        proposedOn = null;
        watched = "";
    }

    /** Returns the change to propose after the link to the primary is closed, or null to keep following the primary. */
    @Nullable
    TopologyChange review(ClusterView view) {
        Shard shard = view.shard();
        if (proposedOn != null && (!proposedOn.id().equals(shard.id()) || proposedOn.revision() != shard.revision())) {
            proposedOn = null;
        }
        ManualRequest request = requested;
        boolean manual = request != null && health.now() < request.until;
        boolean allowDataLoss = request != null && manual && request.allowDataLoss && view.confirmed();
        boolean overdue = isPrimaryOverdue(view);
        if (allowDataLoss || (view.isInSync() && (manual || overdue))) {
            if (proposedOn == null) {
                LOG.warn(
                        "Taking over from {}, because {}",
                        view.primary(),
                        request != null && manual ? request.reason() : whyOverdue(view));
            }
            proposedOn = shard;
            return new LeadershipChange.Promote(view.me().id(), shard.id(), shard.revision(), allowDataLoss);
        }
        return proposedOn == null
                ? null
                : new LeadershipChange.Withdraw(view.me().id(), shard.id(), shard.revision());
    }

    private String whyOverdue(ClusterView view) {
        long silence = health.now() - Math.max(watchedSince, health.lastServed(view.primary()));
        return view.shard().isLed()
                ? "it has not served for " + silence + " ms"
                : "it has restarted, and may have lost writes";
    }

    /** Silence counts only while this node is in touch with the voters: otherwise the fault may be its own. */
    private boolean isPrimaryOverdue(ClusterView view) {
        long now = health.now();
        if (!view.leased() || !view.primary().id().equals(watched)) {
            watched = view.primary().id();
            watchedSince = now;
            ledUntil = now;
            return false;
        }
        long timeout = settings.nodeTimeout.get();
        long headStarts = HEAD_START_MILLIS * rank(view);
        boolean silent = now - Math.max(watchedSince, health.lastServed(view.primary())) >= timeout + headStarts;
        if (view.shard().isLed()) {
            ledUntil = now;
            return silent && !settings.noFailover.get();
        }
        // The primary has restarted and will not serve again. If no other replica takes over, even one with cluster-
        // replica-no-failover has to.
        return now - ledUntil >= headStarts + (settings.noFailover.get() ? timeout : 0);
    }

    /** How many other in-sync replicas have a higher offset. */
    private long rank(ClusterView view) {
        return view.inSyncReplicas().stream()
                .filter(other -> !other.failed())
                .filter(other -> health.offsetOf(other) > health.offsetOf(view.me()))
                .count();
    }

    private record ManualRequest(boolean allowDataLoss, String client, long until) {

        String reason() {
            return "CLUSTER FAILOVER" + (allowDataLoss ? " TAKEOVER" : "") + " was requested by the client " + client;
        }
    }
}
