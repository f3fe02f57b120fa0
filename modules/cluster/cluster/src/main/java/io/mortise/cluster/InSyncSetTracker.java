package io.mortise.cluster;

import io.mortise.cluster.topology.LeadershipChange;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.TopologyChange;
import io.mortise.replication.service.Replication;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides, on a primary, which replicas belong in the in-sync set.
 *
 * <p>When a replica keeps up, the primary first only starts to wait for its acknowledgements. Once the replica has
 * every write from before that moment, the primary proposes to add it. When a replica falls behind, the primary
 * proposes to remove it, and keeps waiting for it until that change is committed. So the primary always waits for every
 * replica that is in the set, or that a pending proposal could put there.
 */
final class InSyncSetTracker {

    /** How long an in-sync replica may be disconnected. This is how a dead process is noticed. */
    private static final long RECONNECT_MILLIS = 1000;

    private static final long NO_BARRIER = -1;

    private final Replication replication;
    private final ClusterSettings settings;
    private final NodeHealth health;
    private final Consumer<Set<String>> await;

    /** By identity. */
    private final Map<String, Progress> replicas = new HashMap<>();

    /** The ids that a proposal against {@link #revision} has named. */
    private final Set<String> proposed = new HashSet<>();

    private long revision = -1;

    InSyncSetTracker(
            Replication replication, ClusterSettings settings, NodeHealth health, Consumer<Set<String>> await) {
        this.replication = replication;
        this.settings = settings;
        this.health = health;
        this.await = await;
    }

    /** The offset that each online replica has reached, by identity. */
    static Map<String, Long> acknowledgements(Replication replication) {
        return replication.replicas().stream()
                .filter(Replication.Replica::online)
                .collect(Collectors.toMap(Replication.Replica::identity, Replication.Replica::acknowledged, Math::max));
    }

    /** The identities of the replicas to wait for: those in the set, those proposed for it, and those on trial. */
    Set<String> awaited(ClusterView view) {
        if (view.shard().revision() != revision) {
            revision = view.shard().revision();
            proposed.clear();
        }
        return view.topology().replicasOf(view.shard()).stream()
                .filter(replica -> isMemberOrProposed(view, replica) || progress(replica).onTrial)
                .map(Node::identity)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Called when the server has just become a primary, and no replica is connected yet. */
    void resume(ClusterView view) {
        replicas.clear();
        await.accept(awaited(view));
    }

    /** Updates which replicas to wait for, and returns the change to propose, or null. */
    @Nullable
    TopologyChange review(ClusterView view) {
        List<Node> nodes = view.topology().replicasOf(view.shard());
        replicas.keySet().retainAll(nodes.stream().map(Node::identity).collect(Collectors.toSet()));
        long offset = replication.status().offset();
        Map<String, Long> acknowledged = acknowledgements(replication);
        for (Node replica : nodes) {
            progress(replica).observe(replica, acknowledged.get(replica.identity()), offset);
        }
        await.accept(awaited(view));

        // Read only now, so that it covers every reply that went out without waiting for those on trial.
        long barrier = replication.status().offset();
        Set<String> wanted = new HashSet<>(Set.of(view.me().id()));
        for (Node replica : nodes) {
            Progress progress = progress(replica);
            if (!progress.lags && (isMemberOrProposed(view, replica) || progress.hasPassed(barrier))) {
                wanted.add(replica.id());
            }
        }
        if (wanted.equals(view.shard().inSync()) && proposed.isEmpty()) {
            return null;
        }
        proposed.addAll(wanted);
        return new LeadershipChange.Trust(view.me().id(), view.shard().id(), revision, Set.copyOf(wanted));
    }

    private boolean isMemberOrProposed(ClusterView view, Node replica) {
        return view.shard().inSync().contains(replica.id()) || proposed.contains(replica.id());
    }

    private Progress progress(Node replica) {
        return replicas.computeIfAbsent(replica.identity(), unused -> new Progress());
    }

    /**
     * Tracks whether one replica keeps up. Its goal is an offset of the primary, and is renewed whenever it is reached.
     */
    private final class Progress {
        private long goal;
        private long goalSetAt = health.now();
        private long linkedAt = health.now();
        private long reached = -1;
        private long barrier = NO_BARRIER;
        private boolean lags;

        /** Whether it has been waited for without a break since {@link #barrier} was set. */
        private boolean onTrial;

        void observe(Node replica, @Nullable Long acknowledged, long offset) {
            long now = health.now();
            long maxLag = settings.nodeTimeout.get() / 2;
            boolean keepsUp = false;
            if (health.isStalled()) {
                // The primary itself is stalled, so the replica is not to blame. It may soon have to take over.
                goalSetAt = now;
                linkedAt = now;
                return;
            }
            if (acknowledged != null) {
                linkedAt = now;
                reached = acknowledged;
                if (reached >= goal) {
                    keepsUp = reached >= offset || (goal > 0 && now - goalSetAt <= maxLag / 2);
                    goal = offset;
                    goalSetAt = now;
                }
            }
            lags = replica.failed() || now - goalSetAt > maxLag || now - linkedAt > RECONNECT_MILLIS;
            onTrial = !lags && (onTrial || keepsUp);
            barrier = onTrial ? barrier : NO_BARRIER;
        }

        boolean hasPassed(long offset) {
            if (onTrial && barrier == NO_BARRIER) {
                barrier = offset;
            }
            return onTrial && reached >= barrier;
        }
    }
}
