package io.mortise.sentinel;

import io.mortise.coordination.Address;
import io.mortise.sentinel.FailoverDecision.Stage;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This sentinel's part in the failovers of one primary. Every step follows from the committed {@link FailoverDecision}.
 * So if the leader is lost at any point, another sentinel can see what remains to be done.
 *
 * <ol>
 *   <li>Each sentinel that finds the primary objectively down proposes itself as leader of the next epoch, and names a
 *       replica. One proposal wins.
 *   <li>If there is an {@link InSyncSet}, the leader has the group name that replica as its primary. That fails unless the
 *       replica is still a member.
 *   <li>The leader promotes the replica. When the replica confirms the promotion, the leader commits the switch. Only
 *       then are clients told.
 *   <li>The leader points the other replicas at the new primary, and closes the decision.
 * </ol>
 */
final class FailoverDriver {

    private static final Logger LOG = LoggerFactory.getLogger(FailoverDriver.class);

    /** How long to wait for every replica's offset before choosing one. */
    private static final long INFO_WAIT_MILLIS = 1_000;

    private static final long RETRY_MILLIS = 1_000;
    private static final long BACKOFF_MILLIS = 10_000;

    /** The lowest priority number, then the most data. */
    static final Comparator<ServerInfo> BEST_FIRST = Comparator.comparingLong(ServerInfo::priority)
            .thenComparing(Comparator.comparingLong(ServerInfo::offset).reversed())
            .thenComparing(ServerInfo::runId, String.CASE_INSENSITIVE_ORDER);

    private final LocalSentinel self;
    private final FailoverDecisions decisions;
    private final PeerSentinels peers;
    private final SentinelGroup group;
    private final SentinelEvents events;
    private final InSyncSetReconciler inSync;
    private final MonitoredPrimary monitored;
    private CompletableFuture<?> proposal = CompletableFuture.completedFuture(null);
    private long seenSince = Clock.now();

    /** The last failover that this process proposed. A failover proposed before a restart is not treated as its own. */
    private FailoverDecision ownProposal = FailoverDecision.NONE;

    private boolean wasForced;
    private boolean allowsLoss;

    /** Why a failover is wanted, or null, and since when. */
    private @Nullable String reason;

    private long wantedSince;
    private long lastSlaveOf = Clock.NEVER;
    private long lastFailure = Clock.NEVER;
    private long refreshedFor = Clock.NEVER;
    private long abortReportedFor = Clock.NEVER;
    private @Nullable ReplicaReconfiguration reconfiguration;

    FailoverDriver(
            LocalSentinel self,
            FailoverDecisions decisions,
            PeerSentinels peers,
            SentinelGroup group,
            SentinelEvents events,
            InSyncSetReconciler inSync,
            MonitoredPrimary monitored) {
        this.self = self;
        this.decisions = decisions;
        this.peers = peers;
        this.group = group;
        this.events = events;
        this.inSync = inSync;
        this.monitored = monitored;
    }

    void abandon() {
        ownProposal = FailoverDecision.NONE;
        monitored.failover.forced = Clock.NEVER;
    }

    void advance(FailoverDecision decision) {
        reviewReason();
        boolean mine =
                decision.epoch() == ownProposal.epoch() && decision.leader().equals(self.id);
        if (!decision.equals(monitored.failover.seen)) {
            begin(decision, mine);
        }
        if (!proposal.isDone()
                || !decision.equals(decisions.about(monitored.name))
                || !inSync.set().equals(decisions.setOf(monitored.name))) {
            return;
        }
        boolean promoting = decision.stage() == Stage.PROMOTING;
        boolean orphaned = decision.isOpen() && !mine && isOrphaned(decision);
        boolean wanted = monitored.failover.isForced() || (reason != null && !isBackingOff());
        if (promoting && mine) {
            promote(decision);
        } else if (wanted && (!promoting || orphaned)) {
            proposeFailover(decision);
        } else if (decision.isOpen() && mine) {
            reconfigureReplicas(decision);
        } else if (orphaned) {
            propose(decision, decision.closed());
        }
    }

    private void reviewReason() {
        String before = reason;
        if (monitored.failover.isForced()) {
            reason = "SENTINEL FAILOVER was requested by the client " + monitored.failover.forcedBy;
            wantedSince = monitored.failover.forced;
        } else if (monitored.isObjectivelyDown()) {
            reason = "a quorum of sentinels has had no valid answer from the primary for "
                    + monitored.policy.downAfter() + " ms";
            wantedSince = monitored.primary.downSince;
        } else {
            reason = inSync.whyReplace();
            wantedSince = before == null ? Clock.now() : wantedSince;
        }
    }

