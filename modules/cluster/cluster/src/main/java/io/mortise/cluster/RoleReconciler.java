package io.mortise.cluster;

import io.mortise.cluster.topology.LeadershipChange;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.NodeEndpoint;
import io.mortise.cluster.topology.TopologyChange;
import io.mortise.replication.service.InSyncSetTracker;
import io.mortise.replication.service.Replication;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the server the primary or replica that its view says it is. One thread calls {@link #review}.
 *
 * <p>These invariants keep acknowledged writes safe, whatever clocks and networks do:
 *
 * <ol>
 *   <li><b>Every member of a shard's in-sync set has every write that the shard has acknowledged.</b> Only the primary
 *       adds to the set. It waits for a replica from before it proposes it, until it has seen both that the replica is
 *       not in the set and that no proposal can still put it there; see {@link InSyncSetTracker}. A new primary starts
 *       with a set of itself alone, and a restarted node leaves the set unless it is the last member.
 *   <li><b>Only a member is promoted, and it stops acknowledging before it leads.</b> A candidate follows the old
 *       primary again only once its proposal can no longer succeed; see {@link FailoverCandidacy}. The old primary waits for it, and could
 *       stop waiting only by a change that the log orders against the promotion. So two primaries never both
 *       acknowledge.
 *   <li><b>A primary that steps down never sends the replies that it holds.</b> Their connections are closed.
 *   <li><b>A member keeps its data.</b> It is given no full sync until it has left the set, and enters the set only
 *       once its own files hold the copy.
 *   <li><b>A process does nothing until the log knows it.</b> Until then it follows no primary and gives no full sync,
 *       because it may have less data than it had before the restart.
 *   <li><b>A replaced primary shows no stale value.</b> Its replies need a lease from the replicas that it waits for, and
 *       a successor takes no write until its lease has ended; see {@link Replication#requireAcknowledgement}. Only this
 *       invariant depends on clocks, namely on their rates.
 * </ol>
 */
final class RoleReconciler {

    private static final Logger LOG = LoggerFactory.getLogger(RoleReconciler.class);
    private static final long REFOLLOW_MILLIS = 10_000;

    private final Replication replication;
    private final ClusterSettings settings;
    private final NodeHealth health;
    private final Consumer<TopologyChange> proposer;
    private final Executor gate;
    private final BooleanSupplier usesTls;
    private final FailoverCandidacy candidacy;

    private @Nullable InSyncSetTracker tracker;
    private @Nullable AppliedRole applied;
    private long switchedAt;
    private long unreplicatedUpTo = -1;

    /** The replicas that must acknowledge a write before it is safe, or null unless this is a serving primary. */
    private volatile @Nullable Set<String> awaited;

    /**
     * @param gate runs a task at once, while no command runs
     * @param usesTls whether replication goes by TLS
     */
    RoleReconciler(
            Replication replication,
            ClusterSettings settings,
            NodeHealth health,
            Consumer<TopologyChange> proposer,
            Executor gate,
            BooleanSupplier usesTls) {
        this.replication = replication;
        this.settings = settings;
        this.health = health;
        this.proposer = proposer;
        this.gate = gate;
        this.usesTls = usesTls;
        this.candidacy = new FailoverCandidacy(settings, health);
    }

    void review(ClusterView view) {
        if (view.leads()) {
            candidacy.end();
            lead(view);
            return;
        }
        tracker = null;
        unreplicatedUpTo = -1;
        TopologyChange promotion = candidacy.review(view);
        NodeEndpoint primary = view.primary().endpoint();
        if (promotion != null
                || !view.confirmed()
                || !view.shard().isLed()
                || primary.host().isEmpty()) {
            switchTo(new Detached());
        } else {
            switchTo(new Following(primary.host(), primary.portFor(usesTls.getAsBoolean())));
        }
        if (promotion != null) {
            proposer.accept(promotion);
        }
    }

    /** Makes this replica take over soon. Any thread may call this. */
    void takeOver(boolean allowDataLoss, String client) {
        candidacy.request(allowDataLoss, client);
    }

    /** Whether every replica that could be promoted has acknowledged the offset. Any thread may call this. */
    boolean isSafe(long offset) {
        Set<String> identities = awaited;
        Map<String, Long> acknowledged = InSyncSetTracker.acknowledgements(replication);
        return identities != null
                && identities.stream().allMatch(identity -> acknowledged.getOrDefault(identity, -1L) >= offset);
    }

    /** False for a replica that could be promoted, because a full sync may drop its data. Any thread may call this. */
    boolean allowsFullSync(String identity) {
        Set<String> identities = awaited;
        return identities != null && !identities.contains(identity);
    }

    /**
     * Whether this primary has stepped down with writes that its replicas may still lack. No reply is held back for
     * those writes any more, so the node must serve no client until the replicas have acknowledged them.
     */
    boolean hasUnreplicatedWrites() {
        unreplicatedUpTo = unreplicatedUpTo >= 0 && isSafe(unreplicatedUpTo) ? -1 : unreplicatedUpTo;
        return unreplicatedUpTo >= 0;
    }

    /** A primary that has lost its lease steps down. Otherwise its clients would wait for held replies indefinitely. */
    private void lead(ClusterView view) {
        InSyncSetTracker current =
                tracker != null ? tracker : new InSyncSetTracker(replication, health::now, this::await);
        tracker = current;
        InSyncSetTracker.Agreement agreed = agreement(view);
        if (!view.leased() && !current.awaited(agreed).isEmpty()) {
            switchTo(new Detached());
            unreplicatedUpTo = replication.status().offset();
            return;
        }
        if (!(applied instanceof Leading)) {
            gate.execute(() -> {
                switchTo(new Leading());
                current.resume(agreed);
            });
        }
        Set<String> wanted = current.review(agreed, settings.nodeTimeout.get(), health.isStalled());
        if (wanted != null) {
            Set<String> ids = Stream.concat(
                            Stream.of(view.me()),
                            view.replicas().stream().filter(replica -> wanted.contains(replica.identity())))
                    .map(Node::id)
                    .collect(Collectors.toUnmodifiableSet());
            proposer.accept(
                    new LeadershipChange.Trust(view.me().id(), view.shard().id(), agreed.revision(), ids));
        }
    }

    private static InSyncSetTracker.Agreement agreement(ClusterView view) {
        return new InSyncSetTracker.Agreement(
                view.shard().revision(),
                identities(view.inSyncReplicas().stream()),
                identities(view.replicas().stream()),
                identities(view.replicas().stream().filter(Node::failed)));
    }

    private static Set<String> identities(Stream<Node> nodes) {
        return nodes.map(Node::identity).collect(Collectors.toSet());
    }

    private void await(Set<String> identities) {
        awaited = identities;
        replication.requireAcknowledgement(
                settings.waitsForReplicas() ? identities : Set.of(), settings.nodeTimeout.get());
    }

    private void switchTo(AppliedRole next) {
        if (next.equals(applied) && !linkMayHaveStopped()) {
            return;
        }
        switchedAt = health.now();
        awaited = null;
        gate.execute(() -> {
            if (next instanceof Following following) {
                replication.follow(following.host, following.port);
            } else if (next instanceof Leading) {
                replication.promote();
            } else {
                replication.detach();
            }
        });
        LOG.debug("This node is now {}", next);
        applied = next;
    }

    /** A link that could not apply a write stops until it is told to follow again, and then takes a full copy. */
    private boolean linkMayHaveStopped() {
        return applied instanceof Following
                && health.now() - switchedAt > REFOLLOW_MILLIS
                && replication.status().role() == Replication.Role.DISCONNECTED;
    }

    private sealed interface AppliedRole {}

    private record Leading() implements AppliedRole {}

    private record Detached() implements AppliedRole {}

    private record Following(String host, int port) implements AppliedRole {}
}
