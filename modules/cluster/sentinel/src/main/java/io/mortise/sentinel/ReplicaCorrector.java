package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.List;

/**
 * Outside a failover, reconfigures every server that does not replicate the primary. An example is an old primary that
 * has come back, or a replica that missed the failover.
 */
final class ReplicaCorrector {

    /** Sentinels wait a multiple of this, by their rank, so that usually only one acts. */
    private static final long GRACE_MILLIS = 1_000;

    private final PeerSentinels peers;
    private final SentinelGroup group;
    private final SentinelEvents events;
    private final MonitoredPrimary monitored;

    ReplicaCorrector(PeerSentinels peers, SentinelGroup group, SentinelEvents events, MonitoredPrimary monitored) {
        this.peers = peers;
        this.group = group;
        this.events = events;
        this.monitored = monitored;
    }

    void advance(FailoverDecision decision) {
        MonitoredServer primary = monitored.primary;
        boolean stable = !decision.isOpen() && primary.isReachable() && primary.info.isPrimary();
        for (MonitoredServer replica : monitored.replicas.values()) {
            boolean misconfigured = stable
                    && replica.isReachable()
                    && replica.hasInfoSince(monitored.switched)
                    && !replica.follows(primary)
                    && !replica.isStopping();
            if (!misconfigured) {
                replica.misconfiguredSince = Clock.NEVER;
            } else if (replica.misconfiguredSince == Clock.NEVER) {
                replica.misconfiguredSince = Clock.now();
                primary.probe.refresh();
            }
        }
        List<MonitoredServer> due =
                monitored.replicas.values().stream().filter(this::isDue).toList();
        if (!due.isEmpty() && group.failoverBlocker() == null && group.isCurrent(monitored, decision)) {
            due.forEach(this::correct);
        }
    }

    private boolean isDue(MonitoredServer replica) {
        long since = replica.misconfiguredSince;
        if (since == Clock.NEVER || monitored.primary.info.asked() < since || replica.isAlias()) {
            return false;
        }
        // An operator may be moving the replica to an unrelated primary, so that case waits longer.
        Address follows = replica.info.follows();
        boolean elsewhere = replica.info.isReplica()
                && !replica.info.field("master_host", "").isEmpty()
                && (follows == null || !monitored.replicas.containsKey(follows));
        long grace = elsewhere ? monitored.policy.failoverTimeout() : GRACE_MILLIS;
        return replica.info.asked() - since > grace + GRACE_MILLIS * peers.rank(monitored);
    }

    private void correct(MonitoredServer replica) {
        events.notice(replica.info.isPrimary() ? "+convert-to-slave" : "+fix-slave-config", replica);
        replica.replicaOf(monitored.primary.address);
    }
}
