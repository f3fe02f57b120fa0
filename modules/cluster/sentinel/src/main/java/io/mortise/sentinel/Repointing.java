package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The last part of a failover: the replicas are pointed at the new primary, {@code parallel-syncs} at a time. */
final class Repointing {

    /** One that has not obeyed by then makes way for the next, and is left to {@link Corrections}. */
    private static final long PATIENCE_MILLIS = 10_000;

    private final SentinelGroup group;
    private final Events events;
    private final Watch watch;
    private final Address oldPrimary;
    private final Map<Instance, Long> ordered = new HashMap<>();
    private final Set<Instance> syncing = new HashSet<>();
    private final Set<Instance> done = new HashSet<>();

    Repointing(SentinelGroup group, Events events, Watch watch, Address oldPrimary) {
        this.group = group;
        this.events = events;
        this.watch = watch;
        this.oldPrimary = oldPrimary;
    }

    /** Returns whether every replica that is up has been dealt with. */
    boolean advance(Decision decision) {
        ordered.entrySet().removeIf(order -> isOver(order.getKey(), order.getValue()));
        boolean finished = true;
        for (Instance replica : watch.replicas.values()) {
            if (replica.isDown() || replica.isAlias() || done.contains(replica)) {
                continue;
            }
            finished = false;
            // The old primary does not wait its turn, since the writes that it still takes are lost.
            boolean due = ordered.size() < watch.policy.parallelSyncs() || replica.address.equals(oldPrimary);
            if (due && !ordered.containsKey(replica) && group.confirms(watch, decision)) {
                ordered.put(replica, Clock.now());
                replica.order(watch.primary.address);
                events.notice("+slave-reconf-sent", replica);
            }
        }
        return finished;
    }

    private boolean isOver(Instance replica, long since) {
        boolean obeys = replica.hasInfoSince(since) && replica.follows(watch.primary);
        if (obeys && syncing.add(replica)) {
            events.notice("+slave-reconf-inprog", replica);
        }
        if (obeys && replica.info.isLinked()) {
            events.notice("+slave-reconf-done", replica);
            done.add(replica);
        } else if (!obeys && Clock.since(since) > PATIENCE_MILLIS) {
            events.notice("-slave-reconf-sent-timeout", replica);
            done.add(replica);
        }
        return done.contains(replica) || replica.isDown();
    }
}