    private void begin(FailoverDecision decision, boolean mine) {
        monitored.failover.seen = decision;
        seenSince = Clock.now();
        lastSlaveOf = Clock.NEVER;
        reconfiguration = null;
        if (decision.stage() == Stage.PROMOTING) {
            monitored.failover.forced = Clock.NEVER;
        }
        if (decision.stage() == Stage.PROMOTING && mine) {
            announce("+elected-leader", monitored.primary);
            announce("+failover-state-select-slave", monitored.primary);
            candidateOf(decision).ifPresent(candidate -> announce("+selected-slave", candidate));
        }
    }

    private boolean isBackingOff() {
        return Clock.since(lastFailure) < Math.min(monitored.policy.failoverTimeout(), BACKOFF_MILLIS);
    }

    private boolean isOrphaned(FailoverDecision decision) {
        boolean leaderIsPresent =
                peers.of(monitored).stream().anyMatch(peer -> peer.id.equals(decision.leader()) && peer.isPresent());
        long age = Clock.since(seenSince);
        return (!leaderIsPresent && age > PeerSentinel.SILENCE_MILLIS) || age > 2 * monitored.policy.failoverTimeout();
    }

    private void proposeFailover(FailoverDecision decision) {
        long since = wantedSince;
        boolean forced = monitored.failover.isForced();
        List<MonitoredServer> reachable = monitored.replicas.values().stream()
                .filter(MonitoredServer::isReachable)
                .toList();
        if (refreshedFor != since) {
            refreshedFor = since;
            reachable.forEach(replica -> replica.probe.refresh());
        }
        boolean informed = reachable.stream().allMatch(replica -> replica.info.asked() >= since);
        boolean awaitsPause = forced && inSync.set().enforced() && !inSync.isHandoverReady();
        if ((!informed || awaitsPause) && Clock.since(since) < INFO_WAIT_MILLIS) {
            return;
        }
        String failoverBlocker = group.failoverBlocker();
        allowsLoss = forced && monitored.failover.allowsLoss;
        Optional<MonitoredServer> candidate = halfPromoted(decision).or(() -> bestReplica(since, allowsLoss));
        if (failoverBlocker != null || candidate.isEmpty()) {
            reportAbort(since, failoverBlocker);
            return;
        }
        long epoch = Math.max(self.currentEpoch, decision.epoch()) + 1;
        ownProposal = new FailoverDecision(
                epoch,
                Stage.PROMOTING,
                self.id,
                candidate.get().address,
                monitored.primary.address,
                monitored.configEpoch);
        wasForced = forced;
        LOG.warn(
                "Proposing to replace the primary of {} by {}, because {}",
                monitored.name,
                candidate.get().address,
                reason);
        announce("+try-failover", monitored.primary);
        propose(decision, ownProposal);
    }

    private void reportAbort(long since, @Nullable String failoverBlocker) {
        if (abortReportedFor != since) {
            abortReportedFor = since;
            if (failoverBlocker == null && inSync.set().enforced()) {
                LOG.warn(
                        "A failover of {} is due, because {}. But no in-sync replica can be promoted. SENTINEL FAILOVER {} FORCE promotes another, which may lack acknowledged writes",
                        monitored.name,
                        reason,
                        monitored.name);
            }
            announce(
                    failoverBlocker == null ? "-failover-abort-no-good-slave" : "-failover-abort-not-elected",
                    monitored.primary + (failoverBlocker == null ? "" : " #" + failoverBlocker));
        }
    }

    /** The replica that an earlier leader promoted without committing the switch. */
    private Optional<MonitoredServer> halfPromoted(FailoverDecision decision) {
        return candidateOf(decision)
                .filter(it ->
                        decision.epoch() > monitored.knownEpoch && decision.configEpoch() == monitored.configEpoch)
                .filter(it -> it.isReachable() && (inSync.set().enforced() ? isNamed(it) : it.info.isPrimary()));
    }

    /**
     * The best of the replicas that have been heard from since the time. With an in-sync set it is a member, unless there is
     * none and a loss is allowed. Otherwise it has lately had a link to the primary.
     */
    Optional<MonitoredServer> bestReplica(long since, boolean evenWithLoss) {
        MonitoredServer primary = monitored.primary;
        List<MonitoredServer> heard = monitored.replicas.values().stream()
                .filter(it -> it.isReachable() && it.info.asked() >= since && !it.isStopping())
                .sorted(Comparator.comparing((MonitoredServer it) -> !it.follows(primary))
                        .thenComparing(it -> it.info, BEST_FIRST))
                .toList();
        long longestGap = 10 * monitored.policy.downAfter() + (primary.isDown() ? Clock.since(primary.downSince) : 0);
        Optional<MonitoredServer> any = heard.stream()
                .filter(it -> it.info.isReplica()
                        && it.info.isPromotable()
                        && (evenWithLoss || it.info.linkDownMillis() <= longestGap))
                .findFirst();
        if (!inSync.set().enforced()) {
            return any;
        }
        Set<Address> successors = inSync.successors();
        // A restarted server reports priority 0 until it has synced, but is a successor only if nothing better is left.
        return heard.stream()
                .filter(it -> successors.contains(it.address) && (it.info.isPromotable() || !isMember(it)))
                .findFirst()
                .or(() -> any.filter(it -> evenWithLoss));
    }

