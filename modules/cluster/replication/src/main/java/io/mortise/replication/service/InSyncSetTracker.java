package io.mortise.replication.service;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides, on a primary, which replicas belong in the in-sync set. A Raft group keeps the set: the cluster's nodes, or
 * the sentinels. Replicas are named by their identities. One thread at a time may use a tracker.
 *
 * <p>When a replica keeps up, the primary first only starts to wait for its acknowledgements. Once the replica has
 * every write from before that moment, the primary proposes to add it. When a replica falls behind, the primary
 * proposes to remove it, and keeps waiting for it until that change is committed. So the primary always waits for every
 * replica that is in the set, or that a pending proposal could put there.
 */
public final class InSyncSetTracker {

    private static final Logger LOG = LoggerFactory.getLogger(InSyncSetTracker.class);

    /** How long an in-sync replica may be disconnected. This is how a dead process is noticed. */
    private static final long RECONNECT_MILLIS = 1000;

    private static final long NO_BARRIER = -1;

    private final Replication replication;
    private final LongSupplier clock;
    private final Consumer<Set<String>> await;
    private final Map<String, Progress> replicas = new HashMap<>();

    /** The replicas that a proposal against {@link #revision} has named. */
    private final Set<String> proposed = new HashSet<>();

    private long revision = -1;

    /**
     * @param clock gives milliseconds, and never goes back
     * @param await makes the primary's replies wait for exactly these replicas
     */
    public InSyncSetTracker(Replication replication, LongSupplier clock, Consumer<Set<String>> await) {
        this.replication = replication;
        this.clock = clock;
        this.await = await;
    }

    /**
     * What the group has agreed. The primary is in none of the sets.
     *
     * @param revision changes with the set and with the primary. A proposal succeeds only against the current revision.
     * @param members the replicas in the in-sync set
     * @param eligible the replicas that may join the set
     * @param failed the replicas that the group holds to be down
     */
    public record Agreement(long revision, Set<String> members, Set<String> eligible, Set<String> failed) {}

    /** The offset that each online replica has reached, by identity. */
    public static Map<String, Long> acknowledgements(Replication replication) {
        return replication.replicas().stream()
                .filter(Replication.Replica::online)
                .collect(Collectors.toMap(Replication.Replica::identity, Replication.Replica::acknowledged, Math::max));
    }

    /** The replicas to wait for: those in the set, those proposed for it, and those on trial. */
    public Set<String> awaited(Agreement agreed) {
        return known(agreed).stream()
                .filter(replica -> isMemberOrProposed(agreed, replica) || progress(replica).onTrial)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Called when the server has just become a primary, and no replica is connected yet. */
    public void resume(Agreement agreed) {
        replicas.clear();
        await.accept(awaited(agreed));
    }

    /**
     * Updates which replicas to wait for. Returns the members to propose against the agreed revision, or null.
     *
     * @param timeoutMillis the silence after which a primary is replaced. A replica may lag for half of that.
     * @param stalled whether the primary itself has been held up, so that no replica is to blame
     */
    public @Nullable Set<String> review(Agreement agreed, long timeoutMillis, boolean stalled) {
        Set<String> known = known(agreed);
        replicas.keySet().retainAll(known);
        long offset = replication.status().offset();
        Map<String, Replication.Replica> links = new HashMap<>();
        replication.replicas().forEach(link -> links.put(link.identity(), link));
        for (String replica : known) {
            Progress progress = progress(replica);
            boolean lagged = progress.lag != null;
            if (stalled) {
                progress.excuse();
            } else {
                progress.observe(links.get(replica), agreed.failed().contains(replica), offset, timeoutMillis / 2);
            }
            if (progress.lag != null && !lagged && agreed.members().contains(replica)) {
                LOG.warn("Replica {} is to leave the in-sync set, because {}", progress.name, progress.lag);
            }
        }
        await.accept(awaited(agreed));

        // Read only now, so that it covers every reply that went out without waiting for those on trial.
        long barrier = replication.status().offset();
        Set<String> wanted = new HashSet<>();
        for (String replica : known) {
            Progress progress = progress(replica);
            if (progress.lag == null && (isMemberOrProposed(agreed, replica) || progress.hasPassed(barrier))) {
                wanted.add(replica);
            }
        }
        if (wanted.equals(agreed.members()) && agreed.members().containsAll(proposed)) {
            return null;
        }
        proposed.addAll(wanted);
        return Set.copyOf(wanted);
    }

    private Set<String> known(Agreement agreed) {
        if (agreed.revision() != revision) {
            revision = agreed.revision();
            proposed.clear();
        }
        Set<String> known = new TreeSet<>(agreed.eligible());
        known.addAll(agreed.members());
        known.addAll(proposed);
        return known;
    }

    private boolean isMemberOrProposed(Agreement agreed, String replica) {
        return agreed.members().contains(replica) || proposed.contains(replica);
    }

    private Progress progress(String replica) {
        return replicas.computeIfAbsent(replica, Progress::new);
    }

    /** Tracks whether one replica keeps up. Its goal is an offset of the primary, and is renewed whenever it is reached. */
    private final class Progress {

        private String name;
        private long goal;
        private long goalSetAt = clock.getAsLong();
        private long linkedAt = goalSetAt;
        private long reached = -1;
        private long barrier = NO_BARRIER;

        /** Why the replica does not belong in the set, or null. */
        private @Nullable String lag;

        /** Whether it has been waited for without a break since {@link #barrier} was set. */
        private boolean onTrial;

        Progress(String identity) {
            name = identity;
        }

        void excuse() {
            goalSetAt = clock.getAsLong();
            linkedAt = goalSetAt;
        }

        void observe(Replication.@Nullable Replica link, boolean failed, long offset, long maxLag) {
            long now = clock.getAsLong();
            boolean keepsUp = false;
            if (link != null && link.online()) {
                name = link.address().toString();
                linkedAt = now;
                reached = link.acknowledged();
                if (reached >= goal) {
                    keepsUp = reached >= offset || (goal > 0 && now - goalSetAt <= maxLag / 2);
                    goal = offset;
                    goalSetAt = now;
                }
            }
            if (link != null && link.stopping()) {
                lag = "it is stopping";
            } else if (failed) {
                lag = "it has failed";
            } else if (now - linkedAt > RECONNECT_MILLIS) {
                lag = "it has not been online for " + (now - linkedAt) + " ms";
            } else {
                lag = now - goalSetAt > maxLag ? "it has been behind for " + (now - goalSetAt) + " ms" : null;
            }
            onTrial = lag == null && (onTrial || keepsUp);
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
