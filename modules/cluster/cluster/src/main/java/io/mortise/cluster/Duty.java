package io.mortise.cluster;

import io.mortise.cluster.topology.Change;
import io.mortise.cluster.topology.Endpoint;
import io.mortise.replication.service.Replication;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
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
 *       not in the set and that no proposal can still put it there; see {@link Primacy}. A new primary starts with a set
 *       of itself alone, and a restarted node leaves the set unless it is the last member.
 *   <li><b>Only a member is promoted, and it has stopped acknowledging first.</b> It follows the old primary again only
 *       once its proposal can no longer succeed; see {@link Candidacy}. The old primary waits for it, and could stop
 *       waiting only by a change that the log orders against the promotion. So two primaries never both acknowledge.
 *   <li><b>A primary that steps down never sends the replies that it holds.</b> Their connections are closed.
 *   <li><b>A member keeps its data.</b> It is given no full sync until it has left the set, and enters the set only
 *       once its own files hold the copy.
 *   <li><b>A process does nothing until the log knows it.</b> Till then it is a replica of nobody, and gives no copy of
 *       its data to anybody, since that may be less than its last process had.
 * </ol>
 */
final class Duty {

    private static final Logger LOG = LoggerFactory.getLogger(Duty.class);
    private static final long REMINDER_MILLIS = 10_000;

    private final Replication replication;
    private final ClusterSettings settings;
    private final Pulse pulse;
    private final Consumer<Change> proposer;
    private final Executor gate;
    private final BooleanSupplier encrypts;
    private final Candidacy candidacy;

    private @Nullable Primacy primacy;
    private @Nullable Posture posture;
    private long assumedAt;
    private long looseUpTo = -1;

    /** The replicas that have to have a write before it is safe, or null unless this is a serving primary. */
    private volatile @Nullable Set<String> awaited;

    /**
     * @param gate runs a task at once, while no command runs
     * @param encrypts whether replication goes by TLS
     */
    Duty(
            Replication replication,
            ClusterSettings settings,
            Pulse pulse,
            Consumer<Change> proposer,
            Executor gate,
            BooleanSupplier encrypts) {
        this.replication = replication;
        this.settings = settings;
        this.pulse = pulse;
        this.proposer = proposer;
        this.gate = gate;
        this.encrypts = encrypts;
        this.candidacy = new Candidacy(settings, pulse);
    }

    void review(View view) {
        if (view.leads()) {
            candidacy.end();
            lead(view);
            return;
        }
        primacy = null;
        looseUpTo = -1;
        Change bid = candidacy.review(view);
        Endpoint primary = view.primary().endpoint();
        if (bid != null
                || !view.confirmed()
                || !view.shard().isLed()
                || primary.host().isEmpty()) {
            assume(new Detached());
        } else {
            assume(new Following(primary.host(), primary.portFor(encrypts.getAsBoolean())));
        }
        if (bid != null) {
            proposer.accept(bid);
        }
    }

    /** Has this replica take over soon. Safe from anywhere. */
    void takeOver(boolean atAnyCost) {
        candidacy.order(atAnyCost);
    }

    /** Whether whoever could be promoted has this primary's stream up to the offset. Safe from anywhere. */
    boolean isSafe(long offset) {
        Set<String> identities = awaited;
        Map<String, Long> acknowledged = Primacy.acknowledgements(replication);
        return identities != null
                && identities.stream().allMatch(identity -> acknowledged.getOrDefault(identity, -1L) >= offset);
    }

    /** A replica that could be promoted must never be without its data. Safe from anywhere. */
    boolean mayCopyTo(String identity) {
        Set<String> identities = awaited;
        return identities != null && !identities.contains(identity);
    }

    /**
     * Whether this primary has stepped aside with writes that its replicas may still lack. No reply is held for those
     * any more, so it must serve nobody until they have arrived.
     */
    boolean hasLooseEnds() {
        looseUpTo = looseUpTo >= 0 && isSafe(looseUpTo) ? -1 : looseUpTo;
        return looseUpTo >= 0;
    }

    /** A primary that has lost its lease steps aside, or the replies that it holds would keep clients waiting. */
    private void lead(View view) {
        Primacy current = primacy != null ? primacy : new Primacy(replication, settings, pulse, this::await);
        primacy = current;
        if (!view.leased() && !current.awaited(view).isEmpty()) {
            assume(new Detached());
            looseUpTo = replication.status().offset();
            return;
        }
        if (!(posture instanceof Leading)) {
            gate.execute(() -> {
                assume(new Leading());
                current.resume(view);
            });
        }
        Change change = current.review(view);
        if (change != null) {
            proposer.accept(change);
        }
    }

    private void await(Set<String> identities) {
        awaited = identities;
        replication.requireAcknowledgement(settings.waitsForReplicas() ? identities : Set.of());
    }

    private void assume(Posture next) {
        if (next.equals(posture) && !mayHaveGivenUp()) {
            return;
        }
        assumedAt = pulse.now();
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
        posture = next;
    }

    /** A link that could not apply a write stops until it is told to follow again, and then takes a full copy. */
    private boolean mayHaveGivenUp() {
        return posture instanceof Following
                && pulse.now() - assumedAt > REMINDER_MILLIS
                && replication.status().role() == Replication.Role.DISCONNECTED;
    }

    private sealed interface Posture {}

    private record Leading() implements Posture {}

    private record Detached() implements Posture {}

    private record Following(String host, int port) implements Posture {}
}
