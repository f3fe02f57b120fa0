package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The last part of a failover: the replicas are pointed at the new primary, {@code parallel-syncs} at a time. */
final class ReplicaReconfiguration {

    /** A replica that has not switched by then makes way for the next, and is left to {@link ReplicaCorrector}. */
    private static final long TIMEOUT_MILLIS = 10_000;

    private static final long AWAY_MILLIS = 1_000;

    private final SentinelGroup group;
    private final SentinelEvents events;
    private final MonitoredPrimary monitored;
    private final Address oldPrimary;
    private final Map<MonitoredServer, Long> sentAt = new HashMap<>();
    private final Set<MonitoredServer> syncing = new HashSet<>();
    private final Set<MonitoredServer> done = new HashSet<>();

    ReplicaReconfiguration(SentinelGroup group, SentinelEvents events, MonitoredPrimary monitored, Address oldPrimary) {
        this.group = group;
        this.events = events;
        this.monitored = monitored;
        this.oldPrimary = oldPrimary;
    }

    /** Returns whether every replica that is up has been dealt with. */
    boolean advance(FailoverDecision decision) {
        sentAt.entrySet().removeIf(entry -> isOver(entry.getKey(), entry.getValue()));
        boolean finished = true;
        for (MonitoredServer replica : monitored.replicas.values()) {
            if (isAway(replica) || replica.isAlias() || done.contains(replica)) {
                continue;
            }
            finished = false;
            // The old primary does not wait its turn, since the writes that it still takes are lost.
            boolean due = sentAt.size() < monitored.policy.parallelSyncs() || replica.address.equals(oldPrimary);
            if (due && !sentAt.containsKey(replica) && group.isCurrent(monitored, decision)) {
                sentAt.put(replica, Clock.now());
                replica.replicaOf(monitored.primary.address);
                events.notice("+slave-reconf-sent", replica);
            }
        }
        return finished;
    }

    private boolean isOver(MonitoredServer replica, long since) {
        boolean hasSwitched = replica.hasInfoSince(since) && replica.follows(monitored.primary);
        if (hasSwitched && syncing.add(replica)) {
            events.notice("+slave-reconf-inprog", replica);
        }
        if (hasSwitched && replica.info.isLinked()) {
            events.notice("+slave-reconf-done", replica);
            done.add(replica);
        } else if (!hasSwitched && Clock.since(since) > TIMEOUT_MILLIS) {
            events.notice("-slave-reconf-sent-timeout", replica);
            done.add(replica);
        }
        return done.contains(replica) || isAway(replica);
    }

    /** A server that has stopped is not waited for until it counts as down, because the others wait for their turn. */
    private static boolean isAway(MonitoredServer replica) {
        long unanswered = replica.probe.unansweredSince;
        return replica.isDown()
                || replica.isStopping()
                || (!replica.probe.connected && unanswered != Clock.NEVER && Clock.since(unanswered) > AWAY_MILLIS);
    }
}
