package io.mortise.cluster;

import io.mortise.cluster.topology.Change;
import io.mortise.cluster.topology.Leadership;
import io.mortise.cluster.topology.Shard;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A replica's bid to replace its primary. Once it has bid, it must acknowledge nothing until the shard's revision has
 * moved on, since the bid may be on its way to the log; if its reason goes away, it moves the revision on itself.
 */
final class Candidacy {

    private static final Logger LOG = LoggerFactory.getLogger(Candidacy.class);

    /** How long an operator's order holds. */
    private static final long ORDER_MILLIS = 5000;

    /** The head start of a replica that has more of the stream, which spares it a full sync. */
    private static final long HEAD_START_MILLIS = 250;

    private final ClusterSettings settings;
    private final Pulse pulse;

    private volatile @Nullable Order order;

    /** The shard as it was when the bid was made, or null if none is open. */
    private @Nullable Shard bidOn;

    private String watched = "";
    private long watchedSince;
    private long ledUntil;

    Candidacy(ClusterSettings settings, Pulse pulse) {
        this.settings = settings;
        this.pulse = pulse;
    }

    /** Safe from anywhere. */
    void order(boolean atAnyCost) {
        order = new Order(atAnyCost, pulse.now() + ORDER_MILLIS);
    }

    /** The node leads. */
    void end() {
        order = null;
        bidOn = null;
        watched = "";
    }

    /** Returns what to propose once the link is cut, or null if the replica may follow its primary. */
    @Nullable
    Change review(View view) {
        Shard shard = view.shard();
        if (bidOn != null && (!bidOn.id().equals(shard.id()) || bidOn.revision() != shard.revision())) {
            bidOn = null;
        }
        Order given = order;
        boolean ordered = given != null && pulse.now() < given.until;
        boolean atAnyCost = given != null && ordered && given.atAnyCost && view.confirmed();
        boolean overdue = isPrimaryOverdue(view);
        if (atAnyCost || (view.isInSync() && (ordered || overdue))) {
            if (bidOn == null) {
                LOG.info("Taking over from {}, {}", view.primary(), ordered ? "as asked" : "which does not serve");
            }
            bidOn = shard;
            return new Leadership.Promote(view.me().id(), shard.id(), shard.revision(), atAnyCost);
        }
        return bidOn == null ? null : new Leadership.Withdraw(view.me().id(), shard.id(), shard.revision());
    }

    /** Silence counts only while this node is in touch with the voters: otherwise the fault may be its own. */
    private boolean isPrimaryOverdue(View view) {
        long now = pulse.now();
        if (!view.leased() || !view.primary().id().equals(watched)) {
            watched = view.primary().id();
            watchedSince = now;
            ledUntil = now;
            return false;
        }
        long timeout = settings.nodeTimeout.get();
        long headStarts = HEAD_START_MILLIS * rank(view);
        boolean silent = now - Math.max(watchedSince, pulse.lastServed(view.primary())) >= timeout + headStarts;
        if (view.shard().isLed()) {
            ledUntil = now;
            return silent && !settings.noFailover.get();
        }
        // The primary has restarted and will not serve again, so even a reluctant replica has to, if no other does.
        return now - ledUntil >= headStarts + (settings.noFailover.get() ? timeout : 0);
    }

    /** How many other members have more of the stream. */
    private long rank(View view) {
        return view.topology().replicasOf(view.shard()).stream()
                .filter(other -> view.shard().inSync().contains(other.id()) && !other.failed())
                .filter(other -> pulse.offsetOf(other) > pulse.offsetOf(view.me()))
                .count();
    }

    private record Order(boolean atAnyCost, long until) {}
}
