package io.mortise.cluster;

import io.mortise.cluster.topology.Change;
import io.mortise.cluster.topology.Leadership;
import io.mortise.cluster.topology.Node;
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
 * A primary's care for its in-sync set.
 *
 * <p>A replica that keeps up is first only waited for. Once it has everything from before that moment, it is proposed.
 * One that falls behind is proposed for removal, and is waited for until that has been agreed. So the replicas that are
 * waited for always include those that are, or may yet turn out to be, in the set.
 */
final class Primacy {

    /** How long a member may be without a link. A process that has died is noticed by this. */
    private static final long RECONNECT_MILLIS = 1000;

    private static final long NO_BARRIER = -1;

    private final Replication replication;
    private final ClusterSettings settings;
    private final Pulse pulse;
    private final Consumer<Set<String>> await;

    /** By identity. */
    private final Map<String, Progress> replicas = new HashMap<>();

    /** The ids that a proposal against {@link #revision} has named. */
    private final Set<String> proposed = new HashSet<>();

    private long revision = -1;

    Primacy(Replication replication, ClusterSettings settings, Pulse pulse, Consumer<Set<String>> await) {
        this.replication = replication;
        this.settings = settings;
        this.pulse = pulse;
        this.await = await;
    }

    /** The offset that each online replica has reached, by identity. */
    static Map<String, Long> acknowledgements(Replication replication) {
        return replication.replicas().stream()
                .filter(Replication.Replica::online)
                .collect(Collectors.toMap(Replication.Replica::identity, Replication.Replica::acknowledged, Math::max));
    }

    /** The identities of the replicas that are in the set, may be, or are on trial for it. */
    Set<String> awaited(View view) {
        if (view.shard().revision() != revision) {
            revision = view.shard().revision();
            proposed.clear();
        }
        return view.topology().replicasOf(view.shard()).stream()
                .filter(replica -> isBound(view, replica) || progress(replica).onTrial)
                .map(Node::identity)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** The server has just become a primary, and has no links yet. */
    void resume(View view) {
        replicas.clear();
        await.accept(awaited(view));
    }

    /** Adjusts who is waited for, and returns what to propose, if anything. */
    @Nullable
    Change review(View view) {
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
            if (!progress.lags && (isBound(view, replica) || progress.hasPassed(barrier))) {
                wanted.add(replica.id());
            }
        }
        if (wanted.equals(view.shard().inSync()) && proposed.isEmpty()) {
            return null;
        }
        proposed.addAll(wanted);
        return new Leadership.Trust(view.me().id(), view.shard().id(), revision, Set.copyOf(wanted));
    }

    private boolean isBound(View view, Node replica) {
        return view.shard().inSync().contains(replica.id()) || proposed.contains(replica.id());
    }

    private Progress progress(Node replica) {
        return replicas.computeIfAbsent(replica.identity(), unused -> new Progress());
    }

    /** How one replica does. It is set a goal, the primary's offset, and a new one whenever it has reached that. */
    private final class Progress {
        private long goal;
        private long goalSetAt = pulse.now();
        private long linkedAt = pulse.now();
        private long reached = -1;
        private long barrier = NO_BARRIER;
        private boolean lags;

        /** Whether it has been waited for without a break since {@link #barrier} was set. */
        private boolean onTrial;

        void observe(Node replica, @Nullable Long acknowledged, long offset) {
            long now = pulse.now();
            long patience = settings.nodeTimeout.get() / 2;
            boolean keepsUp = false;
            if (pulse.standsStill()) {
                // The fault is the primary's, which may soon need this replica to take over.
                goalSetAt = now;
                linkedAt = now;
                return;
            }
            if (acknowledged != null) {
                linkedAt = now;
                reached = acknowledged;
                if (reached >= goal) {
                    keepsUp = reached >= offset || (goal > 0 && now - goalSetAt <= patience / 2);
                    goal = offset;
                    goalSetAt = now;
                }
            }
            lags = replica.failed() || now - goalSetAt > patience || now - linkedAt > RECONNECT_MILLIS;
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