    private boolean isNamed(MonitoredServer server) {
        return inSync.set().isOn() && inSync.set().primary().equals(server.identity());
    }

    private boolean isMember(MonitoredServer server) {
        return inSync.set().replicas().containsKey(server.identity());
    }

    private Optional<MonitoredServer> candidateOf(FailoverDecision decision) {
        return Optional.ofNullable(monitored.replicas.get(decision.candidate()));
    }

    private void promote(FailoverDecision decision) {
        MonitoredServer candidate = candidateOf(decision).orElse(null);
        if (candidate == null || candidate.isDown() || Clock.since(seenSince) > monitored.policy.failoverTimeout()) {
            announce("-failover-abort-slave-timeout", monitored.primary);
            // If the candidate is down, another can be tried at once. If it is up but was not promoted, back off.
            lastFailure = candidate != null && !candidate.isDown() ? Clock.now() : Clock.NEVER;
            propose(decision, decision.closed());
        } else if (lastSlaveOf == Clock.NEVER && !wasForced && reason == null && !isNamed(candidate)) {
            // The proposal was delayed, for example by a partition, and the primary is back.
            announce("-failover-abort-master-up", monitored.primary);
            propose(decision, decision.closed());
        } else if (inSync.set().isOn() && !inSync.set().address().equals(candidate.address)) {
            name(candidate, decision);
        } else if (inSync.set().isOn() && !isNamed(candidate)) {
            if (candidate.inSync.status != null) {
                name(candidate, decision); // It has restarted since it was named.
            }
        } else if (lastSlaveOf == Clock.NEVER) {
            if (group.isCurrent(monitored, decision)) {
                announce("+failover-state-send-slaveof-noone", candidate);
                sendPromotion(candidate);
                announce("+failover-state-wait-promotion", candidate);
            }
        } else if (isPromoted(candidate)) {
            announce("+promoted-slave", candidate);
            propose(decision, decision.switched());
        } else if (candidate.hasInfoSince(lastSlaveOf)
                && Clock.since(lastSlaveOf) > RETRY_MILLIS
                && group.isCurrent(monitored, decision)) {
            sendPromotion(candidate);
        }
    }

    /** Makes the candidate the set's primary. If that is not safe, it ends the set where that is allowed, or gives up. */
    private void name(MonitoredServer candidate, FailoverDecision decision) {
        InSyncSet set = inSync.set();
        String identity = candidate.identity();
        if (set.enforced() && !identity.isEmpty() && inSync.successors().contains(candidate.address)) {
            proposal = group.propose(FailoverDecisions.replacement(
                    monitored.name, decision, set.withPrimary(identity, candidate.address)));
        } else if (!set.enforced() || allowsLoss) {
            proposal = group.propose(FailoverDecisions.replacement(monitored.name, decision, set.off()));
        } else {
            announce("-failover-abort-no-good-slave", monitored.primary);
            propose(decision, decision.closed());
        }
    }

    /** A set's primary promotes itself as soon as any sentinel has brought it the set, which may be before the order. */
    private boolean isPromoted(MonitoredServer candidate) {
        InSyncStatus status = candidate.inSync.status;
        return (isNamed(candidate) && status != null && status.isPrimary())
                || (candidate.hasInfoSince(lastSlaveOf) && candidate.info.isPrimary());
    }

    private void sendPromotion(MonitoredServer candidate) {
        lastSlaveOf = Clock.now();
        candidate.replicaOf(null);
    }

    private void reconfigureReplicas(FailoverDecision decision) {
        if (reconfiguration == null) {
            announce("+failover-state-reconf-slaves", monitored.primary);
            reconfiguration = new ReplicaReconfiguration(group, events, monitored, ownProposal.primary());
        }
        boolean overdue = Clock.since(seenSince) > monitored.policy.failoverTimeout();
        if (reconfiguration.advance(decision) || overdue) {
            if (overdue) {
                announce("+failover-end-for-timeout", monitored.primary);
            }
            announce("+failover-end", monitored.primary);
            propose(decision, decision.closed());
        }
    }

    private void propose(FailoverDecision expected, FailoverDecision next) {
        proposal = group.propose(FailoverDecisions.replacement(monitored.name, expected, next));
    }

    private void announce(String event, Object subject) {
        events.warn(event, subject, monitored.policy);
    }
}
