package io.mortise.sentinel;

import io.mortise.sentinel.Decision.Stage;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * This sentinel's part in the failovers of one primary. Every step is taken from the agreed {@link Decision}, so when a
 * leader is lost at any point, another can see what remains to be done.
 *
 * <ol>
 *   <li>Each sentinel that finds the primary objectively down bids for the next epoch, naming a replica. One wins.
 *   <li>It promotes that replica, and when {@code INFO} confirms it, has the switch agreed. Only then are clients told.
 *   <li>It points the other replicas at the new primary, and closes the decision.
 * </ol>
 */
final class Failovers {

    /** How long a bid waits for every replica to say how far it got. */
    private static final long INFO_PATIENCE_MILLIS = 1_000;

    private static final long RETRY_MILLIS = 1_000;
    private static final long REST_AFTER_FAILURE_MILLIS = 10_000;

    /** The lowest priority number, then the most data. */
    static final Comparator<Info> BEST_FIRST = Comparator.comparingLong(Info::priority)
            .thenComparing(Comparator.comparingLong(Info::offset).reversed())
            .thenComparing(Info::runId, String.CASE_INSENSITIVE_ORDER);

    private final LocalSentinel self;
    private final Decisions decisions;
    private final Colleagues colleagues;
    private final SentinelGroup group;
    private final Events events;
    private final Watch watch;
    private CompletableFuture<?> proposal = CompletableFuture.completedFuture(null);
    private long seenSince = Clock.now();

    /** The last decision that this sentinel bid for in this life, so that it knows its own from those it has forgotten. */
    private Decision bid = Decision.NONE;

    private boolean bidWasForced;
    private long lastOrder = Clock.NEVER;
    private long lastFailure = Clock.NEVER;
    private long refreshedFor = Clock.NEVER;
    private long explainedFor = Clock.NEVER;
    private @Nullable Repointing repointing;

    Failovers(LocalSentinel self, Decisions decisions, Colleagues colleagues, SentinelGroup group, Events events, Watch watch) {
        this.self = self;
        this.decisions = decisions;
        this.colleagues = colleagues;
        this.group = group;
        this.events = events;
        this.watch = watch;
    }

    void abandon() {
        bid = Decision.NONE;
        watch.failover.forced = Clock.NEVER;
    }

    void advance(Decision decision) {
        boolean mine = decision.epoch() == bid.epoch() && decision.leader().equals(self.id);
        if (!decision.equals(watch.failover.seen)) {
            begin(decision, mine);
        }
        if (!proposal.isDone() || !decision.equals(decisions.about(watch.name))) {
            return;
        }
        boolean promoting = decision.stage() == Stage.PROMOTING;
        boolean orphaned = decision.isOpen() && !mine && isOrphaned(decision);
        boolean wanted = watch.failover.isForced() || (watch.isAgreedDown() && !isResting());
        if (promoting && mine) {
            promote(decision);
        } else if (wanted && (!promoting || orphaned)) {
            bid(decision);
        } else if (decision.isOpen() && mine) {
            repoint(decision);
        } else if (orphaned) {
            propose(decision, decision.closed());
        }
    }

    private void begin(Decision decision, boolean mine) {
        watch.failover.seen = decision;
        seenSince = Clock.now();
        lastOrder = Clock.NEVER;
        repointing = null;
        if (decision.stage() == Stage.PROMOTING) {
            watch.failover.forced = Clock.NEVER;
        }
        if (decision.stage() == Stage.PROMOTING && mine) {
            announce("+elected-leader", watch.primary);
            announce("+failover-state-select-slave", watch.primary);
            candidateOf(decision).ifPresent(candidate -> announce("+selected-slave", candidate));
        }
    }

    private boolean isResting() {
        return Clock.since(lastFailure) < Math.min(watch.policy.failoverTimeout(), REST_AFTER_FAILURE_MILLIS);
    }

    private boolean isOrphaned(Decision decision) {
        boolean attended = colleagues.of(watch).stream()
                .anyMatch(colleague -> colleague.id.equals(decision.leader()) && colleague.isPresent());
        long age = Clock.since(seenSince);
        return (!attended && age > Colleague.SILENCE_MILLIS) || age > 2 * watch.policy.failoverTimeout();
    }

