package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.List;

/**
 * Outside a failover, points every server that strays at the primary: an old primary that has come back, or a replica
 * that missed the change.
 */
final class Corrections {

    /** Sentinels wait a multiple of this, by their rank, so that usually only one acts. */
    private static final long GRACE_MILLIS = 1_000;

    private final Colleagues colleagues;
    private final SentinelGroup group;
    private final Events events;
    private final Watch watch;

    Corrections(Colleagues colleagues, SentinelGroup group, Events events, Watch watch) {
        this.colleagues = colleagues;
        this.group = group;
        this.events = events;
        this.watch = watch;
    }

    void advance(Decision decision) {
        Instance primary = watch.primary;
        boolean calm = !decision.isOpen() && primary.isReachable() && primary.info.isPrimary();
        for (Instance replica : watch.replicas.values()) {
            boolean strays =
                    calm && replica.isReachable() && replica.hasInfoSince(watch.switched) && !replica.follows(primary);
            if (!strays) {
                replica.strayingSince = Clock.NEVER;
            } else if (replica.strayingSince == Clock.NEVER) {
                replica.strayingSince = Clock.now();
                primary.probe.refresh();
            }
        }
        List<Instance> due =
                watch.replicas.values().stream().filter(this::isDue).toList();
        if (!due.isEmpty() && group.obstacle() == null && group.confirms(watch, decision)) {
            due.forEach(this::correct);
        }
    }

    private boolean isDue(Instance replica) {
        long since = replica.strayingSince;
        if (since == Clock.NEVER || watch.primary.info.asked() < since || replica.isAlias()) {
            return false;
        }
        // Someone may be moving the replica to a primary that is none of this one's business.
        Address follows = replica.info.follows();
        boolean elsewhere = replica.info.isReplica() && (follows == null || !watch.replicas.containsKey(follows));
        long grace = elsewhere ? watch.policy.failoverTimeout() : GRACE_MILLIS;
        return replica.info.asked() - since > grace + GRACE_MILLIS * colleagues.rank(watch);
    }

    private void correct(Instance replica) {
        events.notice(replica.info.isPrimary() ? "+convert-to-slave" : "+fix-slave-config", replica);
        replica.order(watch.primary.address);
    }
}