    private void bid(Decision decision) {
        long since = watch.failover.isForced() ? watch.failover.forced : watch.primary.downSince;
        List<Instance> reachable =
                watch.replicas.values().stream().filter(Instance::isReachable).toList();
        if (refreshedFor != since) {
            refreshedFor = since;
            reachable.forEach(replica -> replica.probe.refresh());
        }
        boolean informed = reachable.stream().allMatch(replica -> replica.info.asked() >= since);
        if (!informed && Clock.since(since) < INFO_PATIENCE_MILLIS) {
            return;
        }
        String obstacle = group.obstacle();
        Optional<Instance> candidate = halfPromoted(decision).or(() -> bestReplica(since));
        if (obstacle != null || candidate.isEmpty()) {
            explain(since, obstacle);
            return;
        }
        long epoch = Math.max(self.currentEpoch, decision.epoch()) + 1;
        bid = new Decision(
                epoch, Stage.PROMOTING, self.id, candidate.get().address, watch.primary.address, watch.configEpoch);
        bidWasForced = watch.failover.isForced();
        announce("+try-failover", watch.primary);
        propose(decision, bid);
    }

    private void explain(long since, @Nullable String obstacle) {
        if (explainedFor != since) {
            explainedFor = since;
            announce(
                    obstacle == null ? "-failover-abort-no-good-slave" : "-failover-abort-not-elected",
                    watch.primary + (obstacle == null ? "" : " #" + obstacle));
        }
    }

    /** The replica that an earlier leader promoted without getting any further. */
    private Optional<Instance> halfPromoted(Decision decision) {
        return candidateOf(decision)
                .filter(it -> decision.epoch() > watch.knownEpoch && decision.configEpoch() == watch.configEpoch)
                .filter(it -> it.isReachable() && it.info.isPrimary());
    }

    /** The best of the replicas that have been heard from since the time, and have lately had a link to the primary. */
    Optional<Instance> bestReplica(long since) {
        Instance primary = watch.primary;
        long longestGap = 10 * watch.policy.downAfter() + (primary.isDown() ? Clock.since(primary.downSince) : 0);
        return watch.replicas.values().stream()
                .filter(it -> it.isReachable() && it.info.asked() >= since && it.info.isReplica())
                .filter(it -> it.info.isPromotable() && it.info.linkDownMillis() <= longestGap)
                .min(Comparator.comparing((Instance it) -> !it.follows(primary))
                        .thenComparing(it -> it.info, BEST_FIRST));
    }

    private Optional<Instance> candidateOf(Decision decision) {
        return Optional.ofNullable(watch.replicas.get(decision.candidate()));
    }

    private void promote(Decision decision) {
        Instance candidate = candidateOf(decision).orElse(null);
        if (candidate == null || candidate.isDown() || Clock.since(seenSince) > watch.policy.failoverTimeout()) {
            announce("-failover-abort-slave-timeout", watch.primary);
            // Another replica can be tried at once, but not one that answers and will not obey.
            lastFailure = candidate != null && !candidate.isDown() ? Clock.now() : Clock.NEVER;
            propose(decision, decision.closed());
        } else if (lastOrder == Clock.NEVER && !bidWasForced && !watch.isAgreedDown()) {
            // The bid was held up, as by a partition, and the primary is back.
            announce("-failover-abort-master-up", watch.primary);
            propose(decision, decision.closed());
        } else if (lastOrder == Clock.NEVER) {
            if (group.confirms(watch, decision)) {
                announce("+failover-state-send-slaveof-noone", candidate);
                order(candidate);
                announce("+failover-state-wait-promotion", candidate);
            }
        } else if (candidate.hasInfoSince(lastOrder) && candidate.info.isPrimary()) {
            announce("+promoted-slave", candidate);
            propose(decision, decision.switched());
        } else if (candidate.hasInfoSince(lastOrder)
                && Clock.since(lastOrder) > RETRY_MILLIS
                && group.confirms(watch, decision)) {
            order(candidate);
        }
    }

    private void order(Instance candidate) {
        lastOrder = Clock.now();
        candidate.order(null);
    }

    private void repoint(Decision decision) {
        if (repointing == null) {
            announce("+failover-state-reconf-slaves", watch.primary);
            repointing = new Repointing(group, events, watch, bid.primary());
        }
        boolean overdue = Clock.since(seenSince) > watch.policy.failoverTimeout();
        if (repointing.advance(decision) || overdue) {
            if (overdue) {
                announce("+failover-end-for-timeout", watch.primary);
            }
            announce("+failover-end", watch.primary);
            propose(decision, decision.closed());
        }
    }

    private void propose(Decision expected, Decision next) {
        proposal = group.propose(Decisions.replacement(watch.name, expected, next));
    }

    private void announce(String event, Object subject) {
        events.warn(event, subject, watch.policy);
    }
}
